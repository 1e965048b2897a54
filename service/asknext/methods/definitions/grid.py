"""Turn a definition into finite tables: cut its numbers, and keep each block small enough."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from asknext.core.definition import Definition
from asknext.core.problem import Problem
from asknext.kernels.jit import Flags, Floats
from asknext.kernels.lattices import Lattices

_BUILD_LEAVES = 300_000
_MOST_BLOCK_CELLS = 100_000_000
# Tables of correlated normals are integrated numerically, so they are dearer to fill.
_MOST_CORRELATED_CELLS = 1_000_000
_MOST_CORRELATED_INTERVALS = 48


@dataclass(frozen=True, eq=False)
class Grid:
    lattices: Lattices
    cuts: dict[int, Floats]
    complete: bool  # whether it holds every wanted feature
    notes: tuple[str, ...] = ()


def intervals_for(problem: Problem, wanted: Flags, leaves: int) -> int:
    """How finely to cut each number, so that asking everything has about so many results."""
    numbers = int((wanted & problem.numeric).sum())
    outcomes = (
        len(problem.features[f].outcomes) for f in np.flatnonzero(wanted & ~problem.numeric)
    )
    room = math.log(leaves) - sum(map(math.log, outcomes))
    fewest = 8 if numbers <= 3 else 6 if numbers <= 8 else 4
    return min(max(int(math.exp(room / max(numbers, 1))), fewest), 256)


def make_grid(
    problem: Problem,
    definition: Definition,
    wanted: Flags,
    values: Floats,
    cuts_of: Callable[[int, int], Floats],
    intervals: int,
    block_cells: int,
) -> Grid:
    """Of a block whose table would pass `block_cells`, only the most promising features stay."""
    cuts = {
        feature: cuts_of(
            feature,
            min(intervals, _MOST_CORRELATED_INTERVALS)
            if definition.dependent[feature]
            else intervals,
        )
        for feature in np.flatnonzero(wanted & problem.numeric).tolist()
    }
    kept = wanted.copy()
    for place in np.unique(definition.block_of[definition.dependent]):
        members = [feature for feature in definition.blocks[place].features if wanted[feature]]
        digits = {
            f: len(problem.features[f].outcomes) + 1 if f not in cuts else len(cuts[f]) + 2
            for f in members
        }
        room = min(block_cells, _MOST_CORRELATED_CELLS) if cuts.keys() & digits else block_cells
        room //= len(problem.classes)
        if math.prod(digits.values()) > room:
            promise = {f: _promise(problem, definition, f, cuts, values) for f in members}
            for rank, feature in enumerate(sorted(members, key=promise.__getitem__, reverse=True)):
                kept[feature] = rank == 0 or digits[feature] <= room
                room //= digits[feature] if kept[feature] else 1
    return Grid(definition.lattices(kept, cuts, values), cuts, bool((kept == wanted).all()))


def _promise(
    problem: Problem, definition: Definition, feature: int, cuts: dict[int, Floats], values: Floats
) -> float:
    """Information per price. A prerequisite comes first, since others are lost without it."""
    if feature in problem.tariff.requires.items:
        return np.inf
    chances = definition.blocks[definition.block_of[feature]].joint([feature], cuts, values)
    belief = definition.posteriors(values[None])[0]
    information = entr(belief @ chances).sum() - belief @ entr(chances).sum(axis=1)
    return float(information / (problem.price(~np.isnan(values), feature) + 1e-200))


def build_grid(
    problem: Problem, definition: Definition, intervals: int | None, memory: int
) -> Grid:
    everything = ~problem.no_features()
    intervals = intervals or intervals_for(problem, everything, _BUILD_LEAVES)
    cells = min(_MOST_BLOCK_CELLS, memory // 100)
    values = definition.nothing_known()
    grid = make_grid(problem, definition, everything, values, definition.cuts, intervals, cells)
    notes = []
    if grid.cuts:
        most = max(len(cuts) + 1 for cuts in grid.cuts.values())
        notes.append(
            f"Each number was cut into at most {most} intervals. "
            "A lower bound or a proof holds for those cut points."
        )
    if not grid.complete:
        names = [problem.features[f].name for f in np.flatnonzero(grid.lattices.width == 0)]
        notes.append(
            "Too many features depend on each other to search them together. The tree leaves "
            f"out the least promising: {', '.join(names)}."
        )
    return Grid(grid.lattices, grid.cuts, grid.complete, tuple(notes))
