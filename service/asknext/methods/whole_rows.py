"""Trees for a table that keep its rows whole.

Asking what a row leaves blank copies that row into every branch. A search that goes by information
alone does so freely, and its tree can outgrow any limit where a small one would cost less.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import entr

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.evaluator import evaluate_definition
from asknext.core.mixture import unmixed
from asknext.core.policy import Policy
from asknext.core.problem import Problem
from asknext.core.states import States
from asknext.core.tree import Tree, ranks
from asknext.kernels.costs import NOTHING, next_on_way, offsets
from asknext.kernels.jit import Ints
from asknext.methods.definitions.grid import Grids
from asknext.methods.definitions.planner import DefinitionPlanner
from asknext.methods.definitions.unfold import unfold
from asknext.methods.method import Fit

# Powers of the share of cases whose row a question keeps whole.
_AVERSIONS = (4096, 16, 4, 2)
_NODES_A_RESULT, _FEWEST_NODES = 20, 10_000
_ROUNDING = 1e-12


def or_whole_rows(
    search: Callable[[Effort], Fit],
    problem: Problem,
    table: Definition,
    effort: Effort,
    rng: np.random.Generator,
) -> Fit:
    """What the search finds, unless it is unproven and one of these trees costs no more."""
    planner = DefinitionPlanner(problem, table)

    def most_cost(tree: Tree, within: Effort) -> float:
        billed = evaluate_definition(Policy(problem, problem, tree, planner), table, within, rng)
        return billed.total + 2 * (billed.standard_error or 0)

    with effort.share(0.15) as part:
        trees = _trees(*unmixed(problem, table), part)
        rivals = [(most_cost(tree, part), tree) for tree in trees]
    with effort.share(0.9) as part:
        fit = search(part)
    if fit.proven or not rivals:
        return fit
    cost, tree = min(rivals, key=lambda rival: rival[0])
    with effort.share(0.2) as part:
        return replace(fit, tree=tree) if cost <= most_cost(fit.tree, part) else fit


def _trees(problem: Problem, by_row: Definition, effort: Effort) -> Iterator[Tree]:
    """Greedy trees that leave nothing to request time, each less averse to blanks than the last."""
    grid = Grids(problem, by_row).for_build(None, effort)
    lattices, barred = grid.lattices, grid.lattices.width == 0
    askable = np.flatnonzero(~barred)
    if not len(askable):
        return
    widths = lattices.width[askable]
    chances = lattices.table[
        np.repeat(lattices.first_row[lattices.block[askable]], widths) + ranks(widths)
    ].T
    starts = offsets(widths)[:-1]
    noise = np.add.reduceat(entr(chances), starts, axis=1)
    minded = (np.add.reduceat(chances > 0, starts, axis=1) < widths).astype(np.float64)

    def choose(aversion: int, states: States) -> Ints:
        known, totals = states.digits < lattices.width, states.masses.sum(axis=1)
        beliefs = states.masses / totals[:, None]
        told = np.add.reduceat(entr(beliefs @ chances), starts, axis=1) - beliefs @ noise
        prices = np.array([problem.full_prices(own, barred) for own in known])[:, askable]
        worthwhile = (told > _ROUNDING) & (prices < problem.decide_each(beliefs)[1][:, None])
        with np.errstate(all="ignore"):
            scores = np.log(told / (prices + 1e-200)) + aversion * np.log(beliefs @ minded)
        best = askable[np.where(worthwhile, scores, -np.inf).argmax(axis=1)]
        steps = [next_on_way(problem.tariff, *pair) for pair in zip(known, best, strict=True)]
        return np.where(worthwhile.any(axis=1), steps, NOTHING)

    room = _FEWEST_NODES + _NODES_A_RESULT * len(by_row.priors)
    for aversion in _AVERSIONS:
        tree = unfold(problem, grid, by_row.priors, partial(choose, aversion), effort, room)
        if tree.hands_over:
            return
        yield tree
