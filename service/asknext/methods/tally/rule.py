"""The tally as a stored policy. It keeps no memory of its path, so it re-plans in the same way."""

import numpy as np

from asknext.core.policy import Evidence
from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Stored
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Floats, FloatTable, Ints
from asknext.methods.rules.building import ModelledRule
from asknext.methods.tally.count import Count, open_model


class Tally(ModelledRule):
    def __init__(self, problem: Problem, stored: Stored) -> None:
        super().__init__(problem, stored)
        self._arrays = open_model(self.model, stored)
        self.correlated = len(self._arrays.means) > 0
        self.blank = Evidence(np.full(len(problem.features), np.nan), problem.no_features())

    def count(self, problem: Problem, evidence: Evidence) -> Count:
        return Count(problem.with_costs(evidence.costs), self.model, self._arrays, evidence)

    def decide(self, case: Case) -> Verdict:
        count = self.count(self.problem, self.blank)
        while (feature := count.next_feature()) != NOTHING:
            count.learn(feature, case.read(feature))
        return Verdict(self.problem.decide(count.probabilities))

    def probabilities(self, values: Floats) -> Floats:
        return self.count(self.problem, Evidence(values, self.blank.unavailable)).probabilities

    def interviews(
        self, problem: Problem, start: Evidence, values: FloatTable
    ) -> tuple[Floats, Ints]:
        """The bill and the decision of each row."""
        bills, decisions = np.array([self.count(problem, start).finish(row) for row in values]).T
        return bills, decisions.astype(np.int64)
