"""Bagged trees that ignore prices: a model of what all the features together can tell."""

from dataclasses import dataclass

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree
from asknext.kernels.jit import Flags, FloatTable
from asknext.kernels.sample import Sample
from asknext.methods.datasets.greedy import grow_tree, unpriced

_LARGEST_BAG = 3_000


@dataclass(frozen=True)
class Forest:
    trees: list[Tree]
    out_of_bag: FloatTable  # each row's probabilities from the trees that never saw it

    @classmethod
    def fit(
        cls,
        problem: Problem,
        rows: Rows,
        sample: Sample,
        count: int,
        tried: int,
        rng: np.random.Generator,
        stop: Flags,
    ) -> "Forest":
        """Each node tries `tried` features, drawn at random. It stops early if told to."""
        free, style = unpriced(problem)
        style = style._replace(tried=tried)
        trees, votes = [], np.tile(1e-6 * rows.priors(len(problem.classes)), (len(rows), 1))
        drawn = min(len(rows), _LARGEST_BAG)
        for _ in range(count):
            times = np.bincount(rng.integers(len(rows), size=drawn), minlength=len(rows))
            bag = sample._replace(mass=sample.mass * times[:, None])
            trees.append(grow_tree(free, bag, style, draws=rng.random(1021), stop=stop).tree)
            votes[times == 0] += _votes(trees[-1], rows.values[times == 0])
            if stop[0]:
                break
        return cls(trees, votes / votes.sum(axis=1, keepdims=True))

    def predict(self, values: FloatTable) -> FloatTable:
        return np.asarray(sum(_votes(tree, values) for tree in self.trees) / len(self.trees))


def _votes(tree: Tree, values: FloatTable) -> FloatTable:
    assert tree.probabilities is not None
    return tree.probabilities[tree.descend(values)]
