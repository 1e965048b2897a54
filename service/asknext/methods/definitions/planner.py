"""Plan one step of a definition from whatever is known. The work is bounded by counts alone."""

import threading
from functools import lru_cache

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.policy import Evidence
from asknext.core.problem import Problem
from asknext.core.states import States
from asknext.core.tree import Tree
from asknext.errors import Fault, Refusal
from asknext.kernels.beam import Breadth
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Flags, Floats
from asknext.methods.definitions.beam import EXHAUSTIVE, Beam
from asknext.methods.definitions.dense import Dense, state_count
from asknext.methods.definitions.grid import Grid, intervals_for, make_grid

_EXACT_STATES = 3**12  # a dozen binary features
_EXACT_LEAVES = 2**12
_MEMO_BYTES = 64 * 2**20
# A bounded search goes on until it has done about this many multiplications.
_SEARCH_WORK = 400_000
_FEWEST_STATES = 64
_WIDEN = 30


class DefinitionPlanner:
    def __init__(self, problem: Problem, definition: Definition) -> None:
        self._problem, self._definition = problem, definition
        self._cuts = lru_cache(maxsize=None)(definition.cuts)
        self._grid = lru_cache(maxsize=2)(self._make_grid)
        self._per_thread = threading.local()

    def probabilities(self, evidence: Evidence, tree: Tree, node: int) -> Floats:
        return self._posterior(evidence)

    def plan(self, problem: Problem, evidence: Evidence) -> tuple[int, Floats]:
        belief, dependent = self._posterior(evidence), self._definition.dependent
        askable = problem.full_prices(evidence.known.copy(), evidence.unavailable) < np.inf
        if not askable.any():
            return NOTHING, belief
        # A power of two, so that few sets of cuts are ever worked out.
        intervals = 1 << min(intervals_for(problem, askable, _EXACT_LEAVES), 64).bit_length() - 1
        # Independent features keep their tables whatever is known, so most requests share a grid.
        grid = self._grid(
            (askable | ~dependent).tobytes(),
            np.where(dependent, evidence.values, np.nan).tobytes(),
            intervals if problem.numeric.any() else 0,
        )
        askable &= grid.lattices.width > 0
        start = States.start(grid.lattices, belief, evidence.known)
        small = state_count(grid.lattices, askable) <= _EXACT_STATES
        if small and evidence.budget == np.inf:
            dense = Dense(problem, grid.lattices, belief, evidence.known, askable)
            dense.solve(Effort())
            return int(dense.choose(start)[0]), belief
        beam = self._beam(grid).on_terms(problem, ~askable)
        if small:
            beam.forget()
            chosen = beam.search(start, EXHAUSTIVE, evidence.budget)[1]
            if not beam.abandoned:
                return int(chosen[0]), belief
        return self._bounded_search(beam, start, evidence.budget), belief

    def _bounded_search(self, beam: Beam, start: States, budget: float) -> int:
        """Deeper and deeper searches. The last that fits in the states allowed has the say."""
        room = max(_SEARCH_WORK // (beam.workspace.likelihood.size + 500), _FEWEST_STATES)
        beam, risk = beam.with_room(room), float(self._problem.decide_each(start.masses)[1][0])
        chosen: int | None = None
        for floor in risk / 4.0 ** np.arange(10):
            beam.forget()
            choice = beam.search(start, Breadth(floor * 0.999, _WIDEN * floor), budget)[1][0]
            if beam.abandoned and chosen is not None:
                break
            chosen = max(int(choice), NOTHING)
            if beam.passed_nothing_over or 4 * beam.states_searched > room:
                break
        return NOTHING if chosen is None else chosen

    def _make_grid(self, wanted: bytes, values: bytes, intervals: int) -> Grid:
        mask: Flags = np.frombuffer(wanted, dtype=np.bool_)
        cells = _EXACT_STATES * min(len(self._problem.classes), 16)
        return make_grid(
            self._problem,
            self._definition,
            mask,
            np.frombuffer(values),
            self._cuts,
            intervals,
            cells,
        )

    def _beam(self, grid: Grid) -> Beam:
        kept = self._per_thread
        if getattr(kept, "grid", None) is not grid:
            kept.grid, kept.beam = grid, Beam.over(self._problem, grid, _MEMO_BYTES, Effort().stop)
        beam: Beam = kept.beam
        return beam

    def _posterior(self, evidence: Evidence) -> Floats:
        belief: Floats = self._definition.posteriors(evidence.values[None], evidence.priors)[0]
        if belief.any():
            return belief
        conflict = self._definition.conflict(evidence.values, evidence.priors)
        names = [self._problem.features[feature].name for feature in conflict]
        raise Refusal(
            "contradictory_answers",
            f"No class can produce the answers to {' and '.join(map(repr, names))}. "
            "Check them, and correct or leave out the one that is wrong.",
            [Fault(("answers", name), "Part of the contradiction.") for name in names],
        )
