"""The optimal policy of a definition if it is in reach, or else the best one found in time."""

import time

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import unmixed
from asknext.core.problem import Problem
from asknext.core.states import States
from asknext.kernels.beam import Breadth
from asknext.kernels.jit import Ints
from asknext.methods.definitions.beam import EXHAUSTIVE, Beam
from asknext.methods.definitions.bound import lower_bound
from asknext.methods.definitions.dense import Dense, fits_memory, state_count
from asknext.methods.definitions.grid import Grid, Grids
from asknext.methods.definitions.unfold import unfold
from asknext.methods.method import Fit

_PROVEN_NODES, _UNPROVEN_NODES = 2_000_000, 200_000
# With more states than this a proof takes a second or so, and a rough policy is shown meanwhile.
_SLOW_STATES = 100_000_000
_FLOOR_BELOW_WIDENING = 100


def best_in_time(
    problem: Problem, definition: Definition, intervals: int | None, effort: Effort
) -> Fit:
    problem, definition = unmixed(problem, definition)
    grid = Grids(problem, definition).for_build(intervals, effort)
    lattices, search = grid.lattices, _Widening(problem, definition, grid, effort)
    askable = lattices.width > 0
    if fits_memory(lattices, askable, effort):
        if state_count(lattices, askable) > _SLOW_STATES:
            search.widen(min(0.1, effort.seconds_left / 20))
        dense = Dense(problem, lattices, definition.priors, problem.no_features(), askable)
        with effort.share(0.85) as proving:
            solved = dense.solve(proving)
        if solved:
            tree = unfold(problem, grid, definition.priors, dense.choose, effort, _PROVEN_NODES)
            # What is handed over may be planned less well than the proof assumes.
            proven = grid.complete and not tree.hands_over
            bound = dense.cost if grid.complete else search.bound()
            cost = dense.cost if definition.has_correlations and proven else None
            return Fit(tree, cost, bound, proven, grid.notes)
        del dense
    search.widen(0.6 * effort.seconds_left)
    return search.fit()


class _Widening:
    """Searches that each go wider and deeper than the last, until one passes nothing over."""

    def __init__(
        self, problem: Problem, definition: Definition, grid: Grid, effort: Effort
    ) -> None:
        self._problem, self._definition = problem, definition
        self._grid, self._effort = grid, effort
        self._start = States.start(grid.lattices, definition.priors)
        self._cost = float(problem.decide_each(self._start.masses)[1][0])
        self._breadth = Breadth(self._cost, self._cost * _FLOOR_BELOW_WIDENING)
        self._last: Beam | None = None
        self._bound: float | None = None

    def bound(self) -> float:
        if self._bound is None:
            self._bound = lower_bound(self._problem, self._definition, self._grid.lattices)
        return self._bound

    @property
    def _finished(self) -> bool:
        return self._last is not None and self._last.passed_nothing_over

    def _new_beam(self, effort: Effort) -> Beam:
        return Beam.over(
            self._problem, self._grid, self._definition.priors, effort.memory // 3, effort.stop
        )

    def widen(self, seconds: float) -> None:
        self._effort.improved(self._cost, self.bound())
        with self._effort.within(seconds) as effort:
            took = 0.0
            while not self._finished and 2 * took < effort.seconds_left:
                began, beam = time.monotonic(), self._new_beam(effort)
                breadth = Breadth(self._breadth.floor / 2, self._breadth.widen_above / 2)
                cost = float(beam.search(self._start, breadth).costs[0])
                if beam.abandoned:
                    return
                self._last, self._breadth, self._cost = beam, breadth, min(cost, self._cost)
                self._effort.improved(self._cost, self.bound())
                took = time.monotonic() - began

    def fit(self) -> Fit:
        """The last search's choices, and greedy ones for some way below its floor."""
        finished, floor = self._finished, self._breadth.floor / 30
        breadth = EXHAUSTIVE if finished else Breadth(floor, np.inf)
        with self._effort.share(0.5) as effort:
            beam = (self._last or self._new_beam(effort)).until(effort.stop)

            def choose(states: States) -> Ints:
                return beam.search(states, breadth).chosen

            nodes = _PROVEN_NODES if finished else _UNPROVEN_NODES
            tree = unfold(self._problem, self._grid, self._definition.priors, choose, effort, nodes)
        exact, notes = finished and self._grid.complete, self._grid.notes
        if not finished:
            notes += ("A proof was out of reach. A longer time limit may find a cheaper policy.",)
        bound = self._cost if exact else self.bound()
        return Fit(tree, lower_bound=bound, proven=exact and not tree.hands_over, notes=notes)
