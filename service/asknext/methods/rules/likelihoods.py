"""The model of the classes that a rule reasons with: tables over outcomes and intervals."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy.special import entr

from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.rule import Case
from asknext.core.stored import Arrays, Stored, as_arrays
from asknext.kernels.costs import offsets
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints, IntTable
from asknext.methods.definitions.grid import Grid

# In place of zero, so that logarithms can be subtracted.
IMPOSSIBLE = 1e-200
_FEWEST_SMOOTHED = 7


class Likelihoods:
    """Laid out like `Lattices`: a digit is an outcome or an interval, or the width if unknown."""

    def __init__(self, problem: Problem, stored: Stored) -> None:
        classes, features = len(problem.classes), len(problem.features)
        self.priors = np.maximum(stored.amounts("priors", classes, most=1.01), IMPOSSIBLE)
        self.widths = stored.places("widths", features, below=2**16)
        fitting = np.where(problem.numeric, self.widths > 0, self.widths == problem.widths)
        stored.require("widths", fitting.all())
        self.first_bin = offsets(self.widths)
        upper = stored.array("upper", np.float64, (self.first_bin[-1],))
        self.uppers = [part.tolist() for part in np.split(upper, self.first_bin[1:-1])]
        stored.require("upper", all(own[-1] == np.inf for own in self.uppers))
        self.members = stored.lists("members", None, below=features)
        every = sorted(feature for block in self.members for feature in block)
        stored.require("members", every == list(range(features)) and all(self.members))
        sizes = [math.prod((self.widths[block] + 1).tolist()) for block in self.members]
        table = stored.amounts("table", sum(sizes), classes, most=1.01)
        self.table, self.first_row = np.maximum(table, IMPOSSIBLE), offsets(sizes)
        self.logs = np.log(self.table)
        self.block, self.stride = np.empty((2, features), dtype=np.int64)
        for place, block in enumerate(self.members):
            strides = np.cumprod([1, *(self.widths[block[:0:-1]] + 1)])[::-1]
            self.block[block], self.stride[block] = place, strides
        self.independent = len(self.members) == features

    def digit(self, case: Case, feature: int) -> int:
        return bisect_left(self.uppers[feature], case.read(feature))

    def digits(self, values: FloatTable) -> IntTable:
        """A gap sorts last, so it gets the digit for unknown."""
        columns = zip(self.uppers, values.T, strict=True)
        return np.column_stack([np.searchsorted(upper, column) for upper, column in columns])

    def steps(self, features: Ints | int, digits: Ints | int) -> Ints:
        """How far a block's row moves when a feature that was unknown gets a digit."""
        return np.asarray((digits - self.widths[features]) * self.stride[features])

    def log_masses(self, digits: Mapping[int, int]) -> Floats:
        return self.log_masses_after({}, digits)

    def log_masses_after(self, rows: dict[int, int], digits: Mapping[int, int]) -> Floats:
        """`rows` holds earlier digits, as the row of each block, and takes these in too."""
        for feature, digit in digits.items():
            block, unknown, width, stride = self._placing[feature]
            rows[block] = rows.get(block, unknown) + (digit - width) * stride
        return np.asarray(self._log_priors + self.logs.take(list(rows.values()), 0).sum(axis=0))

    def probabilities(self, values: Floats) -> Floats:
        known = np.flatnonzero(~np.isnan(values)).tolist()
        digits = {f: bisect_left(self.uppers[f], values[f]) for f in known}
        return normalised(self.log_masses(digits))

    def chances(self, case: Case) -> tuple[FloatTable, FloatTable]:
        """Given what was read: [class, bin] for every feature, and [class, feature] entropies."""
        if self.independent or not case.way:
            return self._first_chances
        return self._chances_at(self.rows(case), case.known)

    def rows(self, case: Case) -> Ints:
        """Each block's row in `table`, given what was read."""
        rows, read = self.first_row[1:] - 1, np.array(case.way, np.int64)
        digits = np.array([self.digit(case, feature) for feature in case.way], np.int64)
        np.add.at(rows, self.block[read], self.steps(read, digits))
        return rows

    @cached_property
    def _first_chances(self) -> tuple[FloatTable, FloatTable]:
        return self._chances_at(self.first_row[1:] - 1, np.zeros(len(self.widths), np.bool_))

    def _chances_at(self, rows: Ints, known: Flags) -> tuple[FloatTable, FloatTable]:
        features = np.repeat(np.arange(len(self.widths)), self.widths)
        here, digits = (
            rows[self.block[features]],
            np.arange(len(features)) - self.first_bin[features],
        )
        after = here + self.steps(features, digits) * ~known[features]
        chances = np.ascontiguousarray((self.table[after] / self.table[here]).T)
        return chances, np.add.reduceat(entr(chances), self.first_bin[:-1], axis=1)

    @cached_property
    def _log_priors(self) -> Floats:
        return np.log(self.priors)

    @cached_property
    def _placing(self) -> list[list[int]]:
        parts = self.block, self.first_row[1:][self.block] - 1, self.widths, self.stride
        return list(np.column_stack(parts).tolist())


