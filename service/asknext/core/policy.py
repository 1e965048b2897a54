"""From what is known of a case to its next step."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels import costs, walk
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Flags, Floats


@dataclass(frozen=True, eq=False)
class Evidence:
    values: Floats  # NaN where unknown
    unavailable: Flags  # never a known feature
    costs: Mapping[int, float] = field(default_factory=dict)
    priors: Floats | None = None
    budget: float = np.inf

    @cached_property
    def known(self) -> Flags:
        return ~np.isnan(self.values)


class Planner(Protocol):
    """Works out a step at request time, from what a version keeps of its population."""

    def plan(self, problem: Problem, evidence: Evidence) -> tuple[int, Floats]:
        """The feature to ask, or NOTHING, and the class probabilities."""

    def probabilities(self, evidence: Evidence, tree: Tree, node: int) -> Floats:
        """The class probabilities of a case that stands at a node."""


class Step(NamedTuple):
    feature: int  # NOTHING once decided
    price: float
    decision: int  # while asking, the best one if the case had to stop
    probabilities: Floats
    node: int | None  # where the case stands in the tree; None if the step was planned afresh


@dataclass(frozen=True, eq=False)
class Policy:
    problem: Problem
    steering: Problem  # what it chooses by: the problem, with any losses raised to meet floors
    tree: Tree
    planner: Planner

    @cached_property
    def paths(self) -> walk.Paths:
        return self.tree.paths(self.problem)

    def step(self, evidence: Evidence, strict: bool = False) -> Step:
        """The next step. With `strict`, the tree is followed whatever else is known."""
        problem = self.steering.with_costs(evidence.costs)
        node = walk.descend(self.tree.nodes, 0, evidence.values)
        feature = int(self.tree.nodes.feature[node])
        if feature == walk.PLAN or not (strict or self._follows_tree(evidence, node)):
            feature, probabilities = self.planner.plan(problem, evidence)
            price = 0.0 if feature == NOTHING else problem.price(evidence.known, feature)
            return Step(feature, price, problem.decide(probabilities), probabilities, None)
        probabilities = self.planner.probabilities(evidence, self.tree, node)
        if feature < 0:
            decision = int(self.tree.decision[node])
            # A leaf decides for a whole interval. A number far out in it may rule that class out.
            if not strict and decision < len(probabilities) and probabilities[decision] < 1e-9:
                decision = problem.decide(probabilities)
            return Step(NOTHING, 0.0, decision, probabilities, node)
        decision = problem.decide(probabilities)
        if strict and (
            evidence.unavailable[feature]
            or not costs.fits_budget(problem.tariff, evidence.known, feature, evidence.budget)
        ):
            return Step(NOTHING, 0.0, decision, probabilities, node)
        return Step(feature, problem.price(evidence.known, feature), decision, probabilities, node)

    def _follows_tree(self, evidence: Evidence, node: int) -> bool:
        overridden = evidence.costs or evidence.priors is not None or evidence.budget < np.inf
        if overridden or np.count_nonzero(evidence.known) > self.paths.asked[node]:
            return False
        return not (
            np.count_nonzero(evidence.unavailable)
            and walk.asks_any(self.tree.nodes, node, evidence.unavailable)
        )

    def asked_on_way(self, node: int) -> tuple[int, ...]:
        """The features that the tree asks before a node, in order."""
        features = []
        while (node := self.paths.parent[node]) >= 0:
            if self.paths.first_time[node]:
                features.append(int(self.tree.nodes.feature[node]))
        return tuple(reversed(features))

    def reason(self, evidence: Evidence, step: Step) -> str:
        """Why a step that decides does not ask instead."""
        if step.node is not None:
            wanted = self.tree.nodes.feature[step.node]
            if wanted >= 0:
                return "unavailable" if evidence.unavailable[wanted] else "budget"
            if wanted == walk.UNSEEN:
                return "unseen_branch"
        elif evidence.budget < np.inf and self._would_ask(replace(evidence, budget=np.inf)):
            return "budget"
        elif evidence.unavailable.any() and self._would_ask(
            replace(evidence, budget=np.inf, unavailable=self.problem.no_features())
        ):
            return "unavailable"
        done = evidence.known | evidence.unavailable
        return "nothing_left" if done.all() else "not_worth_measuring"

    def _would_ask(self, evidence: Evidence) -> bool:
        return self.planner.plan(self.steering.with_costs(evidence.costs), evidence)[0] != NOTHING
