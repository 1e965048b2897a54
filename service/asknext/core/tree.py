"""A stored policy: the nodes, and what each of them decides."""

from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from asknext.core.problem import Problem
from asknext.kernels import walk
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints
from asknext.kernels.sample import Draft
from asknext.kernels.walk import DECIDE, PLAN, Nodes, Paths


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: Nodes
    decision: Ints
    # [node, class] for a tree learnt from rows. A definition gives them from the evidence itself.
    probabilities: FloatTable | None = None

    @classmethod
    def from_masses(cls, problem: Problem, nodes: Nodes, masses: FloatTable) -> "Tree":
        """A node that nothing reaches, as below a column of gaps, is taken to be like the root."""
        masses = np.where(masses.any(axis=1, keepdims=True), masses, masses[0])
        probabilities = masses / masses.sum(axis=1, keepdims=True)
        return cls(nodes, problem.decide_each(probabilities)[0], probabilities)

    @classmethod
    def from_draft(cls, problem: Problem, draft: Draft) -> "Tree":
        size, edges = draft.used
        feature, first_edge, edge_count, upper, child = draft.nodes
        nodes = Nodes(
            feature[:size], first_edge[:size], edge_count[:size], upper[:edges], child[:edges]
        )
        return cls.from_masses(problem, deepcopy(nodes), draft.mass[:size])

    def __len__(self) -> int:
        return len(self.decision)

    @property
    def hands_over(self) -> bool:
        return bool((self.nodes.feature == PLAN).any())

    @property
    def splits(self) -> int:
        return int(np.count_nonzero(self.nodes.edge_count > 1))

    def paths(self, problem: Problem, start: int = 0, known: Flags | None = None) -> Paths:
        """Of the subtree at `start`, for a case that knows some features already."""
        size, known = len(self), problem.no_features() if known is None else known.copy()
        edge, asked = np.zeros((2, size), np.int64)
        paths = Paths(np.full(size, -1), edge, asked, np.zeros(size), np.zeros(size, np.bool_))
        walk.trace_paths(self.nodes, problem.tariff, known, paths, start)
        return paths

    def descend(self, values: FloatTable, start: Ints | None = None) -> Ints:
        """The node where each row of values comes to a leaf or to a value that it lacks."""
        at = np.zeros(len(values), dtype=np.int64) if start is None else start.copy()
        walk.descend_each(self.nodes, np.ascontiguousarray(values), at)
        return at

    def way(self, values: Floats) -> list[int]:
        """The nodes that a case passes, from the root to where it stands, once for each feature."""
        nodes, known = [0], np.full(len(values), np.nan)
        while (feature := self.nodes.feature[nodes[-1]]) >= 0 and not np.isnan(values[feature]):
            known[feature] = values[feature]
            nodes.append(walk.descend(self.nodes, nodes[-1], known))
            known[feature] = np.nan
        return nodes

    def edges(self, nodes: Ints) -> Ints:
        """The edges of some nodes, one node after another."""
        counts = self.nodes.edge_count[nodes]
        return np.repeat(self.nodes.first_edge[nodes], counts) + ranks(counts)

    def thresholds(self, feature: int, among: Flags | bool = True) -> Floats:
        splits = np.flatnonzero((self.nodes.feature == feature) & among)
        uppers = self.nodes.upper[self.edges(splits)]
        return np.unique(uppers[uppers < np.inf])

    def merged(self, problem: Problem) -> "Tree":
        """A definition's tree without the thresholds that change nothing."""
        if not problem.numeric.any():
            return self
        tree = replace(self, nodes=deepcopy(self.nodes))
        kept, shapes = np.zeros(len(self), np.bool_), np.empty(len(self), np.int64)
        walk.merge_alike(tree.nodes, self.decision, problem.numeric, shapes, kept)
        return tree._keeping(kept)

    def levels(self) -> list[Ints]:
        """The nodes at each depth."""
        levels = [np.zeros(1, dtype=np.int64)]
        while len(children := np.unique(self.nodes.child[self.edges(levels[-1])])):
            levels.append(children)
        return levels

    def cut_back(self, asks: Flags) -> "Tree":
        """The tree in which only the marked nodes still ask."""
        feature, _, edge_count, _, _ = self.nodes
        nodes = self.nodes._replace(
            feature=np.where(asks | (feature < 0), feature, DECIDE), edge_count=edge_count * asks
        )
        tree, kept = replace(self, nodes=nodes), np.zeros(len(self), np.bool_)
        kept[np.concatenate(tree.levels())] = True
        return tree._keeping(kept)

    def _keeping(self, kept: Flags) -> "Tree":
        feature, _, edge_count, upper, child = self.nodes
        edges, counts = self.edges(np.flatnonzero(kept)), edge_count[kept]
        renumbered = (np.cumsum(kept) - 1)[child[edges]]
        nodes = Nodes(feature[kept], np.cumsum(counts) - counts, counts, upper[edges], renumbered)
        probabilities = None if self.probabilities is None else self.probabilities[kept]
        return Tree(nodes, self.decision[kept], probabilities)


class Sapling:
    """A tree that is built one node at a time. It starts as a root that decides."""

    def __init__(self, decision: int) -> None:
        self._links, self._decisions = [(DECIDE, 0, 0)], [decision]
        self._upper: list[float] = []
        self._child: list[int] = []

    def __len__(self) -> int:
        return len(self._links)

    def add_leaf(self, decision: int, kind: int = DECIDE) -> int:
        self._links.append((kind, 0, 0))
        self._decisions.append(decision)
        return len(self) - 1

    def settle(self, node: int, kind: int, decision: int) -> None:
        self._links[node], self._decisions[node] = (kind, 0, 0), decision

    def split(self, node: int, feature: int, uppers: list[float], children: list[int]) -> None:
        """Takes the largest value of each bin, and its child. Neighbours may share one."""
        ends = [bin_ for bin_, (own, after) in enumerate(pairwise(children)) if own != after]
        self._links[node] = feature, len(self._child), len(ends) + 1
        self._upper += [*(uppers[end] for end in ends), np.inf]
        self._child += [*(children[end] for end in ends), children[-1]]

    def tree(self, probabilities: FloatTable | None = None) -> Tree:
        feature, first_edge, edge_count = np.array(self._links, dtype=np.int64).T.copy()
        upper, child = np.array(self._upper, np.float64), np.array(self._child, np.int64)
        nodes = Nodes(feature, first_edge, edge_count, upper, child)
        return Tree(nodes, np.array(self._decisions, np.int64), probabilities)


def ranks(counts: Ints) -> Ints:
    """0 to n - 1 for each n in turn."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