class Belief:
    """The class probabilities of a case, which keep up with what it has read."""

    def __init__(self, model: Likelihoods, case: Case) -> None:
        self._model, self._case, self._taken_in = model, case, 0
        self._rows: dict[int, int] = {}

    def now(self) -> Floats:
        new, self._taken_in = self._case.way[self._taken_in :], len(self._case.way)
        digits = {feature: self._model.digit(self._case, feature) for feature in new}
        return normalised(self._model.log_masses_after(self._rows, digits))


def normalised(logs: Floats) -> Floats:
    masses = np.exp(logs - logs.max())
    return np.asarray(masses / masses.sum())


def _arrays(
    problem: Problem,
    priors: Floats,
    cuts: Mapping[int, Floats],
    blocks: Sequence[tuple[list[int], FloatTable]],
) -> Arrays:
    uppers = [
        np.append(cuts.get(place, ()) if f.numeric else np.arange(len(f.outcomes) - 1), np.inf)
        for place, f in enumerate(problem.features)
    ]
    return as_arrays("members", [members for members, _ in blocks]) | {
        "priors": priors,
        "widths": np.array([len(own) for own in uppers]),
        "upper": np.concatenate(uppers),
        "table": np.concatenate([table for _, table in blocks]),
    }


def of_grid(problem: Problem, priors: Floats, grid: Grid) -> Arrays:
    """A feature that the grid left out tells nothing."""
    lattices, blocks = grid.lattices, []
    for block, members in enumerate(np.split(lattices.members.items, lattices.members.start[1:-1])):
        table = lattices.table[lattices.first_row[block] : lattices.first_row[block + 1]]
        if grid.left_out[members[0]]:
            width = problem.widths[members[0]] or len(grid.cuts[members[0]]) + 1
            table = np.vstack([np.full((width, len(priors)), 1 / width), table])
        blocks.append((members.tolist(), table))
    return _arrays(problem, priors, grid.cuts, blocks)


def of_rows(problem: Problem, rows: Rows, cuts: Mapping[int, Floats]) -> Arrays:
    """Takes the features as independent given the class, and smooths their frequencies."""
    classes, blocks = len(problem.classes), []
    level, _ = rows.levelled(classes)
    for feature, column in enumerate(rows.values.T):
        measured = ~np.isnan(column)
        edges = cuts.get(feature, np.arange(problem.widths[feature] - 1))
        cells = np.searchsorted(edges, column[measured]) * classes + rows.labels[measured]
        counts = np.bincount(cells, level.weights[measured], (len(edges) + 1) * classes)
        table = counts.reshape(-1, classes).astype(np.float64)
        if feature in cuts and len(table) >= _FEWEST_SMOOTHED:
            table = _blurred(table)
        table += (table.sum(axis=1, keepdims=True) + 1) / (table.sum() + len(table))
        blocks.append(([feature], np.vstack([table / table.sum(axis=0), np.ones(classes)])))
    return _arrays(problem, rows.priors(classes), cuts, blocks)


def _blurred(counts: FloatTable) -> FloatTable:
    """Neighbouring intervals share their rows, more widely when a class has few."""
    bins, rows_a_class = np.arange(len(counts)), 1 + counts.sum() / counts.shape[1]
    spread = np.exp(-0.5 * ((bins - bins[:, None]) * rows_a_class**0.4 / (0.4 * len(bins))) ** 2)
    return np.asarray(spread / spread.sum(axis=0) @ counts)
