"""The lookahead tree of a dataset, by `kernels.foresee`."""

import heapq

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree
from asknext.kernels import foresee
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Flags, Floats, Ints
from asknext.kernels.sample import Sample
from asknext.kernels.walk import DECIDE, UNSEEN, Nodes
from asknext.methods.datasets.binning import bin_rows, widest
from asknext.methods.method import Fit

_FINE_INTERVALS = 64
_MOST_NODES = 100_000


def foresight_fit(
    problem: Problem, rows: Rows, steps: int, intervals: int, smoothing: float, effort: Effort
) -> Fit:
    """If planning so far ahead takes too long, a tree with fewer steps is kept instead."""
    sample = bin_rows(problem, rows, max(_FINE_INTERVALS, intervals))
    steps = min(steps, len(problem.features))
    for tried in sorted({steps, min(steps, 2), 1}, reverse=True):
        with effort.share(0.6 if tried > 1 else 1) as part:
            tree = _unfold(problem, sample, tried, intervals, smoothing, part)
        if not part.stop[0]:
            break
    notes = (
        (f"The time limit allowed only {tried} of the {steps} `steps`.",) if tried < steps else ()
    )
    return Fit(tree, notes=notes, sample=sample)


def _unfold(
    problem: Problem, sample: Sample, steps: int, intervals: int, smoothing: float, effort: Effort
) -> Tree:
    """Nodes with the most to lose are grown first. Those that time does not reach decide."""
    count, classes = sample.mass.shape
    width = max(widest(sample), intervals)
    ends, row_ends = np.empty((2, steps + 1, width), dtype=np.int64)
    counts, masses = np.empty((2, (steps + 1) * width, classes))
    sight = foresee.Foresight(
        sample, problem.tariff, problem.losses, intervals, smoothing, problem.no_features(),
        ends, row_ends, np.empty((steps + 1, count), dtype=np.int64), counts, masses,
        np.empty((2, intervals)), np.empty((3, classes)), effort.stop,
    )  # fmt: skip

    links, node_masses = [(DECIDE, 0, 0)], [sample.mass.sum(axis=0)]
    upper: list[float] = []
    waiting: list[tuple[float, int, Ints, Flags]] = [
        (0, 0, np.arange(count), problem.no_features())
    ]
    while waiting and len(links) < _MOST_NODES:
        _, node, members, known = heapq.heappop(waiting)
        sight.known[:] = known
        _, feature = foresee.foresee(sight, members, node_masses[node], steps)
        if effort.stop[0]:
            break
        if feature == NOTHING:
            continue
        branches = foresee.branch(sight, feature, members, node_masses[node], 0)
        foresee.sort_rows(sight, feature, members, 0)
        links[node], known = (feature, len(upper), branches), known.copy()
        known[feature] = True
        upper += [*sample.upper[sample.first_bin[feature] + ends[0, : branches - 1]], np.inf]
        parts = np.split(sight.rows[0, : len(members)].copy(), row_ends[0, ends[0, :branches]])
        risks: Floats = problem.decide_each(masses[:branches])[1]
        for part, mass, risk in zip(parts[:-1], masses[:branches], risks, strict=True):
            if risk > 0:
                heapq.heappush(waiting, (-risk, len(links), part, known))
            links.append((DECIDE if len(part) else UNSEEN, 0, 0))
            node_masses.append(mass.copy() if len(part) else node_masses[node])
    features, first_edge, edge_count = np.array(links, dtype=np.int64).T.copy()
    nodes = Nodes(features, first_edge, edge_count, np.array(upper), np.arange(1, len(links)))
    return Tree.from_masses(problem, nodes, np.array(node_masses))
