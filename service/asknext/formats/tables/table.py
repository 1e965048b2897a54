"""An uploaded table, whichever kind of file it came from."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

MISSING = -1


@dataclass(frozen=True, eq=False)
class Column:
    """Both readings of a column, since a problem may declare either kind for it."""

    name: str
    kind: Literal["numeric", "categorical"]
    # NaN where a cell is empty. None unless every other cell is a finite number.
    numbers: NDArray[np.float64] | None
    # Places in `labels`, MISSING where a cell is empty. None for numbers too varied to be outcomes.
    codes: NDArray[np.int32] | None
    labels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Table:
    rows: int
    columns: dict[str, Column]
    notes: tuple[str, ...] = ()
