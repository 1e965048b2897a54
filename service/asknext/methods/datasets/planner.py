"""Plan one step of a dataset's version, on the stored rows that are most like the case.

Those are the rows that go the same way through the stored tree, and then through a tree that
splits only on the known features. On them, the rest of the stored tree competes with a fresh one.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from asknext.core.policy import Evidence
from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels import walk
from asknext.kernels.costs import NOTHING, fits_budget
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import thinned
from asknext.methods.datasets.distil import noise_in_errors, split_penalty
from asknext.methods.datasets.greedy import grow_tree, priced_style, unpriced

_PLANNING_ROWS = 6_000
_PRICE_POWER = 0.4
_NATS_AN_ERROR = 2.5


class _Terms(NamedTuple):
    """A request without its values, in a form that a cache can key on."""

    known: bytes
    unavailable: bytes
    costs: tuple[tuple[int, float], ...]
    priors: tuple[float, ...] | None
    budget: float


def _mask(packed: bytes) -> Flags:
    return np.frombuffer(packed, dtype=np.bool_).copy()


class SamplePlanner:
    def __init__(self, problem: Problem, tree: Tree, sample: Sample) -> None:
        self._problem, self._stored, self.sample = problem, tree, sample
        self._priors = sample.mass.sum(axis=0) / sample.mass.sum()
        self._likeness = lru_cache(maxsize=32)(self._likeness_tree)
        self._fresh = lru_cache(maxsize=128)(self._fresh_tree)

    @classmethod
    def thinning(
        cls, problem: Problem, tree: Tree, sample: Sample, rng: np.random.Generator
    ) -> "SamplePlanner":
        return cls(problem, tree, thinned(sample, _PLANNING_ROWS, rng))

    def probabilities(self, evidence: Evidence, tree: Tree, node: int) -> Floats:
        assert tree.probabilities is not None
        chances: Floats = tree.probabilities[node]
        if evidence.priors is None:
            return chances
        chances = self._under(evidence.priors, chances)
        return chances / chances.sum() if chances.any() else evidence.priors

    def plan(self, problem: Problem, evidence: Evidence) -> tuple[int, Floats]:
        terms = _Terms(
            evidence.known.tobytes(),
            evidence.unavailable.tobytes(),
            tuple(sorted(evidence.costs.items())),
            None if evidence.priors is None else tuple(evidence.priors),
            evidence.budget,
        )
        node = walk.descend(self._stored.nodes, 0, evidence.values)
        leaf = walk.descend(self._likeness(terms.known, node)[0].nodes, 0, evidence.values)
        fresh = self._fresh(terms, node, leaf)
        if fresh is None:
            return NOTHING, self.probabilities(evidence, self._stored, node)
        tree, stored_is_cheaper = fresh
        at = 0 if stored_is_cheaper else walk.descend(tree.nodes, 0, evidence.values)
        feature = self._stored.nodes.feature[node] if stored_is_cheaper else tree.nodes.feature[at]
        assert tree.probabilities is not None
        return max(int(feature), NOTHING), tree.probabilities[at]

    def _under(self, priors: Floats, masses: Floats) -> Floats:
        return np.asarray(masses * priors / np.where(self._priors > 0, self._priors, 1))

    @cached_property
    def _values(self) -> FloatTable:
        """A value for each cell of the sample, which every threshold treats like the real one."""
        return np.ascontiguousarray(
            self.sample.upper[self.sample.first_bin[:-1] + self.sample.bins.T]
        )

    def _likeness_tree(self, known: bytes, node: int) -> tuple[Tree, Ints, Ints]:
        """For the rows that come to a stored node: the tree, the rows, and the leaf of each."""
        values = np.where(_mask(known), self._values, np.nan)
        rows = np.flatnonzero(self._stored.descend(values) == node)
        rows = rows if len(rows) else np.arange(len(values))
        free, style = unpriced(self._problem)
        style = style._replace(least_information=_NATS_AN_ERROR * noise_in_errors(self.sample))
        tree = grow_tree(free, self.sample, style, rows=rows, barred=~_mask(known)).tree
        return tree, rows, tree.descend(values[rows])

    def _fresh_tree(self, terms: _Terms, node: int, leaf: int) -> tuple[Tree, bool] | None:
        """A tree for the alike rows, and whether the stored one is cheaper. None without rows."""
        problem, sample = self._problem.with_costs(dict(terms.costs)), self.sample
        known, unavailable = _mask(terms.known), _mask(terms.unavailable)
        _, rows, leaves = self._likeness(terms.known, node)
        if terms.priors is not None:
            sample = sample._replace(mass=self._under(np.array(terms.priors), sample.mass))
        rows = rows[(leaves == leaf) & sample.mass[rows].any(axis=1)]
        if not len(rows):
            return None
        style = priced_style(problem, _PRICE_POWER, split_penalty(problem, self.sample))
        cost, tree = grow_tree(
            problem, sample, style, rows=rows, known=known, barred=unavailable, budget=terms.budget
        )
        wanted = int(self._stored.nodes.feature[node])
        if (
            wanted < 0
            or unavailable[wanted]
            or not fits_budget(problem.tariff, known, wanted, terms.budget)
        ):
            return tree, False
        stored_cost = self._stored_cost(
            problem, node, known, unavailable, rows, sample.mass[rows], terms.budget
        )
        return tree, stored_cost <= cost

    def _stored_cost(
        self,
        problem: Problem,
        node: int,
        known: Flags,
        unavailable: Flags,
        rows: Ints,
        masses: FloatTable,
        budget: float,
    ) -> float:
        """Of going on from a stored node, stopping short of what is unavailable."""
        tree, values = self._stored, np.where(unavailable, np.nan, self._values[rows])
        at, bills = tree.descend(values, np.full(len(rows), node)), np.zeros(len(rows))
        paths = tree.paths(problem, node, known)
        walk.bill_paths(tree.nodes, paths, problem.tariff, values, at, bills)
        if bills.max() > budget * (1 + 1e-12):
            return np.inf
        ends, end_of = np.unique(at, return_inverse=True)
        ended = np.zeros((len(ends), masses.shape[1]))
        np.add.at(ended, end_of, masses)
        # Charged for its splits like the fresh tree, since it too has seen these rows.
        penalty = (len(ends) - 1) * split_penalty(problem, self.sample)
        return float(bills @ masses.sum(axis=1) + problem.decide_each(ended)[1].sum() + penalty)
