"""For hundreds of classes: drop most of them in stages, then separate the few that are left.

Each stage asks the feature that tells most about the classes left for its price, and drops the
least likely classes for good. The finalists get a search several questions deep.
"""

import threading
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Arrays, Stored
from asknext.kernels.jit import Floats, Ints
from asknext.methods.method import Method
from asknext.methods.options import option
from asknext.methods.rules.building import Design, Material, ModelledRule, RuleOptions
from asknext.methods.rules.choosing import offers
from asknext.methods.rules.likelihoods import normalised

_FORESEEN_STATES, _FORESEEN_FEATURES = 256, 8
_MOST_FINALISTS = 100
_SURELY_PAYS = 4
_REMEMBERED = 1024

_Answers = tuple[tuple[int, int], ...]
_Labels = NDArray[np.int16]


@dataclass(frozen=True)
class EliminationOptions(RuleOptions):
    risk: float = option(
        0.0001,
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
        self._least_losses = problem.loss.min(axis=1)
        # Every step runs the rule from its start, and most cases begin alike.
        by_answers = cached(LRUCache(_REMEMBERED), lambda answers, *_: answers, threading.Lock())
        self._remembered = by_answers(self._stage)

    def decide(self, case: Case) -> Verdict:
        left = np.arange(len(self.problem.classes), dtype=np.int16)
        while True:
            answers = tuple((feature, self.model.digit(case, feature)) for feature in case.way)
            left, action = self._remembered(answers, case, left)
            if isinstance(action, Verdict):
                return action
            case.read(action)

    def _stage(self, answers: _Answers, case: Case, left: _Labels) -> tuple[_Labels, int | Verdict]:
        """The classes that are left after some answers, and the next feature or the verdict."""
        problem, logs = self.problem, self.model.log_masses(dict(answers))
        kept = self._survivors(left.astype(np.int64), normalised(logs[left]))
        belief = np.zeros(len(logs))
        belief[kept] = normalised(logs[kept])
        [decision], [risk] = problem.decide_each(belief[None])
        avoidable = risk - belief @ self._least_losses
        offered = offers(problem, self.model, case, kept, belief[kept])
        ranked = offered.ranked()
        ranked = ranked[offered.prices[ranked] < avoidable]
        # Among more features than a search can foresee, doubt that is cheap to buy off needs none.
        margin = 1 if len(kept) > self._finalists else _SURELY_PAYS
        surely = len(ranked) > _FORESEEN_FEATURES and (
            margin * offered.prices[ranked[0]] < avoidable * offered.information[ranked[0]]
        )
        pays = surely or self._least_cost(case, ranked, kept, belief) < risk * (1 - 1e-9)
        return kept.astype(np.int16), int(ranked[0]) if pays else Verdict(int(decision))

    def _survivors(self, left: Ints, belief: Floats) -> Ints:
        if len(left) <= self._finalists:
            return left
        stakes = belief * self.problem.emphasis[left]
        order = np.argsort(stakes, kind="stable")
        negligible = np.searchsorted(stakes[order].cumsum(), self._risk * stakes.sum())
        return np.sort(left[order[min(negligible, len(left) - self._finalists) :]])

    def _least_cost(self, case: Case, ranked: Ints, left: Ints, belief: Floats) -> float:
        """Of asking the best few features in turn, and stopping at the best time after one."""
        problem, model = self.problem, self.model
        likeliest = left[np.argsort(-belief[left], kind="stable")[:_MOST_FINALISTS]]
        decisions = np.append(likeliest, np.arange(len(belief), len(problem.decisions)))
        losses = problem.loss[left[:, None], decisions]
        order = problem.in_order(ranked[:_FORESEEN_FEATURES].tolist(), case.known)
        order = order[:_FORESEEN_FEATURES]
        rows, masses, stages = list(model.rows(case)[:, None]), belief[left], list[Floats]()
        # Each feature puts an axis for its outcomes in front of the others.
        for feature, price in zip(order, problem.bills(order, case.known), strict=True):
            block, outcomes = model.block[feature], np.arange(model.widths[feature])
            if stages and masses.size * len(outcomes) > _FORESEEN_STATES * len(left):
                break
            bills = price + problem.surcharges(np.full_like(outcomes, feature), outcomes)
            shape, before = (-1, *[1] * masses.ndim), rows[block]
            rows[block] = before + model.steps(feature, outcomes).reshape(shape)
            masses = masses * (model.table[rows[block], left] / model.table[before, left])
            paid = (masses * bills.reshape(shape)).sum(axis=-1)
            stages.append(np.array([(masses @ losses).min(axis=-1), paid]))
        onward = np.array(np.inf)
        for risks, paid in reversed(stages):
            onward = (paid + np.minimum(risks, onward)).sum(axis=0)
        return float(onward)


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
