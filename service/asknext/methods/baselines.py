"""What measuring nothing, and measuring everything, would cost."""

import math
from functools import reduce

import numpy as np

from asknext.core.definition import Definition
from asknext.core.mixture import Tabulated, unmixed
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.jit import Flags, Floats
from asknext.methods.datasets.binning import bin_rows
from asknext.methods.datasets.forest import Forest

_EXACT_CELLS = 2_500_000
_SIMULATED_CELLS = 5_000_000
_FOREST_CELLS, _FOREST_ROWS, _FOREST_TREES = 40_000, 2_000, 20


def no_features(problem: Problem, priors: Floats) -> float:
    return float(problem.decide_each(priors[None])[1][0])


def _with_outcome_costs(problem: Problem) -> list[int]:
    return [int(feature) for feature in np.flatnonzero(np.diff(problem.tariff.first_surcharge))]


def all_features_of_definition(
    problem: Problem, definition: Definition, rng: np.random.Generator
) -> float:
    """Exact if the joint distribution is small enough to write out, and otherwise simulated."""
    problem, definition = unmixed(problem, definition)
    classes, unknown = len(problem.classes), definition.nothing_known()
    bill = float(problem.bills(problem.declared_order).sum())
    for feature in _with_outcome_costs(problem):
        chances = definition.blocks[definition.block_of[feature]].joint([feature], {}, unknown)
        outcomes = np.arange(chances.shape[1])
        bill += (
            definition.priors
            @ chances
            @ problem.surcharges(np.full_like(outcomes, feature), outcomes)
        )

    numbers = np.flatnonzero(problem.numeric).tolist()
    room = _EXACT_CELLS // classes // math.prod(len(f.outcomes) or 1 for f in problem.features)
    intervals = min(int(room ** (1 / max(len(numbers), 1))), 128)
    fine = intervals >= (64 if numbers else 1) or isinstance(definition, Tabulated)
    cuts = {f: definition.cuts(f, intervals, problem.emphasis) for f in numbers if fine}
    fits = math.prod(len(own) + 1 for own in cuts.values()) <= room
    if fine and fits and not definition.has_correlations:
        tables = (
            b.joint(b.features, cuts, unknown).reshape(classes, -1).T for b in definition.blocks
        )
        masses = reduce(
            lambda left, right: (left[:, None] * right).reshape(-1, classes),
            tables,
            definition.priors[None],
        )
    else:
        count = min(max(_SIMULATED_CELLS // (classes * len(unknown)), 100), 50_000)
        cases = definition.sample(count, problem.emphasis, rng)
        masses = (
            definition.posteriors(cases.values) * (cases.weights / cases.weights.sum())[:, None]
        )
    return float(bill + problem.decide_each(masses)[1].sum())


def all_features_of_rows(
    problem: Problem, rows: Rows, rng: np.random.Generator, stop: Flags
) -> float:
    """The loss is that of a small random forest, on rows that its trees never saw."""
    bill = float(problem.bills(problem.declared_order).sum())
    for feature in _with_outcome_costs(problem):
        extras = problem.surcharges(np.full(len(rows), feature), rows.values[:, feature])
        bill += float(np.average(extras, weights=rows.weights))
    features = len(problem.features)
    rows = rows.at_most(min(max(_FOREST_CELLS // features, 200), _FOREST_ROWS), rng)
    level, factors = rows.levelled(len(problem.classes))
    sample, tried = bin_rows(problem, level, 16), math.isqrt(features) + 1
    forest = Forest.fit(problem, level, sample, _FOREST_TREES, tried, rng, stop)
    decisions, _ = problem.decide_each(forest.out_of_bag * factors)
    return bill + float(np.average(problem.loss[rows.labels, decisions], weights=rows.weights))
