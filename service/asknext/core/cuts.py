"""Where to cut a numeric feature of a definition. `stakes` is each class's prior times its loss."""

import numpy as np

from asknext.core.numeric import Numeric
from asknext.kernels.jit import Floats, FloatTable
from asknext.kernels.sample import informative_ends

_FINE_CELLS = 2048
_TAIL_LEVELS = np.array([0, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3])


def _fine_cells(number: Numeric) -> tuple[Floats, FloatTable]:
    """Many candidate cuts, and the probability of each cell between them as [cell, class]."""
    classes = len(number.location)
    steps = np.linspace(0, 1, max(_FINE_CELLS // 2 // classes, 4))
    tails, labels = np.append(_TAIL_LEVELS, 1 - _TAIL_LEVELS)[:, None], np.arange(classes)
    fine = np.union1d(
        number.quantile(steps[:, None], labels), number.quantile(tails, labels[~number.uniform])
    )
    fine = fine[np.abs(fine) < 1e300]
    fine = fine[:: 1 + len(fine) // _FINE_CELLS]
    # Midpoints let a cut lie inside a gap between the classes, clear of rounding at its ends.
    fine = np.union1d(fine, fine[:-1] / 2 + fine[1:] / 2)
    cells = number.between(fine).T
    return fine, np.where(cells > 1e-13, cells, 0)


def telling_cuts(number: Numeric, stakes: Floats, intervals: int) -> Floats:
    """Cuts that keep the most information: half for a new case, and half for even odds.

    The others serve cases in which earlier answers have made a rare class likely.
    """
    fine, cells = _fine_cells(number)
    ends = informative_ends(cells * stakes / stakes.sum(), intervals // 2 + 1)
    return np.asarray(fine[informative_ends(cells / len(stakes), intervals, ends)])


def even_cuts(number: Numeric, stakes: Floats, intervals: int) -> Floats:
    """Quantiles, for a feature whose information may lie in a correlation alone."""
    fine, cells = _fine_cells(number)
    below = np.cumsum(cells @ (stakes / stakes.sum() + 1 / len(stakes)) / 2)
    ends = np.searchsorted(below, np.arange(1, intervals) / intervals)
    return np.unique(fine[np.minimum(ends, len(fine) - 1)])
