"""What the two votes of Ichino share: small classifiers, and what happens when they disagree."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Arrays, Stored, as_arrays
from asknext.methods.options import option
from asknext.methods.rules.building import Material, ModelledRule, RuleOptions
from asknext.methods.rules.likelihoods import Belief
from asknext.methods.rules.panels import Question, choose_panel, shared_panel


@dataclass(frozen=True)
class CommitteeOptions(RuleOptions):
    reject_as: str | None = option(
        None,
        "The extra decision for a case that the vote rejects. Null: the class of least risk.",
        names="extra_decision",
    )


def design_committee(
    material: Material,
    options: CommitteeOptions,
    questions: list[Question],
    paid: list[int] | None = None,
) -> Arrays:
    """Members that there is no time to choose for share one panel."""
    decisions = material.problem.decisions
    rejection = [] if options.reject_as is None else [decisions.index(options.reject_as)]
    in_time = takewhile(lambda _: not material.effort.spent, questions)
    panels = [choose_panel(material, question, paid=paid or ()) for question in in_time]
    if left := len(questions) - len(panels):
        panels += [shared_panel(material) if paid is None else paid] * left
    return as_arrays("panels", panels) | {"rejection": np.array(rejection, dtype=np.int64)}


class Committee(ModelledRule):
    def __init__(self, problem: Problem, stored: Stored, questions: list[Question]) -> None:
        super().__init__(problem, stored)
        self._questions = questions
        self._panels = stored.lists("panels", len(questions), below=len(problem.features))
        self._rejection = stored.places("rejection", None, below=len(problem.decisions))

    def says_first(self, case: Case, member: int) -> bool:
        """Whether a classifier, from its own features alone, takes the first of its two sides."""
        classes, _, losses = self._questions[member]
        digits = {feature: self.model.digit(case, feature) for feature in self._panels[member]}
        logs = self.model.log_masses(digits)[classes]
        first, second = np.exp(logs - logs.max()) @ losses
        return bool(first <= second * (1 + 1e-9))

    def rejection(self, case: Case) -> Verdict:
        if len(self._rejection):
            return Verdict(int(self._rejection[0]), rejected=True)
        belief = Belief(self.model, case).now()
        return Verdict(int((belief @ self.problem.loss[:, : len(belief)]).argmin()))
