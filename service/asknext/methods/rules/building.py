"""From a way to design a rule, to a method for definitions and datasets alike."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.rule import Case, Rule, Verdict, run
from asknext.core.stored import Arrays, Stored
from asknext.core.tree import Sapling, Tree
from asknext.errors import Fault
from asknext.kernels.jit import Floats, IntTable
from asknext.kernels.walk import DECIDE, PLAN
from asknext.methods.datasets.binning import choose_cuts, make_sample
from asknext.methods.definitions.grid import Grids
from asknext.methods.method import Fit
from asknext.methods.options import Options, option
from asknext.methods.rules import likelihoods
from asknext.methods.rules.likelihoods import IMPOSSIBLE, Likelihoods
from asknext.methods.rules.planner import planning_mark

_CASES_A_CLASS, _FEWEST_CASES, _MOST_CASES, _MOST_CASE_CELLS = 300, 6_000, 30_000, 5_000_000
_PLANNING_INTERVALS = 33


@dataclass(frozen=True)
class RuleOptions(Options):
    intervals: int = option(12, "The most intervals that a number is cut into.", least=2, most=256)
    most_nodes: int = option(
        2_000,
        "How far the rule is unrolled into a tree. The rest is worked out at request time.",
        least=1,
        most=200_000,
    )


OwnOptions = TypeVar("OwnOptions", bound=RuleOptions)


class ModelledRule:
    """A rule that reasons with `Likelihoods`."""

    def __init__(self, problem: Problem, stored: Stored) -> None:
        self.problem, self.stored, self.model = problem, stored, Likelihoods(problem, stored)

    def decide(self, case: Case) -> Verdict:
        raise NotImplementedError

    def probabilities(self, values: Floats) -> Floats:
        return self.model.probabilities(values)


@dataclass(frozen=True)
class Material:
    """What a rule is designed from."""

    problem: Problem
    model: Likelihoods
    cases: Rows  # the training rows, or cases drawn from a definition
    effort: Effort
    rng: np.random.Generator

    @cached_property
    def digits(self) -> IntTable:
        return self.model.digits(self.cases.values)


@dataclass(frozen=True)
class Design(Generic[OwnOptions]):
    arrays: Callable[[Material, OwnOptions], Arrays]  # that the rule needs besides the model's
    rule: type[ModelledRule]

    def from_definition(
        self, problem: Problem, definition: Definition, options: OwnOptions, effort: Effort
    ) -> Fit:
        grid = Grids(problem, definition).for_rule(options.intervals)
        rarity = (definition.priors > 0) / np.maximum(definition.priors, IMPOSSIBLE)
        cases = definition.sample(_case_count(problem), rarity, options.rng("cases"))
        model = likelihoods.of_grid(problem, definition.priors, grid)
        rule, tree = self._unrolled(problem, model, cases, options, effort)
        tree = Tree(tree.nodes, tree.decision).merged(problem)
        return Fit(tree, notes=grid.notes, rule=rule if tree.hands_over else None)

    def from_dataset(
        self, problem: Problem, rows: Rows, options: OwnOptions, effort: Effort
    ) -> Fit:
        cases = rows.at_most(_MOST_CASES, options.rng("cases"))
        cuts, _ = choose_cuts(problem, cases, options.intervals)
        model = likelihoods.of_rows(problem, rows, cuts)
        model |= planning_mark(problem, cases, cuts, options.rng("planning"))
        rule, tree = self._unrolled(problem, model, cases, options, effort)
        finer, _ = choose_cuts(problem, cases, _PLANNING_INTERVALS)
        cuts = {feature: np.union1d(own, finer[feature]) for feature, own in cuts.items()}
        sample = make_sample(problem, cuts, cases.values, cases.masses(len(problem.classes)))
        return Fit(tree, sample=sample, rule=rule if tree.hands_over else None)

    def _unrolled(
        self, problem: Problem, model: Arrays, cases: Rows, options: OwnOptions, effort: Effort
    ) -> tuple[Rule, Tree]:
        with effort.share(0.7) as designing:
            tables, rng = Likelihoods(problem, Stored(model)), options.rng("design")
            own = self.arrays(Material(problem, tables, cases, designing, rng), options)
        rule = self.rule(problem, Stored(model | own))
        with effort.share(0.6) as unrolling:
            return rule, unroll(rule, options.most_nodes, unrolling)


def _case_count(problem: Problem) -> int:
    count = min(max(_CASES_A_CLASS * len(problem.classes), _FEWEST_CASES), _MOST_CASES)
    return min(count, _MOST_CASE_CELLS // len(problem.features))


def unroll(rule: ModelledRule, most_nodes: int, effort: Effort) -> Tree:
    """The likeliest states first. One that there is no room or time for hands over to the rule."""
    problem, model, beliefs = rule.problem, rule.model, [rule.model.priors]
    sapling = Sapling(problem.decide(model.priors))
    sapling.settle(0, PLAN, problem.decide(model.priors))
    waiting: list[tuple[float, int, dict[int, int]]] = [(0.0, 0, {})]
    while waiting and not effort.spent:
        _, node, digits = heapq.heappop(waiting)
        values = np.full(len(problem.features), np.nan)
        values[list(digits)] = [model.uppers[feature][digit] for feature, digit in digits.items()]
        _, feature, decision = run(rule, problem, values)
        if decision is not None:
            sapling.settle(node, feature, decision)
            continue
        if len(sapling) + model.widths[feature] > most_nodes:
            break
        children = []
        for digit in range(model.widths[feature]):
            logs = model.log_masses(more := digits | {feature: digit})
            values[feature] = model.uppers[feature][digit]
            beliefs.append(rule.probabilities(values))
            children.append(sapling.add_leaf(decision := problem.decide(beliefs[-1]), PLAN))
            if logs.max() > np.log(IMPOSSIBLE):
                heapq.heappush(waiting, (-np.logaddexp.reduce(logs), children[-1], more))
            else:
                sapling.settle(children[-1], DECIDE, decision)
        sapling.split(node, feature, model.uppers[feature], children)
    return sapling.tree(np.array(beliefs))


def too_many_classes(problem: Problem, name: str, most: int) -> Iterator[Fault]:
    if len(problem.classes) > most:
        yield Fault(
            ("name",),
            f"{name!r} takes at most {most} classes, and this problem has "
            f"{len(problem.classes):,}. Use 'elimination' or 'auto'.",
        )
