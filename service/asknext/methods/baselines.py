"""What measuring nothing, and measuring everything, would cost."""

import math
from functools import reduce

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import Tabulated, unmixed
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.stored import Stored
from asknext.kernels.jit import Floats, FloatTable
from asknext.methods.datasets.binning import bin_rows
from asknext.methods.datasets.forest import Forest
from asknext.methods.rules.likelihoods import Likelihoods, of_rows

_EXACT_CELLS = 2_500_000
_SIMULATED_CELLS = 5_000_000
_FOREST_CELLS, _FOREST_ROWS, _FOREST_TREES = 40_000, 2_000, 20
_FOREST_WORK = 3_000_000  # cells times classes
_ROWS_A_CLASS, _JUDGED_ROWS, _INTERVALS = 20, 200, 8


def no_features(problem: Problem, priors: Floats) -> float:
    return float(problem.decide_each(priors[None])[1][0])


def _with_outcome_costs(problem: Problem) -> list[int]:
    return [int(feature) for feature in np.flatnonzero(np.diff(problem.tariff.first_surcharge))]


def all_features_of_definition(
    problem: Problem, definition: Definition, rng: np.random.Generator
) -> tuple[float, float]:
    """The bill and the loss: exact if the joint distribution can be written out, or simulated."""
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
    return float(bill), float(problem.decide_each(masses)[1].sum())


def all_features_of_rows(
    problem: Problem, rows: Rows, rng: np.random.Generator
) -> tuple[float, float]:
    """The bill, and the loss of a quick model on rows that it never saw. Counts bound the work."""
    bill = float(problem.bills(problem.declared_order).sum())
    for feature in _with_outcome_costs(problem):
        extras = problem.surcharges(np.full(len(rows), feature), rows.values[:, feature])
        bill += float(np.average(extras, weights=rows.weights))
    few = rows.at_most(min(max(_FOREST_CELLS // len(problem.features), 200), _FOREST_ROWS), rng)
    if len(rows) < 2 * _JUDGED_ROWS or few.values.size * len(problem.classes) <= _FOREST_WORK:
        judged, masses = few, _by_forest(problem, few, rng)
    else:
        rows = rows.at_most(_ROWS_A_CLASS * len(problem.classes) + _FOREST_ROWS, rng)
        unseen = rng.permutation(len(rows)) < max(_JUDGED_ROWS, len(rows) // 20)
        judged, masses = rows[unseen], _by_likelihoods(problem, rows[~unseen], rows[unseen])
    losses = problem.loss[judged.labels, problem.decide_each(masses)[0]]
    return bill, float(np.average(losses, weights=judged.weights))


def _by_forest(problem: Problem, rows: Rows, rng: np.random.Generator) -> FloatTable:
    level, factors = rows.levelled(len(problem.classes))
    sample, tried = bin_rows(problem, level, 16), math.isqrt(len(problem.features)) + 1
    forest = Forest.fit(problem, level, sample, _FOREST_TREES, tried, rng, Effort().stop)
    return forest.out_of_bag * factors


def _by_likelihoods(problem: Problem, training: Rows, judged: Rows) -> FloatTable:
    """Among very many classes a forest is slow, and a small one tells little."""
    cuts = {}
    for feature in np.flatnonzero(problem.numeric).tolist():
        ordered = np.sort(training.values[:, feature])
        measured = ordered[~np.isnan(ordered)]
        cuts[feature] = np.unique(measured[:: 1 + len(measured) // _INTERVALS][1:])
    model = Likelihoods(problem, Stored(of_rows(problem, training, cuts)))
    return np.array([model.probabilities(values) for values in judged.values])
