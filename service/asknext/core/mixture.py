"""A population given by a table, in which each row allows some results of every feature.

Features are independent within a row, but not within a class of several rows. Tables over the
classes would grow exponentially. So searches work on the `unmixed` problem, in which each row is a
class of its own with the losses of its real one. Every policy costs the same in both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from asknext.core.categorical import draw, log
from asknext.core.definition import Definition
from asknext.core.problem import Problem
from asknext.kernels.jit import Floats, FloatTable, Ints

_BATCH_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Banded:
    """A feature of which only the band matters: an outcome, or a range of a number."""

    features: tuple[int, ...]
    marks: Floats  # a value in each band, which for all but the last is its upper end
    table: FloatTable  # [class, band]

    @cached_property
    def _log_table(self) -> FloatTable:
        return log(self.table.T.copy())

    def log_likelihood(self, values: FloatTable) -> FloatTable:
        return self._log_table[np.searchsorted(self.marks[:-1], values[:, self.features[0]])]

    def joint(self, wanted: Sequence[int], cuts: Mapping[int, Floats], values: Floats) -> Floats:
        if (own := cuts.get(self.features[0])) is None:
            return self.table
        chances = np.zeros((len(own) + 1, len(self.table)))
        np.add.at(chances, np.searchsorted(own, self.marks), self.table.T)
        return chances.T

    def sample(self, labels: Ints, rng: np.random.Generator, values: FloatTable) -> None:
        values[:, self.features[0]] = self.marks[draw(self.table[labels], rng)]


@dataclass(frozen=True, eq=False)
class Mixture:
    """All the features, where each class is a mixture of rows."""

    columns: tuple[Banded, ...]  # by row, one for each feature
    labels: Ints  # of each row, ascending
    shares: Floats  # of each row within its class
    classes: int

    @cached_property
    def features(self) -> tuple[int, ...]:
        return tuple(range(len(self.columns)))

    @cached_property
    def _first_rows(self) -> Ints:
        return np.flatnonzero(np.diff(self.labels, prepend=-1))

    def by_class(self, masses: Floats, total: np.ufunc = np.add) -> Floats:
        """Totals over the rows of each class, along the last axis."""
        totals = np.full((*masses.shape[:-1], self.classes), total.identity, dtype=np.float64)
        totals[..., self.labels[self._first_rows]] = total.reduceat(masses, self._first_rows, -1)
        return totals

    def _log_masses(self, values: FloatTable) -> FloatTable:
        logs = np.tile(log(self.shares), (len(values), 1))
        for feature in np.flatnonzero(~np.isnan(values[0])):
            logs += self.columns[feature].log_likelihood(values)
        return logs

    def log_likelihood(self, values: FloatTable) -> FloatTable:
        size = 1 + _BATCH_CELLS // len(self.labels)
        batches = (self._log_masses(values[at : at + size]) for at in range(0, len(values), size))
        return np.concatenate([self.by_class(logs, np.logaddexp) for logs in batches])

    def joint(self, wanted: Sequence[int], cuts: Mapping[int, Floats], values: Floats) -> Floats:
        logs = self._log_masses(values[None])[0]
        given = np.maximum(self.by_class(logs, np.logaddexp), -1e300)
        shares = np.exp(logs - given[self.labels])
        tables = [self.columns[feature].joint([feature], cuts, values) for feature in wanted]

        def outer(some: list[Floats], rows: Ints) -> FloatTable:
            return reduce(
                lambda left, right: (left[..., None] * right[rows, None]).reshape(len(rows), -1),
                some,
                np.ones((len(rows), 1)),
            )

        widths, half = [table.shape[1] for table in tables], len(tables) // 2
        joint = np.zeros((self.classes, *widths))
        for rows in np.split(np.arange(len(shares)), self._first_rows[1:]):
            left, right = outer(tables[:half], rows), outer(tables[half:], rows)
            joint[self.labels[rows[0]]] = (left.T * shares[rows] @ right).reshape(widths)
        return joint

    def sample(self, labels: Ints, rng: np.random.Generator, values: FloatTable) -> None:
        ends = np.cumsum(self.shares)
        first, after = (np.searchsorted(self.labels, labels, side) for side in ("left", "right"))
        drawn = ends[first] - self.shares[first] + rng.random(len(labels))
        rows = np.clip(np.searchsorted(ends, drawn), first, after - 1)
        for column in self.columns:
            column.sample(rows, rng, values)


@dataclass(frozen=True, eq=False)
class Tabulated(Definition):
    """With a row for each class, the blocks are the columns. Otherwise the mixture is the one."""

    mixture: Mixture

    @classmethod
    def of(cls, priors: Floats, mixture: Mixture) -> "Tabulated":
        one_each = np.array_equal(mixture.labels, np.arange(len(priors)))
        return cls(priors, mixture.columns if one_each else (mixture,), mixture)

    @cached_property
    def by_row(self) -> "Tabulated":
        count = len(self.mixture.labels)
        rows = Mixture(self.mixture.columns, np.arange(count), np.ones(count), count)
        return Tabulated.of(self.spread(self.priors), rows)

    def spread(self, priors: Floats) -> Floats:
        """The prior of each row, from those of the classes."""
        return priors[self.mixture.labels] * self.mixture.shares

    def cuts(self, feature: int, intervals: int, emphasis: Floats) -> Floats:
        """All of the table's own, however few are asked for: no others would apply its rows."""
        return self.mixture.columns[feature].marks[:-1]


@dataclass(frozen=True, eq=False)
class _RowProblem(Problem):
    """Its classes are rows, so they are not the first decisions."""

    row_regrets: Floats

    @cached_property
    def regrets(self) -> Floats:
        return self.row_regrets


def unmixed(problem: Problem, definition: Definition) -> tuple[Problem, Definition]:
    """The same choices and costs, over classes within which a table's features are independent."""
    if not (isinstance(definition, Tabulated) and isinstance(definition.blocks[0], Mixture)):
        return problem, definition
    labels = definition.mixture.labels
    names = tuple(problem.classes[label] for label in labels)
    terms = problem.decisions, problem.loss[labels], problem.features, problem.tariff
    return _RowProblem(names, *terms, problem.regrets[labels]), definition.by_row


def remixed(definition: Definition, masses: Floats) -> Floats:
    """Masses over the real classes, from those over the `unmixed` ones along the last axis."""
    return definition.mixture.by_class(masses) if isinstance(definition, Tabulated) else masses
