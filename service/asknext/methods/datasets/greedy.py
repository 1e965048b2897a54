"""Greedy trees on a sample, by `kernels.grow`."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels.grow import Grower, Style, grow
from asknext.kernels.jit import Flags, Floats, Ints
from asknext.kernels.sample import Sample, new_draft
from asknext.methods.datasets.binning import widest

MAX_DEPTH = 1000
_MOST_NODE_CELLS = 20_000_000


class Grown(NamedTuple):
    cost: float  # on the sample, penalties included
    tree: Tree


def priced_style(problem: Problem, power: float, penalty: float) -> Style:
    """A style that gives the same tree when every price and loss is scaled alike."""
    prices = problem.first_prices
    floor = float(np.median(prices[prices > 0])) / 5 if prices.any() else 1.0
    return Style(floor, power, penalty, MAX_DEPTH, len(prices))


def grow_tree(
    problem: Problem,
    sample: Sample,
    style: Style,
    *,
    rows: Ints | None = None,
    known: Flags | None = None,
    barred: Flags | None = None,
    budget: float = np.inf,
    draws: Floats | None = None,
    stop: Flags | None = None,
) -> Grown:
    """Known features are free, and barred ones are never asked."""
    classes, features = len(problem.classes), len(problem.features)
    rows = np.flatnonzero(sample.mass.any(axis=1)) if rows is None else rows.copy()
    grower = Grower(
        sample=sample,
        tariff=problem.tariff,
        losses=problem.losses,
        emphasis=problem.emphasis,
        draft=new_draft(min(3 * len(rows) + features, _MOST_NODE_CELLS // classes), classes),
        known=problem.no_features() if known is None else known.copy(),
        barred=problem.no_features() if barred is None else barred,
        candidates=np.arange(features),
        draws=np.zeros(1) if draws is None else draws,
        scores=np.empty((style.rival_depth + 1, features)),
        cuts=np.empty((style.rival_depth + 1, features), dtype=np.int64),
        spare=np.empty_like(rows),
        counts=np.empty((widest(sample), classes)),
        sides=np.empty((3, classes)),
        stop=np.zeros(1, dtype=np.bool_) if stop is None else stop,
    )
    return Grown(grow(grower, style, rows, 0, 0, budget), Tree.from_draft(problem, grower.draft))


def unpriced(problem: Problem) -> tuple[Problem, Style]:
    """For learning probabilities: free tests, a loss for every impure node, and no pruning."""
    free = replace(problem.free_of_charge(), loss=1 - np.eye(len(problem.classes)))
    return free, priced_style(free, power=0.0, penalty=-1.0)
