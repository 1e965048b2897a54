"""The tree that asks features in one order, with the best time to stop found backwards."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from asknext.core.problem import Problem
from asknext.core.states import Digits, States
from asknext.core.tree import Tree
from asknext.kernels.jit import TOLERANCE, Flags, Floats, FloatTable, Ints
from asknext.kernels.sample import Sample, informative_ends
from asknext.kernels.walk import DECIDE, UNSEEN, Nodes
from asknext.methods.datasets.binning import totals
from asknext.methods.definitions.grid import Grid

Where = TypeVar("Where")

_MOST_NODES, _MOST_CELLS = 700_000, 12_000_000


class Branching(Protocol[Where]):
    """A population that can be parted by one feature after another."""

    uppers: list[Floats]  # the largest value on each branch of each feature

    def start(self) -> tuple[Where, FloatTable]: ...

    def ask(self, where: Where, going_on: Flags, feature: int) -> tuple[Where, FloatTable]:
        """The class masses on every branch of every node that goes on."""


class DefinitionBranching:
    def __init__(self, grid: Grid, priors: Floats) -> None:
        self._lattices, self._priors = grid.lattices, priors
        digits = Digits.of(grid.lattices, grid.cuts)
        self.uppers = [digits.uppers(*place) for place in enumerate(grid.lattices.width)]

    def start(self) -> tuple[States, FloatTable]:
        return States.start(self._lattices, self._priors), self._priors[None]

    def ask(self, where: States, going_on: Flags, feature: int) -> tuple[States, FloatTable]:
        states = where.pick(going_on)
        children = states.ask(self._lattices, np.full(len(states.masses), feature))[0]
        return children, children.masses


class SampleBranching:
    """Where the rows are is the rows, and the node of each. A row with a gap goes no further."""

    def __init__(self, sample: Sample, intervals: int) -> None:
        self._masses, self._branches, self.uppers = sample.mass.T.copy(), [], []
        for feature, bins in enumerate(sample.bins.astype(np.int64)):
            upper = sample.upper[sample.first_bin[feature] : sample.first_bin[feature + 1] - 1]
            ends = np.arange(len(upper))
            if sample.ordered[feature] and len(upper) > intervals:
                counts = totals(self._masses.T, bins, len(upper) + 1)[:-1]
                ends = np.append(informative_ends(counts, intervals), ends[-1])
            self._branches.append(np.searchsorted(ends, bins))
            self.uppers.append(upper[ends])

    def start(self) -> tuple[tuple[Ints, Ints], FloatTable]:
        rows = np.arange(self._masses.shape[1])
        return (rows, np.zeros_like(rows)), self._masses.sum(axis=1)[None]

    def ask(
        self, where: tuple[Ints, Ints], going_on: Flags, feature: int
    ) -> tuple[tuple[Ints, Ints], FloatTable]:
        (rows, nodes), width = where, len(self.uppers[feature])
        branches = self._branches[feature][rows]
        kept = going_on[nodes] & (branches < width)
        rows, nodes = rows[kept], (going_on.cumsum() - 1)[nodes[kept]] * width + branches[kept]
        return (rows, nodes), totals(self._masses[:, rows].T, nodes, going_on.sum() * width)


class _Stage(NamedTuple):
    masses: FloatTable
    decisions: Ints
    risks: Floats
    opened: Flags  # whether a node has children at the next stage
    asks: Flags


class Sequential:
    """`penalty` is charged for each extra branch. Without `stopping`, every feature is asked."""

    def __init__(
        self,
        problem: Problem,
        population: Branching[Where],
        order: Sequence[int],
        penalty: float = 0.0,
        stopping: bool = True,
    ) -> None:
        self._problem, self._uppers, self._order = problem, population.uppers, order
        self._stages: list[_Stage] = []
        self.nodes, self.whole = 1, True  # not whole: it was cut short, for want of room
        prices = problem.bills(order)
        room = min(_MOST_NODES, _MOST_CELLS // (len(problem.classes) + len(problem.features) // 4))
        where, masses = population.start()
        for feature, price in zip([*order, -1], [*prices, np.inf], strict=True):
            decisions, risks = problem.decide_each(masses)
            totals = masses.sum(axis=1)
            opened = totals > 0 if feature >= 0 else np.zeros(len(totals), np.bool_)
            if stopping and feature >= 0:
                opened &= risks > price * totals + penalty
            self.nodes += int(opened.sum()) * len(self._uppers[feature])
            self.whole = self.nodes <= room
            opened &= self.whole
            self._stages.append(_Stage(masses, decisions, risks, opened, opened.copy()))
            if not opened.any():
                break
            where, masses = population.ask(where, opened, feature)
        self.stages = len(self._stages)
        self.cost = self._induct(prices, penalty) if stopping else np.nan

    def _induct(self, prices: Floats, penalty: float) -> float:
        problem, values = self._problem, self._stages[-1].risks
        for depth in range(len(self._stages) - 2, -1, -1):
            stage, feature = self._stages[depth], self._order[depth]
            masses, width = stage.masses[stage.opened], len(self._uppers[feature])
            children = self._stages[depth + 1].masses.reshape(len(masses), width, -1)
            shares = children.sum(axis=2)
            going_on = prices[depth] * masses.sum(axis=1) + values.reshape(-1, width).sum(axis=1)
            if len(problem.tariff.surcharges):
                going_on += shares @ problem.surcharges(np.full(width, feature), np.arange(width))
            if penalty:
                gaps = masses - children.sum(axis=1)
                going_on += (gaps * problem.loss.T[stage.decisions[stage.opened]]).sum(axis=1)
                going_on += penalty * np.maximum(np.count_nonzero(shares, axis=1) - 1, 0)
            stage.asks[stage.opened] = going_on < stage.risks[stage.opened] * (1 - TOLERANCE)
            values = stage.risks.copy()
            values[stage.asks] = going_on[stage.asks[stage.opened]]
        return float(values[0])

    def tree(self) -> Tree:
        """With probabilities. A branch that no case takes has those of its parent."""
        features, counts, uppers = [], [], [np.empty(0)]
        for stage, feature in zip(self._stages, [*self._order, -1], strict=False):
            upper = np.append(self._uppers[feature][:-1], np.inf)
            leaves = np.where(stage.masses.any(axis=1), DECIDE, UNSEEN)
            features.append(np.where(stage.opened, feature, leaves))
            counts.append(stage.opened * len(upper))
            uppers.append(np.tile(upper, stage.opened.sum()))
        feature_of, count = np.concatenate(features), np.concatenate(counts)
        masses = np.concatenate([stage.masses for stage in self._stages])
        parents = np.repeat(np.arange(len(count)), count)
        empty = np.flatnonzero(feature_of == UNSEEN)
        masses[empty] = masses[parents[empty - 1]]
        children = np.arange(1, len(count))
        nodes = Nodes(feature_of, count.cumsum() - count, count, np.concatenate(uppers), children)
        asks = np.concatenate([stage.asks for stage in self._stages])
        return Tree.from_masses(self._problem, nodes, masses).cut_back(asks)

    def tree_of_definition(self) -> Tree:
        tree = self.tree()
        feature = np.where(tree.nodes.feature == UNSEEN, DECIDE, tree.nodes.feature)
        return Tree(tree.nodes._replace(feature=feature), tree.decision).merged(self._problem)
