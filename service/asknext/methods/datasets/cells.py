"""Cut the whole space into a grid of cells. Each cut goes across every cell."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from asknext.core.problem import Problem
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import totals
from asknext.methods.datasets.greedy import priced_style

_PRICE_POWER = 0.5


class Cut(NamedTuple):
    feature: int
    last_bin: int | None  # of a number's lower part. A category is cut into all its outcomes.


def refined(cells: Ints, parts: np.ndarray) -> Ints:
    """The cell of each row, once the rows with different `parts` are apart."""
    return np.unique(cells * (int(parts.max()) + 1) + parts, return_inverse=True)[1]


def in_mixed_cells(masses: FloatTable, cells: Ints) -> Flags:
    return np.asarray((np.count_nonzero(totals(masses, cells), axis=1) > 1)[cells])


def _impurity(masses: FloatTable) -> Floats:
    masses = np.maximum(masses, 0)
    return np.asarray(entr(masses).sum(axis=1) - entr(masses.sum(axis=1)))


def _best_cut(
    sample: Sample, feature: int, rows: Ints, cells: Ints, stakes: FloatTable
) -> tuple[float, Cut]:
    """The cut that adds the most information over all cells, or a negative amount if none parts."""
    bins = sample.bins[feature, rows].astype(np.int64)
    gap = sample.first_bin[feature + 1] - sample.first_bin[feature] - 1
    keys, groups = np.unique(cells * (gap + 1) + bins, return_inverse=True)
    (cell, bin_), parts, whole = (
        np.divmod(keys, gap + 1),
        totals(stakes, groups),
        totals(stakes, cells),
    )
    if not sample.ordered[feature]:
        gain = (_impurity(whole).sum() - _impurity(parts).sum()) / max(np.log2(gap), 1)
        return (max(float(gain), 0) if len(parts) > len(whole) else -1), Cut(feature, None)
    below = parts.cumsum(axis=0) - (whole.cumsum(axis=0) - whole)[cell]
    gains = _impurity(whole)[cell] - _impurity(below) - _impurity(whole[cell] - below)
    inner = np.append(np.diff(cell) == 0, False)

    def by_cut(amounts: np.ndarray) -> Floats:
        """A cell's amount at one of its bins holds for every cut up to its next bin."""
        return np.bincount(bin_, np.diff(amounts * inner, prepend=0), gap + 1).cumsum()[: gap - 1]

    scores = np.where(by_cut(np.ones(len(keys))) > 0.5, np.maximum(by_cut(gains), 0), -1)
    if not len(scores):
        return -1, Cut(feature, 0)
    return float(scores.max()), Cut(feature, int(np.argmax(scores >= scores.max() - 1e-9)))


def successive_cuts(problem: Problem, sample: Sample, dearest: float) -> Iterator[tuple[Cut, Ints]]:
    """Each next cut of most information per price, with the cell of each row after it."""
    cells, paid = np.zeros(len(sample.mass), dtype=np.int64), problem.no_features()
    floor = priced_style(problem, _PRICE_POWER, 0.0).price_floor
    while len(rows := np.flatnonzero(in_mixed_cells(sample.mass, cells))):
        own_cells = np.unique(cells[rows], return_inverse=True)[1]
        stakes = sample.mass[rows] * problem.emphasis
        prices = np.where(paid, 0, problem.full_prices(paid, problem.no_features()))
        best, chosen = 0.0, None
        for feature in np.flatnonzero(prices < dearest).tolist():
            gain, cut = _best_cut(sample, feature, rows, own_cells, stakes)
            score = (gain + 1e-6) / (floor + prices[feature]) ** _PRICE_POWER
            if score > best * (1 + 1e-9):
                best, chosen = score, cut
        if chosen is None:
            return
        paid[problem.in_order([chosen.feature], paid)] = True
        bins = sample.bins[chosen.feature]
        cells = refined(cells, bins if chosen.last_bin is None else bins > chosen.last_bin)
        yield chosen, cells
