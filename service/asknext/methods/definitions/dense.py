"""Lay out and run the dynamic programme of `kernels.dense`."""

import math
import time
from functools import lru_cache
from itertools import groupby

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.states import States
from asknext.kernels import dense
from asknext.kernels.jit import Flags, Floats, Ints, IntTable
from asknext.kernels.lattices import Lattices

_STRIP_STATES, _LONGEST_STRIP = 256, 8192
_SLICES = 100
_ONE_SLICE_STATES = 2_000_000


def state_count(lattices: Lattices, open_features: Flags) -> int:
    return math.prod((lattices.width[open_features] + 1).tolist())


def bytes_needed(lattices: Lattices, open_features: Flags) -> int:
    axes = int(open_features.sum())
    return 8 * (state_count(lattices, open_features) + (axes << axes))


@lru_cache(maxsize=64)
def _strip_shape(widths: tuple[int, ...]) -> tuple[IntTable, Ints, IntTable]:
    """Each place's digits and measured axes, and the moves, as `Layout` describes them."""
    width = np.array(widths, dtype=np.int64)
    stride = np.cumprod([1, *(width + 1)])
    digits = np.arange(stride[-1])[:, None] // stride[:-1] % (width + 1)
    unmeasured = digits == width
    places, axes = np.nonzero(unmeasured)
    # Level by level, so that neighbouring moves do not wait for each other's results.
    order = np.lexsort((axes, unmeasured.sum(axis=1)[places]))
    moves = np.column_stack([places, axes, places - (width * stride[:-1])[axes]])[order]
    return digits, ~unmeasured @ (1 << np.arange(len(width))), np.ascontiguousarray(moves)


class Dense:
    """The value of every state that can follow from one, over the features left open."""

    def __init__(
        self, problem: Problem, lattices: Lattices, mass: Floats, known: Flags, open_features: Flags
    ) -> None:
        self._problem, self._lattices = problem, lattices
        members = lattices.members.items[::-1]
        inner: list[int] = []
        outer: list[int] = []
        strip_mass = mass[None]
        for block, run in groupby(members[open_features[members]], lattices.block.__getitem__):
            table = lattices.table[lattices.first_row[block] : lattices.first_row[block + 1]]
            if len(strip_mass) * len(table) <= (_STRIP_STATES if inner else _LONGEST_STRIP):
                inner += run
                strip_mass = (table[:, None] * strip_mass).reshape(-1, len(mass))
            else:
                outer += run
        features = np.array(inner + outer, dtype=np.int64)
        prices = np.empty((1 << len(features), len(features)))
        dense.tabulate_prices(problem.tariff, known.copy(), features, prices)
        digits, measured, moves = _strip_shape(tuple(lattices.width[inner].tolist()))
        outcomes = np.where(digits < lattices.width[inner], digits, np.nan)
        sunk = problem.surcharges(np.resize(features[: len(inner)], digits.size), outcomes.ravel())
        self._layout = dense.Layout(
            features,
            np.cumprod([1, *(lattices.width[features] + 1)]),
            len(inner),
            prices,
            np.ascontiguousarray(strip_mass.T),
            measured,
            sunk.reshape(digits.shape).sum(axis=1),
            moves,
        )
        self._values = np.empty(self._layout.stride[-1])

    @property
    def cost(self) -> float:
        return float(self._values[-1])

    def solve(self, effort: Effort) -> bool:
        """False if it cannot finish in time, which it tells from its pace as early as it can."""
        began, done = time.monotonic(), 0
        waves = self._waves()
        for wave in waves:
            effort.map(lambda strips: self._fill(strips, effort.stop), wave)
            done += len(wave)
            seconds_to_go = (time.monotonic() - began) * (sum(map(len, waves)) / done - 1)
            if effort.stop[0] or seconds_to_go > 1.2 * max(effort.seconds_left, 0):
                return False
        return True

    def _waves(self) -> list[list[tuple[int, int]]]:
        """Runs of strips, grouped so that those of one wave need only earlier waves."""
        layout, top = self._layout, len(self._layout.features)
        states = len(self._values)
        while (
            states > _ONE_SLICE_STATES
            and top > layout.inner
            and states < _SLICES * layout.stride[top]
        ):
            top -= 1
        strips = int(layout.stride[top] // layout.stride[layout.inner])
        widths = self._lattices.width[layout.features[top:]]
        starts = np.arange(0, states, layout.stride[top])[:, None]
        unmeasured = (starts // layout.stride[top:-1] % (widths + 1) == widths).sum(axis=1)
        return [
            [
                (run * strips, (run + 1) * strips)
                for run in np.flatnonzero(unmeasured == wave).tolist()
            ]
            for wave in range(len(widths) + 1)
        ]

    def _fill(self, strips: tuple[int, int], stop: Flags) -> None:
        problem, layout = self._problem, self._layout
        digits, rows = np.empty((2, len(problem.features)), dtype=np.int64)
        total, saving, partial = np.empty((3, len(layout.strip_sunk)))
        scratch = dense.Scratch(
            digits, rows, np.empty(len(problem.classes)), total, saving, partial
        )
        dense.fill_strips(
            self._lattices,
            problem.tariff,
            problem.losses,
            layout,
            scratch,
            self._values,
            strips,
            stop,
        )

    def choose(self, states: States) -> Ints:
        chosen, (_, risks) = (
            np.empty(len(states.digits), np.int64),
            self._problem.decide_each(states.masses),
        )
        totals = states.masses.sum(axis=1)
        dense.choose_each(
            self._lattices,
            self._problem.tariff,
            self._layout,
            self._values,
            states.digits,
            totals,
            risks,
            chosen,
        )
        return chosen
