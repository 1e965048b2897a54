"""The default learner: a small tree, grown on the real rows and on a teacher's made-up ones.

Real tables are small, and a tree that fits them closely is dear on new cases. The made-up rows
smooth the evidence that each split is judged on.
"""

from dataclasses import dataclass

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.jit import Floats, FloatTable
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import choose_cuts, fitting_memory, make_sample, thinned
from asknext.methods.datasets.greedy import Grown, grow_tree, priced_style, unpriced
from asknext.methods.datasets.teacher import Teacher
from asknext.methods.method import Fit
from asknext.methods.options import Options

_INTERVALS = 33
_INVENTED_ROWS = 8_000
_TEACHER_WORTH = 10_000  # in real rows
# With more rows than this a teacher adds little, and with more cells it takes too long.
_TAUGHT_ROWS, _TAUGHT_CELLS = 15_000, 40_000_000
_CUT_ROWS, _TRIAL_ROWS = 50_000, 25_000
_FINE_SPLIT, _FEWEST_ROWS = 2.5e-4, 100  # errors a row
_PRICE_POWERS = (0.5, 0.2, 1.0, 0.0)
_RIVALS, _RIVAL_DEPTH, _RIVAL_CELLS = 4, 3, 2_000_000


def _is_taught(sample: Sample) -> bool:
    return bool(len(sample.mass) > 1.01 * sample.mass.sum())


def noise_in_errors(sample: Sample) -> float:
    """How many errors a split must save to be more than chance.

    A tenth will do on a teacher's rows. Real rows are noisier, so it rises with their share. The
    last term keeps the tree of a large table small enough to read.
    """
    rows = float(sample.mass.sum())
    real_share = rows / (rows + _TEACHER_WORTH) if _is_taught(sample) else 1.0
    return 0.12 + 1.5 * real_share**2 + 1e-4 * rows


def split_penalty(problem: Problem, sample: Sample) -> float:
    masses = sample.mass.sum(axis=0)
    return noise_in_errors(sample) * float(masses @ problem.regrets / masses.sum())


def student_penalty(problem: Problem, sample: Sample) -> float:
    """On a few hundred rows, finer trees follow the teacher more closely, and cost less."""
    most = (
        _FINE_SPLIT * max(float(sample.mass.sum()), _FEWEST_ROWS) if _is_taught(sample) else np.inf
    )
    return split_penalty(problem, sample) * min(most / noise_in_errors(sample), 1)


def student_cuts(problem: Problem, rows: Rows) -> dict[int, Floats]:
    return choose_cuts(problem, rows, _INTERVALS)[0]


@dataclass(frozen=True)
class Lesson:
    sample: Sample  # the real rows, and if they are few, made-up ones as well
    cuts: dict[int, Floats]
    teacher: Teacher | None

    @classmethod
    def of(cls, problem: Problem, rows: Rows, effort: Effort, rng: np.random.Generator) -> "Lesson":
        rows = fitting_memory(problem, rows, rng)
        cuts = student_cuts(problem, rows.at_most(_CUT_ROWS, rng))
        values, masses = rows.values, rows.masses(len(problem.classes))
        cells = (len(rows) + _INVENTED_ROWS) * len(problem.features) * len(problem.classes)
        teacher = None
        if len(rows) <= _TAUGHT_ROWS and cells <= _TAUGHT_CELLS:
            [stream] = rng.spawn(1)
            key = b"".join(part.tobytes() for part in (rows.values, rows.labels, rows.weights))
            if taught := effort.once(key, lambda: _taught(problem, rows, effort, stream)):
                teacher, invented, shares = taught
                real_share = len(rows) / (len(rows) + _TEACHER_WORTH)
                values = np.vstack([values, invented])
                masses = np.vstack([real_share * masses, (1 - real_share) * len(rows) * shares])
        return cls(make_sample(problem, cuts, values, masses), cuts, teacher)


def _taught(
    problem: Problem, rows: Rows, effort: Effort, rng: np.random.Generator
) -> tuple[Teacher, FloatTable, FloatTable] | None:
    """A teacher and its made-up rows, if there is time. They do not depend on prices or losses."""
    free = unpriced(problem)[0]
    with effort.share(0.5) as teaching:
        teacher = Teacher(free, rows, student_cuts(free, rows), rng, teaching.stop)
    return None if teaching.spent else (teacher, *teacher.invent(_INVENTED_ROWS, rng))


def _cheapest(grown: list[Grown]) -> int:
    """The earliest among equals, so that rounding does not decide."""
    costs = np.array([candidate.cost for candidate in grown])
    return int(np.argmax(costs <= costs.min() * (1 + 1e-9)))


def distil(problem: Problem, rows: Rows, options: Options, effort: Effort) -> Fit:
    rng = options.rng("distil")
    sample = Lesson.of(problem, rows, effort, rng).sample
    return Fit(grow_student(problem, sample, effort, rng).tree, sample=sample)


def grow_student(
    problem: Problem, sample: Sample, effort: Effort, rng: np.random.Generator
) -> Grown:
    """How much prices should count is tried out. The winning style is then grown with more care."""
    trial = thinned(sample, _TRIAL_ROWS, rng)
    styles = [
        priced_style(problem, power, student_penalty(problem, trial)) for power in _PRICE_POWERS
    ]
    tried = effort.map(lambda style: grow_tree(problem, trial, style, stop=effort.stop), styles)
    winner = _cheapest(tried)
    style = styles[winner]._replace(split_penalty=student_penalty(problem, sample))
    if sample.bins.size * len(problem.classes) <= _RIVAL_CELLS:
        style = style._replace(rivals=_RIVALS, rival_depth=_RIVAL_DEPTH)
    grown = grow_tree(problem, sample, style, stop=effort.stop)
    return tried[winner] if effort.spent else grown
