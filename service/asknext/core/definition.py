"""A population given by priors and likelihoods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, cast

import numpy as np

from asknext.core.categorical import Categorical
from asknext.core.cuts import even_cuts, telling_cuts
from asknext.core.numeric import Correlated, Numeric
from asknext.core.rows import Rows
from asknext.kernels import likelihood
from asknext.kernels.costs import offsets, pack_lists
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints
from asknext.kernels.lattices import Lattices


class Block(Protocol):
    """Features that depend on each other, and on no others, given the class.

    `values` holds every feature of the problem, with NaN where one is unknown.
    """

    @property
    def features(self) -> tuple[int, ...]: ...

    def joint(self, wanted: Sequence[int], cuts: Mapping[int, Floats], values: Floats) -> Floats:
        """P(an outcome or interval of each wanted feature | class, values), class first."""

    def sample(self, labels: Ints, rng: np.random.Generator, values: FloatTable) -> None:
        """Fill in the block's columns for rows of these classes."""


class Linked(Block, Protocol):
    """Any block but a lone `Categorical` or `Numeric`, which a kernel deals with."""

    def log_likelihood(self, values: FloatTable) -> FloatTable:
        """[row, class], for rows that all know the same features, at least one of them here."""


@dataclass(frozen=True, eq=False)
class Definition:
    priors: Floats
    blocks: tuple[Block, ...]

    @cached_property
    def block_of(self) -> Ints:
        places = {f: place for place, block in enumerate(self.blocks) for f in block.features}
        return np.array([places[feature] for feature in range(len(places))], dtype=np.int64)

    @cached_property
    def dependent(self) -> Flags:
        """Which features share their block."""
        return np.bincount(self.block_of)[self.block_of] > 1

    @property
    def has_correlations(self) -> bool:
        return any(isinstance(block, Correlated) for block in self.blocks)

    def nothing_known(self) -> Floats:
        return np.full(len(self.block_of), np.nan)

    @cached_property
    def _lone(self) -> tuple[FloatTable, Ints, Flags]:
        """The features that depend on no other, as `log_masses` reads them."""
        first_row = np.full(len(self.block_of), likelihood.LINKED)
        tables, rows = [np.empty((0, len(self.priors)))], 0
        numeric = np.zeros(len(first_row), dtype=np.bool_)
        for block in self.blocks:
            if isinstance(block, Categorical | Numeric):
                [feature] = block.features
                first_row[feature], numeric[feature] = rows, isinstance(block, Numeric)
                tables.append(block.likelihood_rows())
                rows += len(tables[-1])
        return np.ascontiguousarray(np.concatenate(tables)), first_row, numeric

    @cached_property
    def _linked(self) -> list[Linked]:
        return [cast(Linked, b) for b in self.blocks if not isinstance(b, Categorical | Numeric)]

    @cached_property
    def _reach(self) -> FloatTable:
        """[low or high, feature]"""
        ends = np.repeat([[-np.inf], [np.inf]], len(self.block_of), axis=1)
        for block in self.blocks:
            for feature in block.features:
                alone = block.marginal(feature) if isinstance(block, Correlated) else block
                if isinstance(alone, Numeric):
                    ends[:, feature] = alone.reach()
        return ends

    def log_masses(self, values: FloatTable, priors: Floats | None = None) -> FloatTable:
        """log P(class, values) for rows that know the same features."""
        logs = np.empty((len(values), len(self.priors)))
        priors = self.priors if priors is None else priors
        values = np.minimum(np.maximum(values, self._reach[0], order="C"), self._reach[1])
        likelihood.log_masses(priors, *self._lone, values, logs)
        for block in self._linked:
            if not np.isnan(values[0].take(block.features)).all():
                logs += block.log_likelihood(values)
        return logs

    def posteriors(self, values: FloatTable, priors: Floats | None = None) -> FloatTable:
        """P(class | values) for rows that know the same features; zeros if no class gives them."""
        masses = self.log_masses(values, priors)
        likelihood.to_probabilities(masses)
        return masses

    def conflict(self, values: Floats, priors: Floats | None) -> list[int]:
        """Of values that no class gives, a set that stays so but has none to spare."""
        values = values.copy()
        for feature in np.flatnonzero(~np.isnan(values)):
            value, values[feature] = values[feature], np.nan
            if self.posteriors(values[None], priors).any():
                values[feature] = value
        return [int(feature) for feature in np.flatnonzero(~np.isnan(values))]

    def sample(self, count: int, emphasis: Floats, rng: np.random.Generator) -> Rows:
        """Classes that are dear to miss are drawn more often, and weighed down to match."""
        drawn = (self.priors + self.priors * emphasis / (self.priors @ emphasis)) / 2
        labels = rng.choice(len(drawn), count, p=drawn)
        values = np.empty((count, len(self.block_of)), order="F")
        for block in self.blocks:
            block.sample(labels, rng, values)
        return Rows(np.ascontiguousarray(values), labels, self.priors[labels] / drawn[labels])

    def cuts(self, feature: int, intervals: int, emphasis: Floats) -> Floats:
        """Thresholds that make at most so many intervals of a numeric feature."""
        block = self.blocks[self.block_of[feature]]
        if isinstance(block, Correlated):
            return even_cuts(block.marginal(feature), self.priors * emphasis, intervals)
        assert isinstance(block, Numeric)
        return telling_cuts(block, self.priors * emphasis, intervals)

    def lattices(self, wanted: Flags, cuts: Mapping[int, Floats], values: Floats) -> Lattices:
        """Tables over the wanted features, given known values of others."""
        ones = np.ones((len(self.priors), 1))
        tables: list[tuple[list[int], Floats]] = []
        for block in self.blocks:
            members = [feature for feature in block.features if wanted[feature]]
            if members:
                tables.append((members, with_unmeasured(block.joint(members, cuts, values))))
        for feature in np.flatnonzero(~wanted).tolist():
            # A known feature gets one outcome, so that a state can show it as measured.
            tables.append(([feature], ones if np.isnan(values[feature]) else with_unmeasured(ones)))
        width, block_of, stride = np.empty((3, len(wanted)), dtype=np.int64)
        for place, (members, table) in enumerate(tables):
            step = 1
            for feature, digits in zip(members[::-1], table.shape[:0:-1], strict=True):
                width[feature], block_of[feature], stride[feature] = digits - 1, place, step
                step *= digits
        flat = [table.reshape(len(ones), -1).T for _, table in tables]
        return Lattices(
            width,
            block_of,
            stride,
            pack_lists([members for members, _ in tables]),
            offsets(map(len, flat)),
            np.ascontiguousarray(np.concatenate(flat) if flat else ones.T),
        )


def with_unmeasured(joint: Floats) -> Floats:
    """Extend each feature's axis by the sum over its outcomes."""
    for axis in range(1, joint.ndim):
        joint = np.concatenate([joint, joint.sum(axis, keepdims=True)], axis)
    return joint
