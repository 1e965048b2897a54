"""From what is known of a case to its next step."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from cachetools import LRUCache, cached

from asknext.core.problem import Problem
from asknext.core.rule import Rule, Run, run
from asknext.core.tree import Tree
from asknext.kernels import costs, walk
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Flags, Floats

RULED_OUT = 1e-9
_LEAF_REASONS = {walk.UNSEEN: "unseen_branch", walk.REJECT: "rejected"}


class Terms(NamedTuple):
    """Evidence without its values, in a form that a cache can key on."""

    known: bytes
    unavailable: bytes
    costs: tuple[tuple[int, float], ...]
    priors: tuple[float, ...] | None
    budget: float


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

    @property
    def terms(self) -> Terms:
        return Terms(
            self.known.tobytes(),
            self.unavailable.tobytes(),
            tuple(sorted(self.costs.items())),
            None if self.priors is None else tuple(self.priors),
            self.budget,
        )

    @property
    def overrides(self) -> bool:
        return bool(self.costs) or self.priors is not None or self.budget < np.inf


class Planner(Protocol):
    """Works out a step at request time, from what a version keeps of its population."""

    def plan(self, evidence: Evidence) -> tuple[int, Floats]:
        """The feature to ask, or NOTHING, and the class probabilities."""

    def probabilities(self, evidence: Evidence, learnt: Floats | None) -> Floats:
        """Of a case on the stored policy. A dataset's policy has `learnt` them, for its priors."""

    def numbers_exclude(self, evidence: Evidence, label: int) -> bool:
        """A leaf decides for a whole interval. Whether a number far out in it excludes a class."""

    def recall(self, evidence: Evidence) -> Floats:
        """The share of each class that planning from here to the end would decide rightly."""


class Step(NamedTuple):
    feature: int  # NOTHING once decided
    price: float
    decision: int  # while asking, the best one if the case had to stop
    probabilities: Floats
    node: int | None = None  # where the case stands in the tree; None if it was planned afresh
    intent: int = walk.PLAN  # what the stored policy does there: a feature, or a kind of leaf
    read: Sequence[int] | None = None  # past the tree: the features that the rule has read


@dataclass(frozen=True, eq=False)
class Policy:
    problem: Problem
    steering: Problem  # what it chooses by: the problem, with any losses raised to meet floors
    tree: Tree
    planner: Planner
    rule: Rule | None = None  # the tree is as much of it as fits, and hands the rest back to it

    @cached_property
    def paths(self) -> walk.Paths:
        return self.tree.paths(self.problem)

    def step(self, evidence: Evidence, strict: bool = False, ran: Run | None = None) -> Step:
        """The next step. With `strict`, the stored policy is followed whatever else is known.

        `ran` spares running the rule, where that has been done on these values.
        """
        problem = self.steering.with_costs(evidence.costs)
        node = walk.descend(self.tree.nodes, 0, evidence.values)
        intent, read = int(self.tree.nodes.feature[node]), None
        decision: int | None = int(self.tree.decision[node])
        if intent == walk.PLAN and self.rule:
            read, intent, decision = ran or run(self.rule, self.problem, evidence.values)
        if intent == walk.PLAN or not (strict or self._follows(evidence, node, intent, read)):
            feature, probabilities = self.planner.plan(evidence)
            price = 0.0 if feature == NOTHING else problem.price(evidence.known, feature)
            return Step(feature, price, problem.decide(probabilities), probabilities)
        probabilities = self._probabilities(evidence, node, read)
        if (
            intent >= 0
            or decision is None
            or (not strict and self._ruled_out(evidence, decision, probabilities))
        ):
            decision = problem.decide(probabilities)
        if intent < 0 or (strict and not self._may_ask(problem, evidence, intent)):
            return Step(NOTHING, 0.0, decision, probabilities, node, intent, read)
        price = problem.price(evidence.known, intent)
        return Step(intent, price, decision, probabilities, node, intent, read)

    def _follows(self, evidence: Evidence, node: int, intent: int, read: list[int] | None) -> bool:
        asked = self.paths.asked[node] if read is None else len(read)
        if evidence.overrides or np.count_nonzero(evidence.known) > asked:
            return False
        if intent < 0 or not np.count_nonzero(evidence.unavailable):
            return True
        nodes, barred = self.tree.nodes, evidence.unavailable
        return read is None and not walk.asks_any(nodes, self.paths.edge, node, barred)

    def _probabilities(self, evidence: Evidence, node: int, read: list[int] | None) -> Floats:
        learnt = None if self.tree.probabilities is None else self.tree.probabilities[node]
        if self.rule and read is not None and learnt is not None:
            values = np.full(len(evidence.values), np.nan)
            values[read] = evidence.values[read]
            learnt = self.rule.probabilities(values)
        return self.planner.probabilities(evidence, learnt)

    def _ruled_out(self, evidence: Evidence, decision: int, probabilities: Floats) -> bool:
        excluded = decision < len(probabilities) and probabilities[decision] < RULED_OUT
        return bool(excluded) and self.planner.numbers_exclude(evidence, decision)

    @staticmethod
    def _may_ask(problem: Problem, evidence: Evidence, feature: int) -> bool:
        return not evidence.unavailable[feature] and costs.fits_budget(
            problem.tariff, evidence.known, feature, evidence.budget
        )

    def interview(self, values: Floats, given: Flags) -> tuple[float, int]:
        """The prices that a case pays and its decision, if it volunteers some of its values."""
        asked, bill = given.copy(), 0.0
        while True:
            step = self.step(Evidence(np.where(asked, values, np.nan), asked & np.isnan(values)))
            if step.feature == NOTHING:
                return bill, step.decision
            asked[step.feature], bill = True, bill + step.price

    def asked_on_way(self, node: int) -> tuple[int, ...]:
        """The features that the tree asks before a node, in order."""
        features = []
        while (node := self.paths.parent[node]) >= 0:
            if self.paths.first_time[node]:
                features.append(int(self.tree.nodes.feature[node]))
        return tuple(reversed(features))

    def used(self, evidence: Evidence, step: Step) -> Sequence[int]:
        """The known features that a step rests on."""
        if step.node is None:
            return np.flatnonzero(evidence.known).tolist()
        return self.asked_on_way(step.node) if step.read is None else step.read

    def reason(self, evidence: Evidence, step: Step) -> str:
        """Why a step that decides does not ask instead."""
        if step.node is not None:
            if step.intent >= 0:
                return "unavailable" if evidence.unavailable[step.intent] else "budget"
            if step.intent in _LEAF_REASONS:
                return _LEAF_REASONS[step.intent]
        elif evidence.budget < np.inf and self._would_ask(replace(evidence, budget=np.inf)):
            return "budget"
        elif evidence.unavailable.any() and self._would_ask(
            replace(evidence, budget=np.inf, unavailable=self.problem.no_features())
        ):
            return "unavailable"
        done = evidence.known | evidence.unavailable
        return "nothing_left" if done.all() else "not_worth_measuring"

    @cached_property
    def planned_recall(self) -> Callable[[Evidence], Floats]:
        """The planner's `recall` for new cases, on the terms of evidence that holds no values."""
        by_terms = cached(LRUCache(64), lambda evidence: evidence.terms, threading.Lock())
        return by_terms(self.planner.recall)

    def _would_ask(self, evidence: Evidence) -> bool:
        return self.planner.plan(evidence)[0] != NOTHING
