"""Trees that are grown at request time, on no more of a sample than a count of work allows."""

import math
from typing import NamedTuple

import numpy as np

from asknext.core.problem import Problem
from asknext.kernels.grow import Style
from asknext.kernels.jit import Flags, Floats, Ints
from asknext.kernels.sample import Sample, best_cut, count_bins
from asknext.methods.datasets.binning import widest
from asknext.methods.datasets.greedy import Grown, grow_tree

_ROWS_BEFORE_FEATURES = 2_000  # so many are kept before features are given up
_FEWEST_ROWS, _FEWEST_FEATURES = 100, 8
_ROW_WORK = 2  # of visiting a row, beside one for each class
_BIN_WORK = 32  # of weighing the cuts at a bin, in visits of rows
_RANKING_PASSES = 3
_SHALLOWEST, _DEEPEST = 3, 9


class Ground(NamedTuple):
    rows: Ints
    barred: Flags
    depth: int
    share: float  # of the weight of the rows that it stands for
    work: int

    def grow(
        self, problem: Problem, sample: Sample, style: Style, known: Flags, budget: float = np.inf
    ) -> Grown:
        style = style._replace(max_depth=self.depth)
        return grow_tree(
            problem, sample, style, rows=self.rows, known=known, barred=self.barred, budget=budget
        )


def ground_for(
    problem: Problem,
    sample: Sample,
    style: Style,
    rows: Ints,
    known: Flags,
    barred: Flags,
    work: int,
) -> Ground:
    """`work` is about how many masses one level of the tree may add up."""
    prices = np.where(known, 0, problem.full_prices(known.copy(), barred))
    features, each = np.flatnonzero(~barred & (prices < np.inf)), sample.mass.shape[1] + _ROW_WORK
    visited = max(
        min(len(rows), _ROWS_BEFORE_FEATURES), _BIN_WORK * len(sample.upper) // len(known)
    )
    most = max(work // (visited * each), _FEWEST_FEATURES)
    if len(features) > most:
        some = _spread(rows, _RANKING_PASSES * work // (len(features) * each))
        scores = gains(sample, some, features)
        scores /= (style.price_floor + prices[features]) ** style.price_power
        passed_over = features[np.argsort(-scores, kind="stable")[most:]]
        barred = barred.copy()
        barred[np.setdiff1d(passed_over, problem.tariff.requires.items)] = True
        features = features[~barred[features]]
    some = _spread(rows, work // (max(len(features), 1) * each))
    cuts = np.diff(sample.first_bin)[features].sum() * each
    depth = min(max(int(math.log2(2 * work / max(cuts, 1))), _SHALLOWEST), _DEEPEST)
    share = 1.0 if some is rows else sample.mass[some].sum() / sample.mass[rows].sum()
    return Ground(some, barred, depth, float(share), len(some) * len(features) * each)


def gains(sample: Sample, rows: Ints, features: Ints) -> Floats:
    """The information of each feature's best split."""
    classes, measured = sample.mass.shape[1], np.diff(sample.first_bin) - 1
    counts, sides = np.empty((widest(sample), classes)), np.empty((3, classes))
    found = np.empty(len(features))
    for place, feature in enumerate(features.tolist()):
        count_bins(sample, feature, rows, counts)
        found[place] = best_cut(counts[: measured[feature]], sample.ordered[feature], sides)[0]
    return found


def _spread(rows: Ints, count: int) -> Ints:
    """Steps of the golden ratio cover the rows evenly, and follow no pattern in their order."""
    if len(rows) <= (count := max(count, _FEWEST_ROWS)):
        return rows
    return rows[np.unique((np.arange(count) * 0.6180339887 % 1 * len(rows)).astype(np.int64))]
