"""Fu's sequential classifier: one order for all cases, and the best time to stop along it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import unmixed
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.errors import Fault
from asknext.methods.datasets.binning import thinned
from asknext.methods.datasets.distil import Lesson, split_penalty
from asknext.methods.definitions.grid import Grids
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options, option
from asknext.methods.orders.search import OrderSearch, most_telling_first
from asknext.methods.orders.sequence import DefinitionBranching, SampleBranching, Sequential
from asknext.methods.orders.until_sure import UntilSure, UntilSureOptions, design_limits
from asknext.methods.rules.building import Design

ROW_INTERVALS = 4
_SEARCH_ROWS = 4_000


@dataclass(frozen=True)
class FixedOrderOptions(Options):
    order: list[str] | None = option(
        None, "The features to ask, and no others. Null: searched for.", names="feature"
    )
    intervals: int | None = option(
        None,
        f"The most intervals that a number is cut into. Null: {ROW_INTERVALS} for a dataset, and "
        "for a definition 4 to 256, fewer as it grows.",
        least=2,
        most=256,
    )


def _given(problem: Problem, names: list[str] | None) -> list[int]:
    return [problem.feature_at[name] for name in names or ()]


def _misfits(problem: Problem, options: FixedOrderOptions) -> Iterator[Fault]:
    order = _given(problem, options.order)
    for place, (listed, due) in enumerate(zip(order, problem.in_order(order), strict=False)):
        if listed != due:
            names = problem.features[listed].name, problem.features[due].name
            yield Fault(("order", place), "{!r} requires {!r}. List that earlier.".format(*names))
            return


def _from_definition(
    problem: Problem, definition: Definition, options: FixedOrderOptions, effort: Effort
) -> Fit:
    plain, parts = unmixed(problem, definition)
    given, wanted = _given(problem, options.order), problem.no_features()
    wanted[given or slice(None)] = True
    grid = Grids(plain, parts).for_build(options.intervals, effort, wanted)
    if grid.complete:
        population, notes = DefinitionBranching(grid, parts.priors), grid.notes
        along = partial(Sequential, plain, population)
        order = given or plain.in_order(most_telling_first(plain, population))
        if along(order).whole:
            if not given:
                order, more = OrderSearch(plain, along, 0, effort).best(order)
                notes += more
            return Fit(along(order).tree_of_definition(), notes=notes)
    intervals = options.intervals or UntilSureOptions.intervals
    large = UntilSureOptions(seed=options.seed, intervals=intervals, order=tuple(given))
    fit = Design(design_limits, UntilSure).from_definition(problem, definition, large, effort)
    note = (
        "There are too many states to list. Where to stop was worked out backwards on simulated "
        "cases, as a limit on the risk at each stage."
    )
    return replace(fit, notes=(*fit.notes, note))


def _from_dataset(problem: Problem, rows: Rows, options: FixedOrderOptions, effort: Effort) -> Fit:
    rng, intervals = options.rng("fixed order"), options.intervals or ROW_INTERVALS
    sample, notes = Lesson.of(problem, rows, effort, rng).sample, tuple[str, ...]()
    population, penalty = SampleBranching(sample, intervals), split_penalty(problem, sample)
    if not (order := _given(problem, options.order)):
        few = thinned(sample, _SEARCH_ROWS, rng)
        own_penalty = max(split_penalty(problem, few), penalty * few.mass.sum() / sample.mass.sum())
        along = partial(Sequential, problem, SampleBranching(few, intervals), penalty=own_penalty)
        search = OrderSearch(problem, along, len(few.mass), effort)
        order, notes = search.best(most_telling_first(problem, population))
    return Fit(Sequential(problem, population, order, penalty).tree(), notes=notes, sample=sample)


FIXED_ORDER = Method(
    "fixed_order",
    "Asks in one order for all cases, and stops at the best time along it.",
    FixedOrderOptions,
    _from_definition,
    _from_dataset,
    _misfits,
    UntilSure,
)
