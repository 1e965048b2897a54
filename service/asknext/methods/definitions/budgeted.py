"""The programme of `dense` under a budget, where the bill depends on the order of asking.

A state is then what is known and what it has cost. The second part has few values that matter: two
bills for one set of features are alike if they leave the same ways to go on. So a key holds a set
and a bill, and has a value for each way that the set can turn out, which is called a cell.
"""

import math
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from asknext.core.problem import Problem
from asknext.core.states import States
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import TOLERANCE, Flags, Floats, FloatTable, Ints, IntTable
from asknext.kernels.lattices import Lattices
from asknext.methods.definitions.dense import Dense, sunk_costs
from asknext.methods.definitions.plan import after_asking

# A key's low bits are its bill in whole units, so that sums do not depend on their order.
_BILL_BITS = 44
_ROUNDING_UNITS = 16
# Past these, some bills are rounded up to others, which still keeps the budget.
_MOST_KEYS, _MOST_CELLS = 650_000, 26_000_000


class _Solved(NamedTuple):
    keys: Ints  # ascending; each stands for the lower bills of its set too
    values: FloatTable  # [key, cell]


def _thinned(keys: Ints, most: int) -> Flags:
    """About so many of some ascending keys, with the highest bill of each set."""
    kept = np.diff(keys >> _BILL_BITS, append=-1) != 0
    kept[:: 1 + len(keys) // (most + 1)] = True
    return np.asarray(kept)


class Budgeted:
    """Sets whose features have the same widths are of one shape, and are worked on together."""

    def __init__(
        self,
        problem: Problem,
        lattices: Lattices,
        mass: Floats,
        known: Flags,
        open_features: Flags,
        budget: float,
    ) -> None:
        self._problem, self._lattices, self._budget = problem, lattices, budget
        dense = Dense(problem, lattices, mass, known, open_features)
        order = np.argsort(lattices.width[dense.features], kind="stable")
        self._features, self._strides = dense.features[order], dense.strides[order]
        self._widths, self._bits = lattices.width[self._features], 1 << np.arange(len(order))
        self._measured = np.arange(1 << len(order))[:, None] & self._bits > 0  # [set, axis]
        self._prices = dense.prices[self._measured @ (1 << order)][:, order]
        self._prices[self._measured] = np.inf
        self._stopping = dense.stop_costs()
        certain_loss = replace(problem, loss=np.ones((len(mass), 1))).free_of_charge()
        self._chances = Dense(certain_loss, lattices, mass, known, open_features).stop_costs()

        self._unit = 2.0 ** (math.frexp(budget + 1)[1] - _BILL_BITS)
        self._limit = min(round(budget / self._unit) + _ROUNDING_UNITS, 2**_BILL_BITS - 1)
        self._whole_prices = self._in_units(self._prices)
        self._shape_step = (len(order) + 1) ** np.unique(self._widths, return_inverse=True)[1]
        self._shapes = len(np.unique(self._measured @ self._shape_step))
        self._solved: dict[int, _Solved] = {}
        for shape, keys in reversed(self._within_budget().items()):
            self._solved[shape] = self._solve(shape, keys)

    def _in_units(self, amounts: Floats) -> Ints:
        return np.rint(np.minimum(amounts / self._unit, self._limit + 1)).astype(np.int64)

    def _axes(self, sets: Ints, measured: bool) -> IntTable:
        """[nth, set], for sets of one shape."""
        return np.nonzero(self._measured[sets] == measured)[1].reshape(len(sets), -1).T

    def _moves(self, keys: Ints) -> tuple[IntTable, IntTable]:
        """[nth, key]: the axes left to ask, and the keys that follow, or -1 past the budget."""
        sets, bills = np.divmod(keys, 1 << _BILL_BITS)
        distinct, own = np.unique(sets, return_inverse=True)
        axes = self._axes(distinct, measured=False)
        bills = bills + self._whole_prices[distinct, axes].take(own, axis=1)
        after = ((distinct | 1 << axes) << _BILL_BITS).take(own, axis=1) + bills
        return axes.take(own, axis=1), np.where(bills <= self._limit, after, -1)

    def _within_budget(self) -> dict[int, Ints]:
        """The keys that can be reached, by shape. A shape comes before those that follow it."""
        arriving, reached = defaultdict(list, {0: [np.zeros(1, np.int64)]}), {}
        while arriving:
            keys = np.sort(np.concatenate(arriving.pop(shape := min(arriving))))
            keys = keys[np.diff(keys, prepend=-1) > 0]
            if len(keys):
                reached[shape] = keys = keys[_thinned(keys, _MOST_KEYS // self._shapes)]
                for axes, after in zip(*self._moves(keys), strict=True):
                    arriving[shape + self._shape_step[axes[0]]].append(after[after >= 0])
        return reached

    def _over_cells(self, sets: Ints, amounts: IntTable) -> IntTable:
        """[set, cell]: the sum of an amount for each [axis, outcome] that the cell has."""
        sums = np.zeros((len(sets), 1), np.int64)
        for axes in self._axes(sets, measured=True):
            own = amounts[axes, : self._widths[axes[0]], None]
            sums = (own + sums[:, None]).reshape(len(sets), -1)
        return sums

    def _solve(self, shape: int, keys: Ints) -> _Solved:
        sets, own = np.unique(keys >> _BILL_BITS, return_inverse=True)
        axes, children = self._moves(keys)
        shapes = (shape + self._shape_step[axes[:, 0]]).tolist()
        for later, row in zip(shapes, children, strict=True):
            if later in self._solved:
                row[row >= 0] = self._solved[later].keys.searchsorted(row[row >= 0])
        outcomes = np.minimum(np.arange(self._widths.max()), self._widths[:, None] - 1)
        steps_back = (outcomes - self._widths[:, None]) * self._strides[:, None]
        places = len(self._stopping) - 1 + self._over_cells(sets, steps_back)
        differences = [own, *children]
        if has_surcharges := len(self._problem.tariff.surcharges):
            features = np.repeat(self._features, outcomes.shape[1])
            extras = self._in_units(self._problem.surcharges(features, outcomes.ravel()))
            sunk = self._over_cells(sets, extras.reshape(outcomes.shape))
            # For each cell, the highest key that can bear its outcome costs.
            bearable = (sets << _BILL_BITS)[:, None] + np.maximum(self._limit - sunk, -1)
            differences.append(np.sort(bearable, axis=None).searchsorted(keys))
        kept = np.flatnonzero(np.diff(differences, append=-2).any(axis=0))
        kept = kept[_thinned(keys[kept], _MOST_CELLS // self._shapes // places.shape[1])]
        keys, own, axes, children = keys[kept], own[kept], axes[:, kept], children[:, kept]

        values, chances = self._stopping[places][own], self._chances[places][own]
        summed: dict[tuple[int, int], FloatTable] = {}
        for nth, later in enumerate(shapes):
            # So many measured axes come before the asked one, in the cells of the child.
            earlier = np.where(children[nth] >= 0, axes[nth] - nth, -1)
            for count in np.unique(earlier[earlier >= 0]).tolist():
                asking = np.flatnonzero(earlier == count)
                if (later, count) not in summed:
                    summed[later, count] = self._summed(later, count)
                prices = self._prices[sets[own[asking]], axes[nth, asking], None]
                costs = prices * chances[asking] + summed[later, count][children[nth, asking]]
                values[asking] = np.minimum(values[asking], costs)
        if has_surcharges:
            values[keys[:, None] > bearable[own]] = np.inf
        return _Solved(keys, values)

    def _summed(self, shape: int, nth: int) -> FloatTable:
        """A shape's values, summed over the outcomes of its nth measured axis."""
        keys, values = self._solved[shape]
        widths = self._widths[self._measured[keys[0] >> _BILL_BITS]]
        by_outcome = values.reshape(-1, widths[nth], widths[:nth].prod()).swapaxes(0, 1)
        return np.asarray(sum(by_outcome[1:], by_outcome[0])).reshape(len(keys), -1)

    def costs(self, states: States, left: Floats | float) -> Floats:
        """What is still to pay and lose from each state, times its probability."""
        digits = states.digits[:, self._features].astype(np.int64)
        measured = digits < self._widths
        sunk = sunk_costs(self._problem, self._lattices, self._features, digits)
        bills = self._in_units(self._budget - left - sunk) - _ROUNDING_UNITS // 2
        sets, shapes = measured @ self._bits, measured @ self._shape_step
        wanted = (sets << _BILL_BITS) + np.maximum(bills, 0)
        sizes = np.where(measured, self._widths, 1)
        cells = (measured * digits * (sizes.cumprod(axis=1) // sizes)).sum(axis=1)
        costs = np.full(len(digits), np.inf)
        for shape in self._solved.keys() & set(shapes.tolist()):
            (keys, values), own = self._solved[shape], np.flatnonzero(shapes == shape)
            places = keys.searchsorted(wanted[own])
            found = np.append(keys >> _BILL_BITS, -1)[places] == sets[own]
            costs[own[found]] = values[places[found], cells[own[found]]]
        return np.asarray(costs - sunk * states.masses.sum(axis=1))

    def choose(self, states: States, left: float) -> Ints:
        """Each state's best feature. Stopping wins a tie, and then the earliest declared."""
        sets = (states.digits[:, self._features] < self._widths) @ self._bits
        asking, axes = np.nonzero(self._prices[sets] < np.inf)
        features = self._features[axes]
        children, parents, bills = after_asking(
            self._problem, self._lattices, states.pick(asking), features
        )
        onward = bills * children.masses.sum(axis=1) + self.costs(children, left - bills)
        onward[bills > left + _ROUNDING_UNITS * self._unit] = np.inf
        costs = np.full((len(sets), 1 + len(self._problem.features)), np.inf)
        costs[:, 0] = self._problem.decide_each(states.masses)[1]
        costs[asking, 1 + features] = np.bincount(parents, onward, len(features))
        least = np.maximum(costs.min(axis=1, keepdims=True), 0)
        return np.asarray((costs <= least * (1 + TOLERANCE)).argmax(axis=1) + NOTHING)
