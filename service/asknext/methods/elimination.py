"""For hundreds of classes: drop most of them in stages, then separate the few that are left.

Each stage asks the feature that tells most about the classes left for its price, and drops the
least likely classes for good. The finalists get a search several questions deep.
"""

from dataclasses import dataclass

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Arrays, Stored
from asknext.kernels.jit import Floats, Ints
from asknext.methods.method import Method
from asknext.methods.options import option
from asknext.methods.rules.building import Design, Material, ModelledRule, RuleOptions
from asknext.methods.rules.choosing import Offers, offers
from asknext.methods.rules.likelihoods import normalised

_FORESEEN_STATES, _FORESEEN_FEATURES = 256, 8
_MOST_FINALISTS = 100


@dataclass(frozen=True)
class EliminationOptions(RuleOptions):
    risk: float = option(
        0.001,
        "The share of the probability, weighted by loss, that one stage may drop.",
        least=0,
        most=0.5,
    )
    finalists: int = option(8, "How many classes the stages leave.", least=2, most=_MOST_FINALISTS)


class Elimination(ModelledRule):
    def __init__(self, problem: Problem, stored: Stored) -> None:
        super().__init__(problem, stored)
        self._risk = float(stored.amounts("risk", most=0.5))
        self._finalists = max(int(stored.places("finalists", below=_MOST_FINALISTS + 1)), 1)

    def decide(self, case: Case) -> Verdict:
        problem, left = self.problem, np.arange(len(self.problem.classes))
        while True:
            logs = self.model.log_masses({f: self.model.digit(case, f) for f in case.way})
            left = self._survivors(left, normalised(logs[left]))
            belief = np.zeros(len(logs))
            belief[left] = normalised(logs[left])
            [decision], [risk] = problem.decide_each(belief[None])
            offered = offers(problem, self.model, case, left, belief[left])
            ranked = offered.ranked()
            ranked = ranked[offered.prices[ranked] < risk]
            if not len(ranked):
                return Verdict(int(decision))
            # A stage goes on if all doubt could be bought off at this rate. That needs no search.
            cheap = offered.prices[ranked[0]] < risk * offered.information[ranked[0]]
            if not (cheap and len(left) > self._finalists) and (
                self._least_cost(offered, ranked, left, belief) >= risk * (1 - 1e-9)
            ):
                return Verdict(int(decision))
            case.read(int(ranked[0]))

    def _survivors(self, left: Ints, belief: Floats) -> Ints:
        if len(left) <= self._finalists:
            return left
        stakes = belief * self.problem.emphasis[left]
        order = np.argsort(stakes, kind="stable")
        negligible = np.searchsorted(stakes[order].cumsum(), self._risk * stakes.sum())
        return np.sort(left[order[min(negligible, len(left) - self._finalists) :]])

    def _least_cost(self, offered: Offers, ranked: Ints, left: Ints, belief: Floats) -> float:
        """Of asking the best few features in turn, and stopping at the best time after one."""
        problem, model = self.problem, self.model
        masses, asked = [belief[left][None]], list[int]()
        for feature in ranked[:_FORESEEN_FEATURES].tolist():
            if asked and len(masses[-1]) * model.widths[feature] > _FORESEEN_STATES:
                break
            chances = offered.chances[:, model.first_bin[feature] : model.first_bin[feature + 1]]
            masses.append((masses[-1][:, None] * chances.T).reshape(-1, len(left)))
            asked.append(feature)
        likeliest = left[np.argsort(-belief[left], kind="stable")[:_MOST_FINALISTS]]
        decisions = np.append(likeliest, np.arange(len(belief), len(problem.decisions)))
        losses = problem.loss[left[:, None], decisions]
        onward = np.full(len(masses[-1]), np.inf)
        for feature, before, after in reversed([*zip(asked, masses, masses[1:], strict=False)]):
            least = np.minimum((after @ losses).min(axis=1), onward).reshape(len(before), -1)
            onward = offered.prices[feature] * before.sum(axis=1) + least.sum(axis=1)
        return float(onward[0])


def _design(_: Material, options: EliminationOptions) -> Arrays:
    return {"risk": np.array(float(options.risk)), "finalists": np.array(options.finalists)}


_DESIGN = Design(_design, Elimination)
ELIMINATION = Method(
    "elimination",
    "For hundreds of classes: stages drop most of them, and a deeper search separates the rest.",
    EliminationOptions,
    _DESIGN.from_definition,
    _DESIGN.from_dataset,
    rule=Elimination,
)
