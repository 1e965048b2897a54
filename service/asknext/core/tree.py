"""A stored policy: the nodes, and what each of them decides."""

from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from asknext.core.problem import Problem
from asknext.kernels import walk
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints
from asknext.kernels.sample import Draft
from asknext.kernels.walk import PLAN, Nodes, Paths


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: Nodes
    decision: Ints
    # [node, class] for a tree learnt from rows. A definition gives them from the evidence itself.
    probabilities: FloatTable | None = None

    @classmethod
    def from_masses(cls, problem: Problem, nodes: Nodes, masses: FloatTable) -> "Tree":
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

    def paths(self, problem: Problem, start: int = 0, known: Flags | None = None) -> Paths:
        """Of the subtree at `start`, for a case that knows some features already."""
        size, known = len(self), problem.no_features() if known is None else known.copy()
        paths = Paths(
            np.full(size, -1), np.zeros(size, np.int64), np.zeros(size), np.zeros(size, np.bool_)
        )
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
        feature, _, edge_count, upper, child = tree.nodes
        edges, counts = tree.edges(np.flatnonzero(kept)), edge_count[kept]
        renumbered = (np.cumsum(kept) - 1)[child[edges]]
        nodes = Nodes(feature[kept], np.cumsum(counts) - counts, counts, upper[edges], renumbered)
        return Tree(nodes, self.decision[kept])


def ranks(counts: Ints) -> Ints:
    """0 to n - 1 for each n in turn."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
