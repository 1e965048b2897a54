"""Plan one step of a dataset's version, on the stored rows that are most like the case.

Those are the rows that go the same way through the stored tree, and then through a tree that
splits only on the known features. On them, the rest of the stored tree competes with a fresh one.
"""

import math
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from asknext.core.policy import Evidence, Terms
from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels import walk
from asknext.kernels.costs import NOTHING, fits_budget
from asknext.kernels.grow import Style
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import totals, values_of
from asknext.methods.datasets.distil import noise_in_errors, split_penalty
from asknext.methods.datasets.greedy import priced_style, unpriced
from asknext.methods.datasets.ground import Ground, ground_for

PLANNING_ROWS = 6_000
_LIKENESS_TREES, _FRESH_TREES = 32, 128
WORK = 1_200_000
_PRICE_POWER, _THRIFTY_POWER = 0.4, 1.0
_NATS_AN_ERROR = 2.5


class Fresh(NamedTuple):
    rows: Ints  # those that are like the case
    tree: Tree
    stored_is_cheaper: bool


def _mask(packed: bytes) -> Flags:
    return np.frombuffer(packed, dtype=np.bool_).copy()


def recall_of(masses: FloatTable, decisions: Ints) -> Floats:
    found = (masses * (decisions[:, None] == np.arange(masses.shape[1]))).sum(axis=0)
    return np.asarray(found / np.maximum(masses.sum(axis=0), 1e-300))


