"""Plan and explain a step of a version whose policy is a tally."""

from dataclasses import replace

import numpy as np

from asknext.core.policy import Evidence, Policy, Step
from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels.jit import Floats
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import thinned, values_of
from asknext.methods.datasets.planner import SamplePlanner, recall_of
from asknext.methods.explanation import CANDIDATES, Explanation, log_odds
from asknext.methods.tally.rule import Tally

_RECALL_ROWS = 300


class TallyPlanner(SamplePlanner):
    def __init__(self, problem: Problem, tree: Tree, sample: Sample, rule: Tally) -> None:
        super().__init__(problem, tree, sample)
        self._rule = rule

    def plan(self, evidence: Evidence) -> tuple[int, Floats]:
        count = self._rule.count(self._problem, evidence)
        return count.next_feature(), count.probabilities

    def recall(self, evidence: Evidence) -> Floats:
        some = thinned(self.sample, _RECALL_ROWS, np.random.default_rng(0))
        _, decisions = self._rule.interviews(self._problem, evidence, values_of(some))
        return recall_of(some.mass, decisions)

    def explain(self, policy: Policy, evidence: Evidence, step: Step) -> Explanation:
        """An answer weighs what it adds to those before it, since they may be correlated."""
        start = replace(evidence, values=self._rule.blank.values)
        count, leading = self._rule.count(self._problem, start), int(step.probabilities.argmax())
        weights = {}
        for feature in policy.used(evidence, step):
            before = log_odds(count.logs, leading)
            count.learn(feature, evidence.values[feature])
            weights[feature] = log_odds(count.logs, leading) - before
        # On the stored policy, an answer may be known that has not been used.
        unknown = [f for f in count.by_promise() if not evidence.known[f]]
        features = unknown[:CANDIDATES] + [step.feature] * (step.feature >= 0)
        return Explanation(None, {f: count.cost_of_asking(f) for f in features}, weights)
