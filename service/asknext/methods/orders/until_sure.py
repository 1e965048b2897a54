"""A fixed order with too many states to list: stop once the risk is under that stage's limit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Arrays, Stored
from asknext.methods.rules.building import Material, ModelledRule, RuleOptions
from asknext.methods.rules.likelihoods import Belief
from asknext.methods.rules.panels import Forward

_SIMULATED_CASES = 20_000


@dataclass(frozen=True)
class UntilSureOptions(RuleOptions):
    order: tuple[int, ...] = ()


class UntilSure(ModelledRule):
    def __init__(self, problem: Problem, stored: Stored) -> None:
        super().__init__(problem, stored)
        self._order = stored.places("order", None, below=len(problem.features)).tolist()
        self._limits = stored.amounts("limits", len(self._order)).tolist()

    def decide(self, case: Case) -> Verdict:
        belief = Belief(self.model, case)
        for feature, limit in zip([*self._order, -1], [*self._limits, np.inf], strict=True):
            [decision], [risk] = self.problem.decide_each(belief.now()[None])
            if risk <= limit:
                break
            case.read(feature)
        return Verdict(int(decision))


def design_limits(material: Material, options: UntilSureOptions) -> Arrays:
    """Backward induction on simulated cases. Without an order, the most telling feature is next."""
    problem, classes = material.problem, np.arange(len(material.problem.classes))
    forward = Forward(material, classes, _SIMULATED_CASES)
    risks, bills, order = [problem.decide_each(forward.beliefs)[1]], [], []
    for feature in options.order or _greedy_order(material):
        if risks[-1].max() <= problem.least_own_costs.min():
            break
        order.append(feature)
        bills.append(forward.learn(feature))
        risks.append(problem.decide_each(forward.beliefs)[1])
    costs, limits = risks.pop(), []
    for bill, risk in zip(bills[::-1], risks[::-1], strict=True):
        rising = np.argsort(risk, kind="stable")
        saved = np.cumsum(((bill + costs - risk) * forward.shares)[rising])
        # A limit cannot part cases of equal risk.
        saved[:-1][np.diff(risk[rising]) <= 1e-9 * risk.max()] = -np.inf
        limits.append(max(risk[rising[saved.argmax()]] * (1 + 1e-9) * (saved.max() > 0), bill))
        costs = np.where(risk <= limits[-1], risk, bill + costs)
    return {"order": np.array(order, dtype=np.int64), "limits": np.array(limits[::-1], np.float64)}


def _greedy_order(material: Material) -> Iterator[int]:
    problem, classes = material.problem, np.arange(len(material.problem.classes))
    forward = Forward(material, classes)
    while (wanted := forward.best_next(classes, float(problem.loss.max()))) is not None:
        for feature in problem.in_order([wanted], forward.known):
            forward.learn(feature)
            yield feature
