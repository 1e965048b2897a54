"""The tree of least cost on the training rows, or the best one found in time."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.optimal.node import UNLIMITED, Rules
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import choose_cuts, make_sample
from asknext.methods.datasets.greedy import MAX_DEPTH, Grown, grow_tree, priced_style
from asknext.methods.datasets.solver import STACK_BYTES, Solver, make_rules
from asknext.methods.method import Fit

# Most proofs end soon, and then never pay for the other searches.
_SCOUT_AFTER_SECONDS = 0.002
_HEAD_START, _LONGEST_HEAD_START = 0.15, 2.0  # a share of the time allowed, and seconds
_stack_size_lock = threading.Lock()


def optimal_tree(
    problem: Problem, rows: Rows, max_depth: int | None, intervals: int, effort: Effort
) -> Fit:
    """One thread looks for a proof, and another backs it up."""
    cuts, coarse = choose_cuts(problem, rows, intervals)
    sample = make_sample(problem, cuts, rows.values, rows.masses(len(problem.classes)))
    notes: tuple[str, ...] = ()
    if coarse:
        notes = (
            f"Cut into at most {intervals} intervals: {', '.join(coarse)}. "
            "A lower bound or a proof holds for those cut points.",
        )
    rules = make_rules(problem, rows, sample, effort.memory // 2)
    search = _Search(problem, sample, rules, UNLIMITED if max_depth is None else max_depth)
    prover = search.solver(effort)
    with effort.share(1) as backing, ThreadPoolExecutor(2) as pool:
        # The size is a setting of the whole process, which applies when a thread starts.
        with _stack_size_lock:
            usual = threading.stack_size(STACK_BYTES)
            fallback = pool.submit(search.back_up, prover, backing)
            proof = pool.submit(search.prove, prover)
            threading.stack_size(usual)
        if proof.exception() or proof.result():
            search.over.set()
            backing.call_off()
        optimum = proof.result()
        best, bound = (optimum, optimum.cost) if optimum else fallback.result()
    assert best is not None
    cost, bound = best.cost / len(rows), bound / len(rows)
    return Fit(best.tree, cost, bound, proven=optimum is not None, notes=notes, sample=sample)


@dataclass(frozen=True)
class _Search:
    problem: Problem
    sample: Sample
    rules: Rules
    depth: int
    over: threading.Event = field(default_factory=threading.Event)

    def solver(self, effort: Effort) -> Solver:
        return Solver(
            self.problem, self.sample, self.rules, self.depth, effort.memory // 5, effort.stop
        )

    def prove(self, prover: Solver) -> Grown | None:
        optimum = prover.best_tree()
        return optimum if prover.reached_every_depth else None

    def back_up(self, prover: Solver, effort: Effort) -> tuple[Grown | None, float]:
        """Help with the proof at first. If that takes long, prepare for the time running out."""
        head_start = max(min(_HEAD_START * effort.seconds_left, _LONGEST_HEAD_START), 0)
        if self.over.wait(min(_SCOUT_AFTER_SECONDS, head_start)):
            return None, 0.0
        with effort.within(head_start) as scouting:
            if effort.threads > 1:
                self.solver(scouting).scout_for(prover)
            if self.over.wait(max(scouting.seconds_left, 0)):
                return None, 0.0
        return self._fall_back(effort)

    def _fall_back(self, effort: Effort) -> tuple[Grown, float]:
        """A greedy tree, then ever wider searches, then ever higher lower bounds."""
        style = priced_style(self.problem, 0.5, 0.0)._replace(max_depth=min(self.depth, MAX_DEPTH))
        best = grow_tree(self.problem, self.sample, style, stop=effort.stop)
        rows = len(self.sample.mass)
        bound = float(self.sample.mass.sum(axis=0) @ self.rules.least_loss)
        effort.improved(best.cost / rows, bound / rows)
        with effort.share(0.7) as widening:
            solver, breadth = self.solver(widening), 1
            while breadth < len(self.problem.features) and (found := solver.best_tree(breadth)):
                best = found if found.cost < best.cost else best
                breadth += 1 + breadth // 3
                effort.improved(best.cost / rows, bound / rows)
        del solver
        solver = self.solver(effort)
        while bound < best.cost:
            higher = solver.bound(bound + best.cost / 20)
            if not (bound < higher < np.inf and solver.reached_every_depth):
                break
            bound = min(higher, best.cost)
            effort.improved(best.cost / rows, bound / rows)
        return best, bound
