"""One small classifier for each pair of classes. Only matches that could matter are played."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Arrays, Stored
from asknext.methods.method import Method
from asknext.methods.options import option
from asknext.methods.rules.building import Design, Material, too_many_classes
from asknext.methods.rules.committee import Committee, CommitteeOptions, design_committee
from asknext.methods.rules.panels import Question

_MOST_CLASSES = 60


@dataclass(frozen=True)
class PairwiseOptions(CommitteeOptions):
    vote: str = option(
        "unanimous",
        "`unanimous` accepts a class that wins all its matches, and `majority` the one class "
        "that wins the most.",
        choices=("unanimous", "majority"),
    )


def _pairs(problem: Problem) -> list[tuple[int, int]]:
    return list(combinations(range(len(problem.classes)), 2))


def _questions(problem: Problem) -> list[Question]:
    pairs = (np.array(pair) for pair in _pairs(problem))
    return [Question(pair, np.arange(2), problem.loss[pair[:, None], pair]) for pair in pairs]


class Pairwise(Committee):
    def __init__(self, problem: Problem, stored: Stored) -> None:
        stored.require("panels", len(problem.classes) <= _MOST_CLASSES)
        super().__init__(problem, stored, _questions(problem))
        self._member = {pair: member for member, pair in enumerate(_pairs(problem))}
        self._likeliest_first = np.argsort(-self.model.priors, kind="stable").tolist()
        self._by_majority = bool(stored.places("by_majority", below=2))

    def decide(self, case: Case) -> Verdict:
        """Those with the fewest defeats play on, until they have met everyone."""
        defeats = dict.fromkeys(self._likeliest_first, 0)
        to_meet = {label: [other for other in defeats if other != label] for label in defeats}
        while (fewest := min(defeats.values())) == 0 or self._by_majority:
            leaders = [label for label, count in defeats.items() if count == fewest]
            player = next((label for label in leaders if to_meet[label]), None)
            if player is None:
                return Verdict(leaders[0]) if len(leaders) == 1 else self.rejection(case)
            rival = min(to_meet[player], key=defeats.__getitem__)
            to_meet[player].remove(rival)
            to_meet[rival].remove(player)
            first, second = sorted([player, rival])
            defeats[second if self.says_first(case, self._member[first, second]) else first] += 1
        return self.rejection(case)


def _design(material: Material, options: PairwiseOptions) -> Arrays:
    arrays = design_committee(material, options, _questions(material.problem))
    return arrays | {"by_majority": np.array(int(options.vote == "majority"))}


_DESIGN = Design(_design, Pairwise)
PAIRWISE = Method(
    "pairwise",
    "A small classifier for each pair of classes, each with its own features, and a vote.",
    PairwiseOptions,
    _DESIGN.from_definition,
    _DESIGN.from_dataset,
    lambda problem, _: too_many_classes(problem, "pairwise", _MOST_CLASSES),
    Pairwise,
)
