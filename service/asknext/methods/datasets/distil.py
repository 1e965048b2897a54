"""The default learner: a small tree, grown on the real rows and on a teacher's made-up ones.

Real tables are small, and a tree that fits them closely is dear on new cases. The made-up rows
smooth the evidence that each split is judged on.
"""

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.grow import Style
from asknext.kernels.jit import Floats
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import choose_cuts, make_sample
from asknext.methods.datasets.greedy import grow_tree, priced_style
from asknext.methods.datasets.teacher import Teacher
from asknext.methods.method import Fit
from asknext.methods.options import Options

INTERVALS = 33
_INVENTED_ROWS = 5_000
_TEACHER_WORTH = 2_000  # in real rows
_TAUGHT_UP_TO = 20_000  # rows; more need no teacher
_TAUGHT_CELLS = 2_000_000
_CUT_ROWS = 50_000
_MOST_MASS_CELLS = 50_000_000
_PRICE_POWERS = (0.4, 1.0, 0.15)
_ERRORS_PER_SPLIT = 0.3


def typical_error(problem: Problem, priors: Floats) -> float:
    """What a wrong class costs more than the best decision, on average."""
    classes = len(problem.classes)
    regret = problem.loss[:, :classes] - problem.loss.min(axis=1, keepdims=True)
    return float(priors @ regret.sum(axis=1)) / (classes - 1)


def styles(problem: Problem, sample: Sample) -> list[Style]:
    masses = sample.mass.sum(axis=0)
    penalty = _ERRORS_PER_SPLIT * typical_error(problem, masses / masses.sum())
    return [priced_style(problem, power, penalty, 0.0) for power in _PRICE_POWERS]


def _taught_sample(problem: Problem, rows: Rows, rng: np.random.Generator) -> Sample:
    cuts, _ = choose_cuts(problem, rows.at_most(_CUT_ROWS, rng), INTERVALS)
    values, masses = rows.values, rows.masses(len(problem.classes))
    if (
        len(rows) <= _TAUGHT_UP_TO
        and len(rows) * sum(problem.loss.shape[:1] + values.shape[1:]) <= _TAUGHT_CELLS
    ):
        invented, chances = Teacher(problem, rows, cuts, rng).invent(_INVENTED_ROWS, rng)
        real_share = len(rows) / (len(rows) + _TEACHER_WORTH)
        values = np.vstack([values, invented])
        masses = np.vstack(
            [real_share * masses, (1 - real_share) * len(rows) / _INVENTED_ROWS * chances]
        )
    return make_sample(problem, cuts, values, masses)


def distil(problem: Problem, rows: Rows, options: Options, effort: Effort) -> Fit:
    rng = np.random.default_rng(options.seed)
    sample = _taught_sample(
        problem, rows.at_most(_MOST_MASS_CELLS // len(problem.classes), rng), rng
    )
    grown = effort.map(
        lambda style: grow_tree(problem, sample, style, stop=effort.stop), styles(problem, sample)
    )
    cheapest = min(candidate.cost for candidate in grown)
    best = next(candidate for candidate in grown if candidate.cost <= cheapest * (1 + 1e-9))
    return Fit(best.tree, sample=sample)
