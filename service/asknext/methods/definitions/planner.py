"""Plan one step of a definition from whatever is known. The work is bounded by counts alone."""

import threading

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
from asknext.kernels.jit import Floats
from asknext.methods.definitions.beam import EXHAUSTIVE, Beam
from asknext.methods.definitions.dense import Dense, state_count
from asknext.methods.definitions.grid import DOZEN_STATES, Grid, Grids

_MEMO_BYTES = 96 * 2**20
# About how many multiplications a search may do.
_SEARCH_WORK, _EXACT_WORK = 400_000, 500_000_000
_FEWEST_STATES = 64
_WIDEN = 30


def _limited(beam: Beam, work: int) -> Beam:
    return beam.with_room(max(work // (beam.workspace.likelihood.size + 500), _FEWEST_STATES))


def _most_to_pay(problem: Problem) -> float:
    """No budget from here up can ever bind."""
    tariff = problem.tariff
    parts = tariff.cost, tariff.cost_after, tariff.group_cost, tariff.surcharges
    return float(sum(part.sum() for part in parts))


class DefinitionPlanner:
    def __init__(self, problem: Problem, definition: Definition) -> None:
        self._problem, self._definition = problem, definition
        self._grids = Grids(problem, definition)
        self._per_thread = threading.local()

    def probabilities(self, evidence: Evidence, tree: Tree, node: int) -> Floats:
        return self._posterior(evidence)

    def plan(self, problem: Problem, evidence: Evidence) -> tuple[int, Floats]:
        belief, known = self._posterior(evidence), evidence.known
        askable = problem.full_prices(known.copy(), evidence.unavailable) < np.inf
        if not askable.any():
            return NOTHING, belief
        grid = self._grids.for_request(askable, evidence.values)
        askable &= grid.lattices.width > 0
        start = States.start(grid.lattices, belief, known)
        budget = evidence.budget if evidence.budget < _most_to_pay(problem) else np.inf
        small = state_count(grid.lattices, askable) <= DOZEN_STATES
        if small and budget == np.inf:
            dense = Dense(problem, grid.lattices, belief, known, askable)
            dense.solve(Effort())
            return int(dense.choose(start)[0]), belief
        beam = self._beam(grid).on_terms(problem, ~askable)
        if small:
            exhaustive = _limited(beam, _EXACT_WORK)
            exhaustive.forget()
            chosen = exhaustive.search(start, EXHAUSTIVE, budget)[1]
            if not exhaustive.abandoned:
                return int(chosen[0]), belief
        return self._bounded_search(_limited(beam, _SEARCH_WORK), start, budget), belief

    def _bounded_search(self, beam: Beam, start: States, budget: float) -> int:
        """Deeper and deeper searches. The last that fits in the states allowed has the say."""
        risk, room = (
            float(self._problem.decide_each(start.masses)[1][0]),
            len(beam.workspace.memo.entries),
        )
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

    def _beam(self, grid: Grid) -> Beam:
        kept = self._per_thread
        if getattr(kept, "grid", None) is not grid:
            kept.grid, kept.beam = (
                grid,
                Beam.over(self._problem, grid, self._definition.priors, _MEMO_BYTES, Effort().stop),
            )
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
