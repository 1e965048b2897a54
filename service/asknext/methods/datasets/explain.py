"""Explain a step of a dataset's version, from the stored rows that are like the case."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from asknext.core.policy import Evidence, Policy, Step
from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels import costs
from asknext.kernels.sample import Sample
from asknext.methods.datasets.ground import Ground, gains
from asknext.methods.datasets.planner import WORK, SamplePlanner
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

    share = planner.sample.mass[rows].sum() / planner.sample.mass[at_node].sum()
    known, work = evidence.known, WORK // 20
    ground, style = planner.ground(problem, sample, rows, known, evidence.unavailable, work)
    weight, asking, following = sample.mass[ground.rows].sum(axis=1), {}, None
    for feature in _promising(problem, sample, ground, evidence, step.feature):
        price, then_known = problem.price(known, feature), known.copy()
        then_known[feature] = True
        left = max(evidence.budget - price - costs.worst_surcharge(problem.tariff, feature), 0.0)
        allowed = ground._replace(barred=ground.barred & (np.arange(len(known)) != feature))
        onward = allowed.grow(problem, sample, style, then_known, left).cost
        values = planner.values[ground.rows, feature]
        extras = problem.surcharges(np.full(len(values), feature), values)
        asking[feature] = price + (onward + extras @ weight) / weight.sum()
    keeps_to_tree = step.node is not None or (fresh and fresh.stored_is_cheaper)
    if step.feature >= 0 and keeps_to_tree and not policy.tree.hands_over:
        terms = evidence.terms._replace(budget=np.inf)
        cost = planner.stored_cost(problem, sample, ground.rows, node, terms)
        following = cost / weight.sum()
    return Explanation(following, asking, weights, float(share))


def _promising(
    problem: Problem, sample: Sample, ground: Ground, evidence: Evidence, asked: int
) -> list[int]:
    """The asked feature, and the others whose best split tells the most for their price."""
    askable = problem.askable(evidence.known, ground.barred, evidence.budget)
    features = np.array([feature for feature in askable if feature != asked], dtype=np.int64)
    prices = problem.full_prices(evidence.known.copy(), problem.no_features())[features]
    rates = gains(sample, ground.rows, features) / (prices + 1e-200)
    others: list[int] = features[
        np.argsort(-rates, kind="stable")[: CANDIDATES - (asked >= 0)]
    ].tolist()
    return [asked, *others] if asked >= 0 else others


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
