"""Plan one step of a dataset's version: grow a tree afresh, on the terms of the request."""

from functools import lru_cache

import numpy as np

from asknext.core.policy import Evidence
from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Floats
from asknext.kernels.sample import Sample
from asknext.kernels.walk import descend
from asknext.methods.datasets.distil import split_penalty
from asknext.methods.datasets.greedy import grow_tree, priced_style

PLANNING_ROWS = 6_000
_PRICE_POWER = 0.4


class SamplePlanner:
    """Known features are free to split on, so every answer counts where it can change the step."""

    def __init__(self, problem: Problem, sample: Sample) -> None:
        self._problem, self.sample = problem, sample
        self._priors = sample.mass.sum(axis=0) / sample.mass.sum()
        self._tree = lru_cache(maxsize=256)(self._grow)

    def probabilities(self, evidence: Evidence, tree: Tree, node: int) -> Floats:
        assert tree.probabilities is not None
        chances: Floats = tree.probabilities[node]
        if evidence.priors is None:
            return chances
        chances = chances * self._reweighting(evidence.priors)
        return chances / chances.sum() if chances.any() else evidence.priors

    def plan(self, problem: Problem, evidence: Evidence) -> tuple[int, Floats]:
        tree = self._tree(
            evidence.known.tobytes(),
            evidence.unavailable.tobytes(),
            tuple(sorted(evidence.costs.items())),
            None if evidence.priors is None else tuple(evidence.priors),
            evidence.budget,
        )
        node = descend(tree.nodes, 0, evidence.values)
        assert tree.probabilities is not None
        return max(int(tree.nodes.feature[node]), NOTHING), tree.probabilities[node]

    def _reweighting(self, priors: Floats) -> Floats:
        # A class without rows gets the least positive weight, so that it keeps its share.
        return np.asarray(priors / np.maximum(self._priors, 1e-200))

    def _grow(
        self,
        known: bytes,
        barred: bytes,
        costs: tuple[tuple[int, float], ...],
        priors: tuple[float, ...] | None,
        budget: float,
    ) -> Tree:
        problem, sample = self._problem.with_costs(dict(costs)), self.sample
        if priors is not None:
            sample = sample._replace(
                mass=(sample.mass + 1e-200 * (self._priors == 0) / len(sample.mass))
                * self._reweighting(np.array(priors))
            )
        return grow_tree(
            problem,
            sample,
            priced_style(problem, _PRICE_POWER, split_penalty(problem, sample)),
            known=np.frombuffer(known, dtype=np.bool_),
            barred=np.frombuffer(barred, dtype=np.bool_).copy(),
            budget=budget,
        ).tree
