"""Explain a step of a definition's version."""

import math

import numpy as np
from scipy.special import entr

from asknext.core.definition import Definition
from asknext.core.evaluator import cost_from
from asknext.core.policy import Evidence, Policy, Step
from asknext.kernels.jit import Floats, Ints
from asknext.methods.definitions.plan import Plan, after_asking
from asknext.methods.definitions.planner import DefinitionPlanner
from asknext.methods.explanation import CANDIDATES, Explanation, log_odds


def explain_definition(
    policy: Policy, planner: DefinitionPlanner, evidence: Evidence, step: Step
) -> Explanation:
    problem, definition = policy.steering.with_costs(evidence.costs), planner.definition
    asking, following = {}, None
    if plan := planner.search(evidence):
        askable = problem.askable(evidence.known, evidence.unavailable, evidence.budget)
        features = _promising(plan, np.array(askable, dtype=np.int64), step.feature)
        asking = dict(zip(features.tolist(), plan.costs_of_asking(features).tolist(), strict=True))
    if step.node is not None and step.read is None and step.feature >= 0:
        following = cost_from(problem, policy.tree, step.node, definition, evidence)
    leading = int(step.probabilities.argmax())
    weights = {f: _weight(definition, evidence, f, leading) for f in policy.used(evidence, step)}
    return Explanation(following, asking, weights)


def _promising(plan: Plan, features: Ints, asked: int) -> Ints:
    """The asked feature, and the others that tell the most for their price."""
    features = features[plan.lattices.width[features] > 0]
    starts = plan.start.pick(np.zeros_like(features))
    children, parents, bills = after_asking(plan.problem, plan.lattices, starts, features)
    chances = children.masses.sum(axis=1)
    left = np.bincount(parents, entr(children.masses).sum(axis=1) - entr(chances), len(features))
    prices = np.bincount(parents, bills * chances, len(features))
    rates = (entr(plan.start.masses).sum() - left) / (prices + 1e-200)
    rates[features == asked] = np.inf
    return np.sort(features[np.argsort(-rates, kind="stable")[: CANDIDATES + 1]])


def _weight(definition: Definition, evidence: Evidence, feature: int, label: int) -> float:
    """What an answer adds to all the others, or alone if those leave no doubt."""

    def odds(values: Floats) -> float:
        return log_odds(definition.log_masses(values[None], evidence.priors)[0], label)

    is_it = np.arange(len(evidence.values)) == feature
    before = odds(np.where(is_it, np.nan, evidence.values))
    if math.isfinite(before):
        return odds(evidence.values) - before
    before = odds(definition.nothing_known())
    return odds(np.where(is_it, evidence.values, np.nan)) - before if math.isfinite(before) else 0
