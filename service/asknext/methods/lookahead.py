"""Plan a few questions ahead, ask the first, and plan again after every answer."""

from dataclasses import dataclass

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import unmixed
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.states import States
from asknext.kernels.jit import Ints
from asknext.kernels.walk import PLAN
from asknext.methods.datasets.foresight import foresight_fit
from asknext.methods.definitions.beam import BY_STEPS, Beam
from asknext.methods.definitions.grid import Grids
from asknext.methods.definitions.unfold import unfold
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options, option

ROW_INTERVALS, DEFINITION_INTERVALS, SMOOTHING = 3, 8, 1.0
_MOST_NODES = 100_000


@dataclass(frozen=True)
class LookaheadOptions(Options):
    steps: int = option(2, "How many questions to plan ahead.", least=1, most=2000)
    intervals: int | None = option(
        None,
        f"The most intervals that a number is cut into. Null: {ROW_INTERVALS} for a dataset, and "
        f"{DEFINITION_INTERVALS} for a definition.",
        least=2,
        most=256,
    )
    smoothing: float | None = option(
        None,
        "The weight, in rows, that a branch gives to its parent's class frequencies. "
        f"0 keeps them raw. Null: {SMOOTHING:g}.",
        least=0,
        most=1e6,
        only="dataset",
    )


def _from_definition(
    problem: Problem, definition: Definition, options: LookaheadOptions, effort: Effort
) -> Fit:
    problem, definition = unmixed(problem, definition)
    grid = Grids(problem, definition).for_build(options.intervals or DEFINITION_INTERVALS, effort)
    beam = Beam.over(problem, grid, definition.priors, effort.memory // 4, effort.stop)

    def choose(states: States) -> Ints:
        beam.forget()
        chosen = beam.search(states, BY_STEPS, options.steps).chosen
        # A search that time or memory cut short has tried only the first features.
        return np.full_like(chosen, PLAN) if beam.abandoned else chosen

    tree = unfold(problem, grid, definition.priors, choose, effort, _MOST_NODES)
    return Fit(tree, notes=grid.notes)


def _from_dataset(problem: Problem, rows: Rows, options: LookaheadOptions, effort: Effort) -> Fit:
    smoothing = SMOOTHING if options.smoothing is None else options.smoothing
    intervals = options.intervals or ROW_INTERVALS
    return foresight_fit(problem, rows, options.steps, intervals, smoothing, effort)


LOOKAHEAD = Method(
    "lookahead",
    "Plans `steps` questions ahead, asks the first, and plans again after every answer.",
    LookaheadOptions,
    _from_definition,
    _from_dataset,
)
