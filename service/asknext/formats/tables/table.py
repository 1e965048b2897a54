"""An uploaded table, whichever kind of file it came from."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

MISSING = -1
# The most distinct values for which a column of numbers can still be used as outcomes.
MAX_OUTCOMES = 1_000
# The largest table that can be used as a diagnostic or decision table.
MAX_RULES, MAX_RULE_CELLS = 10_000, 500_000


def number_label(number: float) -> str:
    """The one spelling of a number as an outcome, so that 1, 1.0 and 1,00 are the same."""
    return str(int(number)) if number.is_integer() and abs(number) < 1e15 else repr(number)


class Cell(NamedTuple):
    """A value and its row, numbered as in the user's file."""

    row: int
    value: str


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
    # The first cell that keeps the column from being numbers.
    first_text: Cell | None = None


class Written(NamedTuple):
    rows: list[int]  # each row's number in the file
    # By column and the row's place: the text of each cell that a rule would read another way.
    cells: dict[str, dict[int, str]]


@dataclass(frozen=True, eq=False)
class Table:
    rows: int
    columns: dict[str, Column]
    notes: tuple[str, ...] = ()
    written: Written | None = None  # of a table that is small enough to hold rules
