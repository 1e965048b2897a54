"""The tree of least cost, with a proof if time and memory allow one."""

from dataclasses import dataclass

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.methods.datasets.optimal import optimal_tree
from asknext.methods.definitions.anytime import best_in_time
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options, option

ROW_INTERVALS = 128


@dataclass(frozen=True)
class ExactOptions(Options):
    max_depth: int | None = option(
        None, "The most splits on a path. Null: no limit.", least=0, most=1000, only="dataset"
    )
    intervals: int | None = option(
        None,
        f"The most intervals that a number is cut into. Null: {ROW_INTERVALS} for a dataset, and "
        "for a definition 4 to 256, fewer as it grows.",
        least=2,
        most=4096,
    )


def _from_definition(
    problem: Problem, definition: Definition, options: ExactOptions, effort: Effort
) -> Fit:
    return best_in_time(problem, definition, options.intervals, effort)


def _from_dataset(problem: Problem, rows: Rows, options: ExactOptions, effort: Effort) -> Fit:
    intervals = options.intervals or ROW_INTERVALS
    return optimal_tree(problem, rows, options.max_depth, intervals, effort)


EXACT = Method(
    "exact",
    "The least expected cost for a definition, or the least cost on the training rows of a "
    "dataset. If time runs out, the best tree found and a lower bound.",
    ExactOptions,
    _from_definition,
    _from_dataset,
)
