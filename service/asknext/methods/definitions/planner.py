"""Plan one step of a definition from whatever is known. The work is bounded by counts alone."""

import threading
from dataclasses import replace
from functools import partial

import numpy as np
from cachetools import LRUCache

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import Tabulated, remixed, unmixed
from asknext.core.policy import RULED_OUT, Evidence
from asknext.core.problem import Problem
from asknext.core.states import States
from asknext.errors import Fault, Refusal
from asknext.kernels.beam import Breadth
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Floats
from asknext.methods.definitions.beam import Beam
from asknext.methods.definitions.budgeted import Budgeted
from asknext.methods.definitions.dense import Dense, state_count
from asknext.methods.definitions.grid import DOZEN_STATES, Grid, Grids
from asknext.methods.definitions.plan import Plan

_MEMO_BYTES = 96 * 2**20
# About how many multiplications a search may do.
_SEARCH_WORK, _READING_WORK = 400_000, 4_000_000
_BEAMS_A_THREAD = 4
_FEWEST_STATES = 64
_WIDEN = 30


def _limited(beam: Beam, work: int) -> Beam:
    return beam.with_room(max(work // (beam.workspace.likelihood.size + 500), _FEWEST_STATES))


class _Beams(threading.local):
    """A thread's last few workspaces. They are large, so no version keeps its own."""

    def __init__(self) -> None:
        self.by_grid: LRUCache[Grid, Beam] = LRUCache(_BEAMS_A_THREAD)


_beams = _Beams()


class DefinitionPlanner:
    """It searches on the `unmixed` problem, and answers for the real one."""

    def __init__(self, problem: Problem, definition: Definition) -> None:
        self.definition = definition
        self._problem, self._unmixed = unmixed(problem, definition)
        self._grids = Grids(self._problem, self._unmixed)

    def probabilities(self, evidence: Evidence, learnt: Floats | None) -> Floats:
        return remixed(self.definition, self._posterior(evidence))

    def plan(self, evidence: Evidence) -> tuple[int, Floats]:
        belief = self._posterior(evidence)
        plan = self._search(evidence, belief)
        return NOTHING if plan is None else plan.first, remixed(self.definition, belief)

    def numbers_exclude(self, evidence: Evidence, label: int) -> bool:
        """Called once the class is excluded. A table's ranges are all that it knows of numbers."""
        if isinstance(self.definition, Tabulated):
            return False
        others = replace(evidence, values=np.where(self._problem.numeric, np.nan, evidence.values))
        return bool(self._posterior(others)[label] >= RULED_OUT)

    def recall(self, evidence: Evidence) -> Floats:
        belief = self._posterior(evidence)
        if plan := self._search(evidence, belief):
            decided = plan.decided()
        else:
            decided = np.outer(
                np.eye(len(self._problem.decisions))[self._problem.decide(belief)], belief
            )
        decided = remixed(self.definition, decided)
        return np.asarray(np.diagonal(decided) / np.maximum(decided.sum(axis=0), 1e-300))

    def search(self, evidence: Evidence) -> Plan | None:
        """None if nothing can be asked. A plan holds until this thread searches again."""
        return self._search(evidence, self._posterior(evidence))

    def _search(self, evidence: Evidence, belief: Floats) -> Plan | None:
        problem = self._problem.with_costs(evidence.costs)
        known = evidence.known
        askable = problem.full_prices(known.copy(), evidence.unavailable) < np.inf
        if not askable.any():
            return None
        grid = self._grids.for_request(askable, evidence.values)
        askable &= grid.lattices.width > 0
        start = States.start(grid.lattices, belief, known)
        budget = evidence.budget if evidence.budget < problem.most_to_pay else np.inf
        plan = partial(Plan, problem, grid.lattices, start, budget)
        if state_count(grid.lattices, askable) <= DOZEN_STATES:
            dense = Dense(problem, grid.lattices, belief, known, askable, budget)
            if not dense.is_exact:
                exact = Budgeted(problem, grid.lattices, belief, known, askable, budget)
                return plan(int(exact.choose(start, budget)[0]), exact.costs, exact.choose)
            dense.solve(Effort())
            return plan(
                int(dense.choose(start)[0]),
                lambda states, _: dense.costs(states),
                lambda states, _: dense.choose(states),
            )
        beam = self._beam(grid).on_terms(problem, ~askable)
        first, breadth = self._bounded_search(_limited(beam, _SEARCH_WORK), start, budget)
        beam.forget()
        reading = _limited(beam, _READING_WORK)
        return plan(
            first,
            lambda states, left: reading.search(states, breadth, left).guesses,
            lambda states, left: reading.search(states, breadth, left).chosen,
        )

    def _bounded_search(self, beam: Beam, start: States, budget: float) -> tuple[int, Breadth]:
        """Deeper and deeper searches. The last that fits in the states allowed has the say."""
        risk = float(self._problem.decide_each(start.masses)[1][0])
        results: list[tuple[int, Breadth]] = []
        for floor in risk / 4.0 ** np.arange(10):
            beam.forget()
            breadth = Breadth(floor * 0.999, _WIDEN * floor)
            choice = beam.search(start, breadth, budget).chosen[0]
            if beam.abandoned and results:
                break
            results.append((max(int(choice), NOTHING), breadth))
            if beam.passed_nothing_over or 4 * beam.states_searched > beam.room:
                break
        return results[-1]

    def _beam(self, grid: Grid) -> Beam:
        if grid not in _beams.by_grid:
            priors, never = self._unmixed.priors, Effort().stop
            _beams.by_grid[grid] = Beam.over(self._problem, grid, priors, _MEMO_BYTES, never)
        return _beams.by_grid[grid]

    def _posterior(self, evidence: Evidence) -> Floats:
        priors = evidence.priors
        if priors is not None and isinstance(self.definition, Tabulated):
            priors = self.definition.spread(priors)
        belief: Floats = self._unmixed.posteriors(evidence.values[None], priors)[0]
        if belief.any():
            return belief
        conflict = self._unmixed.conflict(evidence.values, priors)
        names = [self._problem.features[feature].name for feature in conflict]
        raise Refusal(
            "contradictory_answers",
            f"No class can produce the answers to {' and '.join(map(repr, names))}. "
            "Check them, and correct or leave out the one that is wrong.",
            [Fault(("answers", name), "Part of the contradiction.") for name in names],
        )
