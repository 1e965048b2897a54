"""Dattatreya and Sarma's tree, in which each node looks only at the value just measured.

The problem is solved exactly. Then, from the top down, each value of a node's feature gets the
one action that costs least over all the histories that come there with it.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import unmixed
from asknext.core.problem import Problem
from asknext.core.states import Digits, States
from asknext.core.tree import Sapling, Tree
from asknext.errors import Fault
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import TOLERANCE, Floats, Ints
from asknext.methods.definitions.dense import Dense, fits_memory, state_count
from asknext.methods.definitions.grid import FEWEST_INTERVALS, Grid, Grids, affordable
from asknext.methods.definitions.plan import after_asking
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options, option

_MOST_BINARY_FEATURES = 18
_INSTANT_STATES, _SHRINKING = 3**10, 5


@dataclass(frozen=True)
class ThresholdsOptions(Options):
    intervals: int | None = option(
        None,
        "The most intervals that a number is cut into. Null: 4 to 256, fewer as the problem grows.",
        least=2,
        most=4096,
    )


def _misfits(problem: Problem, options: ThresholdsOptions) -> Iterator[Fault]:
    widths = np.where(problem.numeric, options.intervals or FEWEST_INTERVALS, problem.widths)
    if math.prod((widths[affordable(problem)] + 1).tolist()) > 3**_MOST_BINARY_FEATURES:
        yield Fault(
            ("name",),
            "'thresholds' solves the problem exactly, which takes at most as many states as "
            f"{_MOST_BINARY_FEATURES} binary features have. Use fewer features, or the method "
            "'auto' or 'fixed_order'.",
        )


def _from_definition(
    problem: Problem, definition: Definition, options: ThresholdsOptions, effort: Effort
) -> Fit:
    """If memory or time is too short for all the features, the least promising are left out."""
    problem, definition = unmixed(problem, definition)
    grids, wanted = Grids(problem, definition), affordable(problem)
    intervals, kept = options.intervals or grids.fineness(wanted), wanted
    grid = grids.for_build(intervals, effort, wanted)
    while (dense := _solved(problem, grid, definition.priors, effort)) is None:
        kept = grid.lattices.width > 0
        states = 0 if effort.spent else state_count(grid.lattices, kept) // _SHRINKING
        kept = grids.most_promising(kept, grid.lattices.width + 1, max(states, _INSTANT_STATES))
        grid = grids.for_build(intervals, effort, kept)
    notes = grid.notes
    if names := [problem.features[f].name for f in np.flatnonzero(wanted & ~kept)]:
        notes += (
            "This job's memory or `time_limit` is too small to solve for all the features. The "
            f"tree leaves out the least promising: {', '.join(names)}. 'auto' can use them all.",
        )
    return Fit(_simplified(problem, grid, definition.priors, dense), notes=notes)


def _solved(problem: Problem, grid: Grid, priors: Floats, effort: Effort) -> Dense | None:
    askable = grid.lattices.width > 0
    if state_count(grid.lattices, askable) <= _INSTANT_STATES:
        effort = Effort()
    if effort.spent or not fits_memory(grid.lattices, askable, effort):
        return None
    dense = Dense(problem, grid.lattices, priors, problem.no_features(), askable)
    with effort.share(0.8) as solving:
        return dense if dense.solve(solving) else None


def _simplified(problem: Problem, grid: Grid, priors: Floats, dense: Dense) -> Tree:
    lattices, sapling = grid.lattices, Sapling(problem.decide(priors))
    digits, start = Digits.of(lattices, grid.cuts), States.start(lattices, priors)
    first = int(dense.choose(start)[0])
    waiting = deque([] if first == NOTHING else [(0, first, start)])
    while waiting:
        node, feature, arriving = waiting.popleft()
        width, count = int(lattices.width[feature]), len(arriving.masses)
        states, _, outcomes = arriving.ask(lattices, np.full(count, feature))
        masses = states.masses.reshape(count, width, -1).sum(axis=0)
        masses[~masses.any(axis=1)] = masses.sum(axis=0) * 1e-300
        decisions, risks = problem.decide_each(masses)
        actions = _actions(problem, grid, dense, states, outcomes, risks)
        # The values with one action share a child, which therefore cannot tell them apart.
        keys = np.where(actions == NOTHING, -1 - decisions, actions)
        children = np.empty(width, dtype=np.int64)
        for key in dict.fromkeys(keys.tolist()):
            decision = problem.decide(masses[keys == key].sum(axis=0)) if key >= 0 else -1 - key
            children[keys == key] = child = sapling.add_leaf(decision)
            if key >= 0:
                going = (keys == key)[outcomes] & states.masses.any(axis=1)
                waiting.append((child, key, states.pick(going)))
        sapling.split(node, feature, digits.uppers(feature, width).tolist(), children.tolist())
    return sapling.tree()


def _actions(
    problem: Problem, grid: Grid, dense: Dense, states: States, outcomes: Ints, risks: Floats
) -> Ints:
    """For each outcome, the feature that costs least summed over its states, or NOTHING."""
    lattices, least, actions = grid.lattices, risks.copy(), np.full(len(risks), NOTHING)
    possible = np.bincount(outcomes, states.masses.sum(axis=1)) > 0
    for feature in problem.askable(states.digits[0] < lattices.width, lattices.width == 0, np.inf):
        children, parents, bills = after_asking(
            problem, lattices, states, np.full(len(outcomes), feature)
        )
        onward = bills * children.masses.sum(axis=1) + dense.costs(children)
        costs = np.bincount(outcomes[parents], onward)
        better = possible & (costs < least * (1 - TOLERANCE)) & (risks > 0)
        least[better], actions[better] = costs[better], feature
    return actions


THRESHOLDS = Method(
    "thresholds",
    "The exact policy, simplified so that each step depends only on the value just measured.",
    ThresholdsOptions,
    _from_definition,
    None,
    _misfits,
)
