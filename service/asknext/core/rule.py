"""A policy that works its step out when asked, such as a search or a committee.

A rule is written as if it could read any feature. It is run afresh for every step, and the first
value that it lacks is the next question.
"""

from typing import NamedTuple, Protocol

import numpy as np

from asknext.core.problem import Problem
from asknext.core.stored import Stored
from asknext.kernels.jit import Floats
from asknext.kernels.walk import DECIDE, REJECT


class _NotKnownYet(Exception):
    def __init__(self, feature: int) -> None:
        self.feature = feature


class Case:
    def __init__(self, problem: Problem, values: Floats) -> None:
        self._problem, self._values = problem, values
        self.known = problem.no_features()  # as far as the rule is concerned
        self.way: list[int] = []

    def read(self, feature: int) -> float:
        """Its prerequisites are read first."""
        if not self.known[feature]:
            for needed in self._problem.prerequisites(feature):
                self.read(needed)
            if np.isnan(self._values[feature]):
                raise _NotKnownYet(feature)
            self.known[feature] = True
            self.way.append(feature)
        return float(self._values[feature])


class Verdict(NamedTuple):
    decision: int | None  # None: the decision of least risk
    rejected: bool = False


class Rule(Protocol):
    problem: Problem  # with the losses that it was designed for
    stored: Stored  # all else that it is made from

    def decide(self, case: Case) -> Verdict: ...

    def probabilities(self, values: Floats) -> Floats:
        """Of the classes, by the rule's own model."""


class Run(NamedTuple):
    way: list[int]  # the features read, in order
    feature: int  # the next one, or DECIDE or REJECT
    decision: int | None


def run(rule: Rule, problem: Problem, values: Floats) -> Run:
    case = Case(problem, values)
    try:
        verdict = rule.decide(case)
    except _NotKnownYet as lacking:
        return Run(case.way, lacking.feature, None)
    return Run(case.way, REJECT if verdict.rejected else DECIDE, verdict.decision)
