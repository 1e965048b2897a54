"""Cut numbers into bins, and put rows into the form that the kernels read."""

from collections.abc import Mapping

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.costs import offsets
from asknext.kernels.jit import Floats, FloatTable, Ints
from asknext.kernels.sample import Sample, informative_ends

_FINE_BINS = 2048
_MOST_MASS_CELLS = 50_000_000


def between(below: Floats, above: Floats) -> Floats:
    """Midpoints without rounding noise, so that 0.1 and 0.2 give 0.15."""
    tidy = np.array([float(f"{middle:.12g}") for middle in (below / 2 + above / 2).tolist()])
    return np.where((below <= tidy) & (tidy < above), tidy, below)


def cuts_of(numbers: Floats, rows: Rows, intervals: int) -> tuple[Floats, bool]:
    """Thresholds for one feature, and whether they part every two of its values.

    Most are quantiles. The others are where the classes change, which may be far in a tail.
    """
    distinct, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if len(distinct) <= intervals:
        return between(distinct[:-1], distinct[1:]), True

    def quantile_ends(bins: int) -> Ints:
        ends = np.searchsorted(counts.cumsum(), np.arange(1, bins) * counts.sum() / bins)
        return np.unique(np.minimum(ends, len(distinct) - 2))

    fine = quantile_ends(_FINE_BINS) if len(distinct) > _FINE_BINS else np.arange(len(distinct) - 1)
    measured, classes = ~np.isnan(numbers), int(rows.labels.max()) + 1
    cells = np.searchsorted(distinct[fine], numbers[measured]) * classes + rows.labels[measured]
    masses = np.bincount(cells, rows.weights[measured], (len(fine) + 1) * classes).astype(
        np.float64
    )
    telling = fine[informative_ends(masses.reshape(-1, classes), min(intervals // 4, 16) + 1)]
    ends = np.union1d(telling, quantile_ends(intervals - len(telling)))
    return between(distinct[ends], distinct[ends + 1]), False


def choose_cuts(
    problem: Problem, rows: Rows, intervals: int
) -> tuple[dict[int, Floats], list[str]]:
    """The thresholds of every number, and the names of those that have too many values."""
    cuts, coarse = {}, []
    rows = Rows(rows.values, rows.labels, rows.weights * problem.emphasis[rows.labels])
    for feature in np.flatnonzero(problem.numeric).tolist():
        cuts[feature], complete = cuts_of(rows.values[:, feature].copy(), rows, intervals)
        if not complete:
            coarse.append(problem.features[feature].name)
    return cuts, coarse


def make_sample(
    problem: Problem, cuts: Mapping[int, Floats], values: FloatTable, masses: FloatTable
) -> Sample:
    bins, uppers = np.empty(values.shape[::-1], dtype=np.uint16), []
    for place, feature in enumerate(problem.features):
        if feature.numeric:
            upper = np.append(cuts[place], [np.inf, np.nan])
            bins[place] = np.searchsorted(upper, values[:, place])
        else:
            upper = np.append(np.arange(len(feature.outcomes)), np.nan)
            bins[place] = np.fmin(values[:, place], len(feature.outcomes))
        uppers.append(upper)
    masses = np.ascontiguousarray(masses)
    return Sample(bins, masses, problem.numeric, offsets(map(len, uppers)), np.concatenate(uppers))


def fitting_memory(problem: Problem, rows: Rows, rng: np.random.Generator) -> Rows:
    """A sample holds a mass for every row and class."""
    return rows.at_most(_MOST_MASS_CELLS // len(problem.classes), rng)


def bin_rows(problem: Problem, rows: Rows, intervals: int) -> Sample:
    cuts, _ = choose_cuts(problem, rows, intervals)
    return make_sample(problem, cuts, rows.values, rows.masses(len(problem.classes)))


def thinned(sample: Sample, count: int, rng: np.random.Generator) -> Sample:
    """About so many rows that stand for a sample, in which rare classes keep more of theirs."""
    if len(sample.mass) <= count:
        return sample
    shares = sample.mass.sum(axis=0) / sample.mass.sum()
    importance = sample.mass @ (1 + 0.25 / (len(shares) * np.maximum(shares, 1e-200)))
    chance = np.minimum(importance * count / importance.sum(), 1)
    kept = np.flatnonzero(rng.random(len(chance)) < chance)
    mass = sample.mass[kept] / chance[kept, None]
    # A row that stands for many is still one row's evidence.
    mass *= min(1, len(kept) / mass.sum())
    return sample._replace(bins=np.ascontiguousarray(sample.bins[:, kept]), mass=mass)


def values_of(sample: Sample) -> FloatTable:
    """A value for each cell, which every threshold treats like the real one."""
    return np.ascontiguousarray(sample.upper[sample.first_bin[:-1] + sample.bins.T])


def totals(masses: FloatTable, groups: Ints, count: int = 0) -> FloatTable:
    """The class masses of each group of rows."""
    sums = [np.bincount(groups, own, count) for own in masses.T]
    return np.column_stack(sums).astype(np.float64)


def widest(sample: Sample) -> int:
    """The most bins that a feature has, with the one for gaps."""
    return int(np.diff(sample.first_bin).max())
