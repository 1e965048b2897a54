"""The default: the policy expected to cost least on new cases."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import make_sample, thinned
from asknext.methods.datasets.distil import Lesson, grow_student, student_cuts, student_penalty
from asknext.methods.definitions.anytime import best_in_time
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options, option
from asknext.methods.rules.building import unroll
from asknext.methods.tally.contest import EXAM_ROWS, Contest
from asknext.methods.tally.fitting import fit_tally, tallies
from asknext.methods.tally.rule import Tally

# A smaller tree stops because tests are dear, and not because its rows run out.
_FEWEST_SPLITS = 16
_TALLY_ROWS, _UNROLLED_NODES = 50_000, 120
_TALLIED = (
    "Adding up the evidence of many features costs clearly less here than any tree that was found. "
    "For a policy that can be printed whole, build with `tree_only`."
)


@dataclass(frozen=True)
class AutoOptions(Options):
    tree_only: bool | None = option(
        None,
        "Keep to a tree that can be printed whole, even if adding up evidence would cost far less.",
        only="dataset",
    )


def _from_definition(problem: Problem, definition: Definition, _: Options, effort: Effort) -> Fit:
    return best_in_time(problem, definition, None, effort)


def _from_dataset(problem: Problem, rows: Rows, options: AutoOptions, effort: Effort) -> Fit:
    rng = options.rng("distil")
    lesson = Lesson.of(problem, rows, effort, rng)
    tree = grow_student(problem, lesson.sample, effort, rng).tree
    if options.tree_only or tree.splits < _FEWEST_SPLITS or effort.spent:
        return Fit(tree, sample=lesson.sample)
    with effort.share(0.8) as part:
        tally = _far_cheaper(problem, rows, lesson, tree, part, rng)
    hurried = part.spent
    if tally is None:
        return Fit(tree, sample=lesson.sample, hurried=hurried)
    repeat = partial(_same_kind_of_tally, problem, tally, options)
    return replace(_unrolled(tally, lesson.sample, effort), hurried=hurried, repeat=repeat)


def _unrolled(tally: Tally, sample: Sample, effort: Effort) -> Fit:
    """Even if the tree holds all of it, the tally is kept for cases with gaps."""
    with effort.share(0.5) as part:
        tree = unroll(tally, _UNROLLED_NODES, part)
    return Fit(tree, notes=(_TALLIED,) * tree.hands_over, sample=sample, rule=tally)


def _same_kind_of_tally(
    problem: Problem, like: Tally, options: Options, rows: Rows, effort: Effort
) -> Fit:
    rows = rows.at_most(_TALLY_ROWS, options.rng("distil"))
    cuts = student_cuts(problem, rows)
    sample = make_sample(problem, cuts, rows.values, rows.masses(len(problem.classes)))
    return _unrolled(fit_tally(problem, rows, cuts, like.correlated), sample, effort)


def _far_cheaper(
    problem: Problem,
    rows: Rows,
    lesson: Lesson,
    tree: Tree,
    effort: Effort,
    rng: np.random.Generator,
) -> Tally | None:
    if lesson.teacher:
        exam = make_sample(problem, lesson.cuts, *lesson.teacher.invent(EXAM_ROWS, rng))
    else:
        exam = thinned(lesson.sample, EXAM_ROWS, rng)
    # Even made-up rows lie near those that the tree has seen.
    optimism = tree.splits * student_penalty(problem, lesson.sample) / lesson.sample.mass.sum()
    rivals = tallies(problem, rows.at_most(_TALLY_ROWS, rng), lesson.cuts)
    return Contest(problem, tree, optimism, exam, rng).winner(rivals, effort)


AUTO = Method(
    "auto",
    "The cheapest policy for new cases. A definition is solved as by `exact`. From a dataset, "
    "a small tree is distilled from a smoother model of the rows. Where adding up the evidence of "
    "many features is far cheaper, that is done instead.",
    AutoOptions,
    _from_definition,
    _from_dataset,
    rule=Tally,
)
