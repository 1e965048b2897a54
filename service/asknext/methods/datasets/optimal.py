"""The tree of least cost on the training rows, or the best one found in time."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.optimal.node import UNLIMITED, Rules
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import choose_cuts, make_sample
from asknext.methods.datasets.greedy import MAX_DEPTH, Grown, grow_tree, priced_style
from asknext.methods.datasets.solver import Solver, make_rules
from asknext.methods.method import Fit

# Most proofs end sooner, and then never pay for a second search.
_HEAD_START_SECONDS = 0.05


def optimal_tree(
    problem: Problem, rows: Rows, max_depth: int | None, intervals: int, effort: Effort
) -> Fit:
    """One thread looks for a proof. Another prepares for the case that it runs out of time."""
    cuts, coarse = choose_cuts(problem, rows, intervals)
    sample = make_sample(problem, cuts, rows.values, rows.masses(len(problem.classes)))
    notes: tuple[str, ...] = ()
    if coarse:
        notes = (
            f"Cut into at most {intervals} intervals: {', '.join(coarse)}. "
            "A lower bound or a proof holds for those cut points.",
        )
    depth = UNLIMITED if max_depth is None else max_depth
    rules = make_rules(problem, rows, sample, effort.memory // 2)
    prover = Solver(problem, sample, rules, depth, effort.memory // 4, effort.stop)
    proven = threading.Event()
    with effort.share(1) as backing, ThreadPoolExecutor(1) as pool:
        fallback = pool.submit(_fall_back, problem, sample, rules, depth, backing, proven)
        optimum = prover.best_tree()
        if optimum is not None:
            proven.set()
            backing.call_off()
            cost = optimum.cost / len(rows)
            return Fit(optimum.tree, cost, cost, proven=True, notes=notes)
        found = fallback.result()
    assert found is not None
    best, bound = found
    return Fit(best.tree, best.cost / len(rows), bound / len(rows), notes=notes)


def _fall_back(
    problem: Problem,
    sample: Sample,
    rules: Rules,
    depth: int,
    effort: Effort,
    proven: threading.Event,
) -> tuple[Grown, float] | None:
    """A greedy tree, then ever wider searches, each followed by a try at a higher lower bound."""
    if proven.wait(min(_HEAD_START_SECONDS, max(effort.seconds_left, 0) / 4)):
        return None
    style = priced_style(problem, 0.5, 0.0, 0.0)._replace(max_depth=min(depth, MAX_DEPTH))
    best = grow_tree(problem, sample, style, stop=effort.stop)
    rows, bound = len(sample.mass), float(sample.mass.sum(axis=0) @ rules.least_loss)
    effort.improved(best.cost / rows, bound / rows)
    with effort.share(0.7) as widening:
        solver, breadth = (
            Solver(problem, sample, rules, depth, effort.memory // 8, widening.stop),
            1,
        )
        while breadth < len(problem.features) and (found := solver.best_tree(breadth)):
            best, breadth = (
                min(best, found, key=lambda grown: grown.cost),
                breadth + 1 + breadth // 3,
            )
            effort.improved(best.cost / rows, bound / rows)
    solver = Solver(problem, sample, rules, depth, effort.memory // 8, effort.stop)
    while bound < best.cost and (higher := solver.bound(bound + best.cost / 20)) < np.inf:
        if higher <= bound:
            break
        bound = min(higher, best.cost)
        effort.improved(best.cost / rows, bound / rows)
    return best, bound
