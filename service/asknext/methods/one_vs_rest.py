"""One small classifier for each class, which accepts a case or declines it."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Arrays, Stored
from asknext.methods.method import Method
from asknext.methods.options import option
from asknext.methods.rules.building import Design, Material, too_many_classes
from asknext.methods.rules.committee import Committee, CommitteeOptions, design_committee
from asknext.methods.rules.panels import Question, shared_panel

_MOST_CLASSES = 200


@dataclass(frozen=True)
class OneVsRestOptions(CommitteeOptions):
    vote: str = option(
        "unique",
        "`unique` accepts a class if no other accepts, and `first` the first that accepts.",
        choices=("unique", "first"),
    )
    order: list[str] | None = option(
        None, "The classes to try first. The others follow as declared.", names="class"
    )


def _questions(problem: Problem) -> list[Question]:
    """Accepting loses what naming the class does. Declining it wrongly loses its mean regret."""
    classes = np.arange(len(problem.classes))
    excess = problem.loss - problem.loss.min(axis=1, keepdims=True)
    questions = []
    for label in classes:
        own = classes == label
        losses = np.column_stack([excess[:, label], own * problem.regrets])
        questions.append(Question(classes, np.where(own, 0, 1), losses))
    return questions


class OneVsRest(Committee):
    def __init__(self, problem: Problem, stored: Stored) -> None:
        classes = len(problem.classes)
        stored.require("panels", classes <= _MOST_CLASSES)
        super().__init__(problem, stored, _questions(problem))
        self._order = stored.places("order", classes, below=classes).tolist()
        self._takes_first = bool(stored.places("takes_first", below=2))

    def decide(self, case: Case) -> Verdict:
        accepting = (label for label in self._order if self.says_first(case, label))
        accepted = list(islice(accepting, 1 if self._takes_first else 2))
        return Verdict(accepted[0]) if len(accepted) == 1 else self.rejection(case)


def _design(material: Material, options: OneVsRestOptions) -> Arrays:
    problem, classes = material.problem, material.problem.classes
    # One class among many is seldom worth a test by itself, but all members share its price.
    shared = shared_panel(material)
    order = [classes.index(name) for name in dict.fromkeys([*(options.order or ()), *classes])]
    return design_committee(material, options, _questions(problem), shared) | {
        "order": np.array(order),
        "takes_first": np.array(int(options.vote == "first")),
    }


_DESIGN = Design(_design, OneVsRest)
ONE_VS_REST = Method(
    "one_vs_rest",
    "A small classifier for each class, each with its own features, and a vote.",
    OneVsRestOptions,
    _DESIGN.from_definition,
    _DESIGN.from_dataset,
    lambda problem, _: too_many_classes(problem, "one_vs_rest", _MOST_CLASSES),
    OneVsRest,
)
