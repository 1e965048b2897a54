"""Explain a step of a dataset's version, from the stored rows that are like the case."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from asknext.core.policy import Evidence, Policy, Step
from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels import costs
from asknext.kernels.jit import Ints
from asknext.kernels.sample import Sample, best_cut, count_bins
from asknext.methods.datasets.binning import widest
from asknext.methods.datasets.greedy import grow_tree
from asknext.methods.datasets.planner import SamplePlanner
from asknext.methods.explanation import CANDIDATES, Explanation, log_odds

_LEAST_PROBABILITY = 1e-4


def explain_dataset(
    policy: Policy, planner: SamplePlanner, evidence: Evidence, step: Step
) -> Explanation:
    problem, sample = policy.steering.with_costs(evidence.costs), planner.weighed(evidence.priors)
    node, fresh = planner.locate(evidence)
    likeness, at_node, _ = planner.likeness(evidence.known.tobytes(), node)
    replanned = step.node is None and fresh is not None
    rows = fresh.rows if fresh and replanned else at_node
    trees = [policy.tree]
    if fresh and replanned:
        trees += [likeness] if fresh.stored_is_cheaper else [likeness, fresh.tree]
    weights = _weights(trees, evidence, int(step.probabilities.argmax()))
    weights = {feature: weights[feature] for feature in policy.used(evidence, step)}
    rows = rows[sample.mass[rows].any(axis=1)]
    if not len(rows):
        return Explanation(None, {}, weights, 0.0)

    total, known, barred = sample.mass[rows].sum(), evidence.known, evidence.unavailable
    asking, following = {}, None
    for feature in _promising(problem, sample, rows, evidence, step.feature):
        price, then_known = problem.price(known, feature), known.copy()
        then_known[feature] = True
        left = evidence.budget - price - costs.worst_surcharge(problem.tariff, feature)
        onward, _ = grow_tree(
            problem,
            sample,
            planner.style(problem),
            rows=rows,
            known=then_known,
            barred=barred,
            budget=max(left, 0.0),
        )
        extras = problem.surcharges(np.full(len(rows), feature), planner.values[rows, feature])
        asking[feature] = price + (onward + extras @ sample.mass[rows].sum(axis=1)) / total
    if step.node is not None and step.feature >= 0 and not policy.tree.hands_over:
        masses = sample.mass[rows]
        cost = planner.cost_of(problem, policy.tree, node, known, barred, rows, masses, np.inf)
        following = cost / total
    share = planner.sample.mass[rows].sum() / planner.sample.mass[at_node].sum()
    return Explanation(following, asking, weights, float(share))


def _promising(
    problem: Problem, sample: Sample, rows: Ints, evidence: Evidence, asked: int
) -> list[int]:
    """The asked feature, and the others whose best split tells the most for their price."""
    classes = sample.mass.shape[1]
    counts, sides = np.empty((widest(sample), classes)), np.empty((3, classes))
    measured = np.diff(sample.first_bin) - 1

    def rate(feature: int) -> float:
        count_bins(sample, feature, rows, counts)
        gain, _ = best_cut(counts[: measured[feature]], sample.ordered[feature], sides)
        return np.inf if feature == asked else gain / (problem.price(known, feature) + 1e-200)

    known = evidence.known
    askable = problem.askable(known, evidence.unavailable, evidence.budget)
    return sorted(askable, key=rate, reverse=True)[: CANDIDATES + 1]


def _weights(trees: list[Tree], evidence: Evidence, label: int) -> dict[int, float]:
    """Each split that the case passes credits its feature with the change in the log odds."""
    weights: dict[int, float] = defaultdict(float)
    for tree in trees:
        assert tree.probabilities is not None
        way = tree.way(evidence.values)
        logs = np.log(np.maximum(tree.probabilities[way], _LEAST_PROBABILITY))
        odds = [log_odds(row, label) for row in logs]
        for node, (before, after) in zip(way, pairwise(odds), strict=False):
            weights[int(tree.nodes.feature[node])] += after - before
    return weights
