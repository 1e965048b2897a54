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
from asknext.kernels.jit import CodeTable, Flags, Floats, FloatTable, Ints, IntTable
from asknext.kernels.lanes import LANES
from asknext.kernels.lattices import Lattices

_STRIP_STATES, _LONGEST_STRIP = 256, 8192
_SLICES = 100
_ONE_SLICE_STATES = 2_000_000


def state_count(lattices: Lattices, open_features: Flags) -> int:
    return math.prod((lattices.width[open_features] + 1).tolist())


def _axes(lattices: Lattices, open_features: Flags) -> tuple[list[int], list[int]]:
    """The inner and the outer features, least significant first. A block stays together."""
    members, size = lattices.members.items[::-1], 1
    inner: list[int] = []
    outer: list[int] = []
    for block, run in groupby(members[open_features[members]].tolist(), lattices.block.item):
        rows = lattices.first_row[block + 1] - lattices.first_row[block]
        if size * rows <= (_STRIP_STATES if size >= LANES else _LONGEST_STRIP):
            inner.extend(run)
            size *= rows
        else:
            outer.extend(run)
    return inner, outer


def _padded(size: int) -> int:
    return -(-size // LANES) * LANES


def fits_memory(lattices: Lattices, open_features: Flags, effort: Effort) -> bool:
    inner, outer = (
        math.prod((lattices.width[axes] + 1).tolist()) for axes in _axes(lattices, open_features)
    )
    axes = int(open_features.sum())
    return 8 * (outer * _padded(inner) + (axes << axes)) <= 0.9 * effort.memory


@lru_cache(maxsize=64)
def _strip_shape(widths: tuple[int, ...]) -> tuple[IntTable, Ints, CodeTable]:
    """Each place's digits and measured axes, and the moves, as `Layout` describes them."""
    width = np.array(widths, dtype=np.int64)
    stride = np.cumprod([1, *(width + 1)])
    digits = np.arange(stride[-1])[:, None] // stride[:-1] % (width + 1)
    unmeasured = digits == width
    measured = ~unmeasured @ (1 << np.arange(len(width)))
    places, axes = np.nonzero(unmeasured)
    # Level by level, so that neighbouring moves do not wait for each other's results.
    order = np.lexsort((axes, unmeasured.sum(axis=1)[places]))
    moves = [places, places - width[axes] * stride[axes], stride[axes], measured[places], axes]
    return digits, measured, np.column_stack(moves)[order].astype(np.uint16)


def sunk_costs(problem: Problem, lattices: Lattices, features: Ints, digits: IntTable) -> Floats:
    """The outcome costs of each row of digits, which has a column for each of the features."""
    outcomes = np.where(digits < lattices.width[features], digits, np.nan)
    each = problem.surcharges(np.tile(features, len(digits)), outcomes.ravel())
    return np.asarray(each.reshape(digits.shape).sum(axis=1))


def _in_lanes(table: FloatTable) -> FloatTable:
    padded = np.zeros((len(table), _padded(table.shape[1])))
    padded[:, : table.shape[1]] = table
    return padded


class Dense:
    """The value of every state that can follow from one, over the features left open."""

    def __init__(
        self,
        problem: Problem,
        lattices: Lattices,
        mass: Floats,
        known: Flags,
        open_features: Flags,
        budget: float = np.inf,
    ) -> None:
        self._problem, self._lattices = problem, lattices
        inner, outer = _axes(lattices, open_features)
        features, strip_mass = np.array(inner + outer, dtype=np.int64), mass[None]
        for block in dict.fromkeys(lattices.block[inner].tolist()):
            table = lattices.table[lattices.first_row[block] : lattices.first_row[block + 1]]
            strip_mass = (table[:, None] * strip_mass).reshape(-1, len(mass))
        digits, measured, moves = _strip_shape(tuple(lattices.width[inner].tolist()))
        sunk = sunk_costs(problem, lattices, features[: len(inner)], digits)
        tariff = problem.tariff
        terms = np.diff(tariff.groups.start + tariff.after.start + tariff.requires.start)
        self._layout = dense.Layout(
            features=features,
            stride=np.cumprod([1, *(lattices.width[features] + 1)]),
            inner=len(inner),
            prices=np.empty((1 << len(features), len(features))),
            price_varies=(terms[features] > 0) | (budget < np.inf),
            budget=float(budget),
            spent=np.empty(1 << len(features)),
            strip_mass=_in_lanes(strip_mass.T),
            strip_measured=measured,
            strip_sunk=_in_lanes(sunk[None]),
            strip_moves=moves,
        )
        self.features, self.strides = features, self._layout.stride
        self.prices = self._layout.prices
        # It is not if there is a budget, and the order of asking changes the bill.
        self.is_exact = dense.tabulate_prices(tariff, known.copy(), self._layout)
        self._values = np.empty((self._layout.stride[-1] // len(digits), _padded(len(digits))))

    @property
    def cost(self) -> float:
        return float(self._values[-1, len(self._layout.strip_measured) - 1])

    def solve(self, effort: Effort) -> bool:
        """False if it cannot finish in time, which it tells from its pace as early as it can."""
        began, waves = time.monotonic(), self._waves()
        rounds = np.cumsum([-(-len(wave) // effort.threads) for wave in waves])
        for wave, done in zip(waves, rounds, strict=True):
            effort.map(lambda strips: self._fill(strips, effort.stop), wave)
            seconds_to_go = (time.monotonic() - began) * (rounds[-1] / done - 1)
            if effort.stop[0] or seconds_to_go > 1.5 * max(effort.seconds_left, 0):
                return False
        return True

    def stop_costs(self) -> Floats:
        """In place of solving: each state's loss and outcome costs, times its probability."""
        self.prices[:] = np.inf
        self.solve(Effort())
        return self._values[:, : len(self._layout.strip_measured)].ravel()

    def _waves(self) -> list[list[tuple[int, int]]]:
        """Runs of strips, grouped so that those of one wave need only earlier waves."""
        stride, inner = self._layout.stride, self._layout.inner
        top = len(stride) - 1
        while stride[-1] > _ONE_SLICE_STATES and top > inner and stride[-1] < _SLICES * stride[top]:
            top -= 1
        strips = int(stride[top] // stride[inner])
        widths = self._lattices.width[self._layout.features[top:]]
        starts = np.arange(0, stride[-1], stride[top])[:, None]
        unmeasured = (starts // stride[top:-1] % (widths + 1) == widths).sum(axis=1)
        runs = (np.flatnonzero(unmeasured == wave).tolist() for wave in range(len(widths) + 1))
        return [[(run * strips, (run + 1) * strips) for run in wave] for wave in runs]

    def _fill(self, strips: tuple[int, int], stop: Flags) -> None:
        problem, axes, length = self._problem, len(self._layout.features), self._values.shape[1]
        scratch = dense.Scratch(
            digits=np.empty(axes, dtype=np.int64),
            rows=np.empty(len(problem.features), dtype=np.int64),
            weight=np.empty(len(problem.classes)),
            questions=np.empty((axes, 3), dtype=np.int64),
            prices=np.zeros((axes, length)),
            total=np.empty((1, length)),
        )
        tables = self._lattices, problem.tariff, problem.losses, self._layout
        dense.fill_strips(*tables, scratch, self._values, strips, stop)

    def costs(self, states: States) -> Floats:
        """What is still to pay and lose from each state, times its probability."""
        features, stride = self._layout.features, self._layout.stride
        digits = states.digits[:, features].astype(np.int64)
        values = self._values[np.divmod(digits @ stride[:-1], stride[self._layout.inner])]
        if len(self._problem.tariff.surcharges):
            sunk = sunk_costs(self._problem, self._lattices, features, digits)
            values -= sunk * states.masses.sum(axis=1)
        return np.asarray(values)

    def choose(self, states: States) -> Ints:
        chosen = np.empty(len(states.digits), dtype=np.int64)
        totals, risks = states.masses.sum(axis=1), self._problem.decide_each(states.masses)[1]
        tables = self._lattices, self._problem.tariff, self._layout, self._values
        dense.choose_each(*tables, states.digits, totals, risks, chosen)
        return chosen
