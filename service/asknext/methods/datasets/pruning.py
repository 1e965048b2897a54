"""Breiman's cost-complexity pruning, with the prices of the tests in the cost."""

from typing import NamedTuple

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree
from asknext.kernels import walk
from asknext.kernels.jit import TOLERANCE, Flags, FlagTable, Floats, FloatTable


def masses_at_nodes(problem: Problem, tree: Tree, rows: Rows) -> tuple[FloatTable, FloatTable]:
    """[node, class]: the share of the rows that comes to each node, and that ends there."""
    classes, parents = len(problem.classes), tree.paths(problem).parent
    cells = rows.labels * len(tree) + tree.descend(rows.values)
    ended = np.bincount(cells, rows.weights / rows.weights.sum(), classes * len(tree))
    passing = ended.reshape(classes, -1).astype(np.float64)
    for own in passing:
        walk.add_upwards(parents, own)
    return passing.T.copy(), ended.reshape(classes, -1).T.astype(np.float64)


class NodeCosts(NamedTuple):
    """What some rows cost at each node itself. One with a gap pays, and stops there."""

    stopping: Floats
    asking: Floats

    @classmethod
    def of(cls, problem: Problem, tree: Tree, rows: Rows) -> "NodeCosts":
        paths, losses = tree.paths(problem), problem.loss.T[tree.decision]
        passing, ended = masses_at_nodes(problem, tree, rows)
        asking = paths.price * passing.sum(axis=1) + (ended * losses).sum(axis=1)
        at, going = tree.descend(rows.values), np.arange(len(rows))
        while len(problem.tariff.surcharges) and len(going := going[at[going] > 0]):
            at[going] = paths.parent[at[going]]
            features = tree.nodes.feature[at[going]]
            extras = problem.surcharges(features, rows.values[going, features])
            shares = rows.weights[going] / rows.weights.sum() * paths.first_time[at[going]]
            asking += np.bincount(at[going], extras * shares, len(tree))
        return cls((passing * losses).sum(axis=1), asking)


class Pruner:
    def __init__(self, problem: Problem, tree: Tree, may_ask: Flags) -> None:
        self._tree, self._may_ask = tree, may_ask & (tree.nodes.feature >= 0)
        self._parents, self._levels = tree.paths(problem).parent, tree.levels()

    def asking(self, costs: NodeCosts, alphas: Floats) -> FlagTable:
        """[node, alpha]: the smallest subtree of least cost plus alpha for each leaf."""
        asks = np.zeros((len(self._tree), len(alphas)), dtype=np.bool_)
        onward = np.tile(costs.asking[:, None], len(alphas))
        for level in self._levels[::-1]:
            stopping = costs.stopping[level, None] + alphas
            asks[level] = self._may_ask[level, None] & (onward[level] < stopping * (1 - TOLERANCE))
            np.add.at(onward, self._parents[level], np.where(asks[level], onward[level], stopping))
        return asks

    def bills(self, costs: NodeCosts, asks: FlagTable) -> Floats:
        """What each of those subtrees costs on any rows."""
        reached = np.ones_like(asks)
        for level in self._levels[1:]:
            reached[level] = reached[self._parents[level]] & asks[self._parents[level]]
        return np.asarray(costs.asking @ (reached & asks) + costs.stopping @ (reached & ~asks))
