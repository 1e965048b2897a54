"""Kulkarni and Kanal's searches S and B for the goal of least path price plus risk.

The risk of goal g is the mean of its losses under the weights P(x, k) / P(x, g). Each weight is
bounded over the answers not seen yet, and the mean over that box. With two classes those are the
least and the greatest risk over all completions. With more they may be wider, which never changes
the goal that is found.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Arrays, Stored
from asknext.kernels.jit import Floats, FloatTable
from asknext.methods.method import Method
from asknext.methods.options import option
from asknext.methods.rules.building import Design, Material, ModelledRule
from asknext.methods.rules.choosing import offers
from asknext.methods.rules.hierarchy import (
    Hierarchy,
    HierarchyOptions,
    design_hierarchy,
    hierarchy_misfits,
)
from asknext.methods.rules.likelihoods import Belief

_CACHED_CELLS = 500_000
_LOG_OF_VAST = 300


@dataclass(frozen=True)
class StateSpaceOptions(HierarchyOptions):
    algorithm: str = option(
        "S",
        "S: a goal's risk depends on the features on its path. B: on all features.",
        choices=("S", "B"),
    )


class StateSpace(ModelledRule):
    def __init__(self, problem: Problem, stored: Stored) -> None:
        super().__init__(problem, stored)
        self.hierarchy, classes = Hierarchy(problem, stored), len(problem.classes)
        self._is_b = bool(stored.places("is_b", below=2))
        self._counts = self.hierarchy.on_path | self._is_b  # [goal, feature]
        # Each goal's row lists the classes by rising loss.
        self._order = np.argsort(problem.loss.T[:classes], axis=1, kind="stable")
        self.losses = np.take_along_axis(problem.loss.T[:classes], self._order, axis=1)
        self.ratios = lru_cache(8 + _CACHED_CELLS // classes**2)(self._ratios)

    def decide(self, case: Case) -> Verdict:
        search = self.hierarchy.search_b if self._is_b else self.hierarchy.search_s
        return Verdict(search(case, _RiskBounds(self, case)))

    @cached_property
    def first_ratios(self) -> Floats:
        logs, widths = np.log(self.model.priors), self.model.widths
        blocks = enumerate(self.model.members)
        unseen = sum(self._ratios(block, tuple(widths[members])) for block, members in blocks)
        return np.asarray(logs[self._order] - logs[:, None] + unseen)

    def _ratios(self, block: int, digits: tuple[int, ...]) -> Floats:
        """[least or greatest, goal, class]: log P(block | class) - log P(block | goal)."""
        model, members = self.model, self.model.members[block]
        widths = model.widths[members]
        logs = model.logs[model.first_row[block] : model.first_row[block + 1]]
        logs = logs.reshape(*widths + 1, -1)
        extremes = np.empty((2, *self.losses.shape))
        for counts in {tuple(row) for row in self._counts[:, members].tolist()}:
            goals = (self._counts[:, members] == counts).all(axis=1)
            picks = [
                width if not counted else digit if digit < width else slice(width)
                for counted, digit, width in zip(counts, digits, widths, strict=True)
            ]
            completions = logs[*picks].reshape(-1, logs.shape[-1])
            ratios = completions[:, None] - completions[:, goals, None]
            extremes[:, goals] = ratios.min(axis=0), ratios.max(axis=0)
        return np.take_along_axis(extremes, self._order[None], axis=2)


class _RiskBounds:
    def __init__(self, rule: StateSpace, case: Case) -> None:
        self._rule, self._case, self._taken_in = rule, case, 0
        self._digits, self._ratios = rule.model.widths.tolist(), rule.first_ratios.copy()
        self._belief = Belief(rule.model, case)

    def lower(self) -> Floats:
        return np.asarray(self._risks(slice(None)).min(axis=1))

    def upper(self) -> Floats:
        return np.asarray(self._risks(slice(None, None, -1)).max(axis=1))

    def another_feature(self) -> int | None:
        rule, case, belief = self._rule, self._case, self._belief.now()
        ranked = offers(rule.problem, rule.model, case, np.arange(len(belief)), belief).ranked()
        return int(ranked[0]) if len(ranked) else None

    def _risks(self, order: slice) -> FloatTable:
        """Each goal's risk as one class after another goes from its least to its greatest weight.

        The least weights alone never give the extreme: raising the first class does no harm.
        """
        self._catch_up()
        logs = self._ratios[..., order] - self._ratios[0].max(axis=1, keepdims=True)
        least, greatest = np.exp(np.minimum(logs, _LOG_OF_VAST))
        losses, extra = self._rule.losses[:, order], np.maximum(greatest - least, 0)
        lost = (losses * least).sum(axis=1, keepdims=True) + (losses * extra).cumsum(axis=1)
        return np.asarray(lost / (least.sum(axis=1, keepdims=True) + extra.cumsum(axis=1)))

    def _catch_up(self) -> None:
        rule, model, digits = self._rule, self._rule.model, self._digits
        for feature in self._case.way[self._taken_in :]:
            block = int(model.block[feature])
            self._ratios -= rule.ratios(block, tuple(digits[f] for f in model.members[block]))
            digits[feature] = model.digit(self._case, feature)
            self._ratios += rule.ratios(block, tuple(digits[f] for f in model.members[block]))
        self._taken_in = len(self._case.way)


def _design(material: Material, options: StateSpaceOptions) -> Arrays:
    return design_hierarchy(material, options) | {"is_b": np.array(int(options.algorithm == "B"))}


_DESIGN = Design(_design, StateSpace)
STATE_SPACE = Method(
    "state_space",
    "Searches a hierarchy of classes, best first, for the class of least path price plus risk.",
    StateSpaceOptions,
    _DESIGN.from_definition,
    _DESIGN.from_dataset,
    partial(hierarchy_misfits, name="state_space"),
    StateSpace,
)