class SamplePlanner:
    def __init__(self, problem: Problem, tree: Tree, sample: Sample) -> None:
        self._problem, self._stored, self.sample = problem, tree, sample
        self._priors = sample.mass.sum(axis=0) / sample.mass.sum()
        self.likeness = lru_cache(_LIKENESS_TREES)(self._likeness_tree)
        self._fresh = lru_cache(_FRESH_TREES)(self._fresh_tree)

    @property
    def most_cached_bytes(self) -> int:
        """About what `values` and the caches grow to, which is mostly lists of rows."""
        return 8 * self.sample.bins.size + (2 * _LIKENESS_TREES + _FRESH_TREES) * len(
            self.sample.mass
        )

    def probabilities(self, evidence: Evidence, learnt: Floats | None) -> Floats:
        assert learnt is not None
        if evidence.priors is None:
            return learnt
        chances = self._under(evidence.priors, learnt)
        return chances / chances.sum() if chances.any() else evidence.priors

    def plan(self, evidence: Evidence) -> tuple[int, Floats]:
        node, fresh = self.locate(evidence)
        if fresh is None:
            assert self._stored.probabilities is not None
            return NOTHING, self.probabilities(evidence, self._stored.probabilities[node])
        tree, stored_is_cheaper = fresh.tree, fresh.stored_is_cheaper
        at = 0 if stored_is_cheaper else walk.descend(tree.nodes, 0, evidence.values)
        feature = self._stored.nodes.feature[node] if stored_is_cheaper else tree.nodes.feature[at]
        assert tree.probabilities is not None
        return max(int(feature), NOTHING), tree.probabilities[at]

    def numbers_exclude(self, evidence: Evidence, label: int) -> bool:
        return False

    def recall(self, evidence: Evidence) -> Floats:
        _, fresh = self.locate(evidence)
        if fresh is None:
            return np.zeros(len(self._priors))
        masses = self.weighed(evidence.priors).mass[fresh.rows]
        decisions = fresh.tree.decision[fresh.tree.descend(self.values[fresh.rows])]
        return recall_of(masses, decisions)

    def locate(self, evidence: Evidence) -> tuple[int, Fresh | None]:
        """The case's node in the stored tree, and the plan for the rows that are like it."""
        terms = evidence.terms
        node = walk.descend(self._stored.nodes, 0, evidence.values)
        leaf = walk.descend(self.likeness(terms.known, node)[0].nodes, 0, evidence.values)
        return node, self._fresh(terms, node, leaf)

    def ground(
        self, problem: Problem, sample: Sample, rows: Ints, known: Flags, barred: Flags, work: int
    ) -> tuple[Ground, Style]:
        style = priced_style(problem, _PRICE_POWER, self._penalty)
        ground = ground_for(problem, sample, style, rows, known, barred, work)
        # Chance saves more on fewer rows, in proportion.
        return ground, style._replace(split_penalty=self._penalty * math.sqrt(ground.share))

    def weighed(self, priors: Floats | None) -> Sample:
        if priors is None:
            return self.sample
        return self.sample._replace(mass=self._under(priors, self.sample.mass))

    def _under(self, priors: Floats, masses: Floats) -> Floats:
        return np.asarray(masses * priors / np.where(self._priors > 0, self._priors, 1))

    @cached_property
    def values(self) -> FloatTable:
        return values_of(self.sample)

    def _likeness_tree(self, known: bytes, node: int) -> tuple[Tree, Ints, Ints]:
        """For the rows that come to a stored node: the tree, the rows, and the leaf of each."""
        mask = _mask(known)
        values = np.where(mask, self.values, np.nan)
        rows = np.flatnonzero(self._stored.descend(values) == node)
        rows = rows if len(rows) else np.arange(len(values))
        free, style = self._unpriced
        ground = ground_for(free, self.sample, style, rows, mask, ~mask, WORK)
        least = _NATS_AN_ERROR * self._noise * math.sqrt(ground.share)
        tree = ground.grow(free, self.sample, style._replace(least_information=least), mask).tree
        return tree, rows, tree.descend(values[rows])

    @cached_property
    def _unpriced(self) -> tuple[Problem, Style]:
        return unpriced(self._problem)

    @cached_property
    def _noise(self) -> float:
        return noise_in_errors(self.sample)

    @cached_property
    def _penalty(self) -> float:
        return split_penalty(self._problem, self.sample)

    def _fresh_tree(self, terms: Terms, node: int, leaf: int) -> Fresh | None:
        problem = self._problem.with_costs(dict(terms.costs))
        sample = self.weighed(None if terms.priors is None else np.array(terms.priors))
        known, unavailable = _mask(terms.known), _mask(terms.unavailable)
        _, rows, leaves = self.likeness(terms.known, node)
        rows = rows[(leaves == leaf) & sample.mass[rows].any(axis=1)]
        if not len(rows):
            return None
        ground, style = self.ground(problem, sample, rows, known, unavailable, WORK)
        cost, tree = ground.grow(problem, sample, style, known, terms.budget)
        # A telling test that is too dear may have hidden cheap ones that pay.
        if ground.work < WORK / 2 or not tree.splits:
            thrifty = style._replace(price_power=_THRIFTY_POWER)
            other = ground.grow(problem, sample, thrifty, known, terms.budget)
            cost, tree = other if other.cost < cost else (cost, tree)
        wanted = int(self._stored.nodes.feature[node])
        if (
            wanted < 0
            or unavailable[wanted]
            or not fits_budget(problem.tariff, known, wanted, terms.budget)
        ):
            return Fresh(rows, tree, False)
        stored_cost = self.stored_cost(problem, sample, ground.rows, node, terms)
        return Fresh(rows, tree, stored_cost <= cost)

    def stored_cost(
        self, problem: Problem, sample: Sample, rows: Ints, node: int, terms: Terms
    ) -> float:
        """Of going on from a stored node, stopping short of what is unavailable."""
        tree, masses = self._stored, sample.mass[rows]
        values = np.where(_mask(terms.unavailable), np.nan, self.values[rows])
        at, bills = tree.descend(values, np.full(len(rows), node)), np.zeros(len(rows))
        paths = tree.paths(problem, node, _mask(terms.known))
        walk.bill_paths(tree.nodes, paths, problem.tariff, values, at, bills)
        if bills.max() > terms.budget * (1 + 1e-12):
            return np.inf
        ended = totals(masses, np.unique(at, return_inverse=True)[1])
        # It too has seen these rows, but its splits rest on all that come to the node.
        at_node = self.likeness(terms.known, node)[1]
        penalty = (len(ended) - 1) * self._penalty * masses.sum() / sample.mass[at_node].sum()
        return float(bills @ masses.sum(axis=1) + problem.decide_each(ended)[1].sum() + penalty)
