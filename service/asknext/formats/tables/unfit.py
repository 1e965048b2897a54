"""Columns that are unlikely to be of use as features."""

import re
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from asknext.formats.tables.table import MAX_OUTCOMES, MISSING, Column

Unfit = Literal["empty", "constant", "dates", "identifier", "free_text"]

# Among fewer, measurements too may all differ.
_FEWEST_VALUES = 30
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./-])\d\d?\1(\d\d){1,2}\b")
_NAMES_A_RECORD = re.compile(r"(?i:(?<![a-z])(id|mrn|no|nr|number|ref|serial)|#)\W*$|[a-z]I[Dd]$")


def why_unfit(column: Column) -> Unfit | None:
    if column.codes is not None and len(column.labels) < 2:
        return "constant" if column.labels else "empty"
    if column.kind == "numeric":
        numbers = np.asarray(column.numbers)
        return "identifier" if identifies(column.name, numbers[~np.isnan(numbers)], True) else None
    if all(map(_DATE.match, column.labels)):
        return "dates"
    codes = np.asarray(column.codes)
    if identifies(column.name, codes[codes != MISSING], False):
        return "identifier"
    return "free_text" if len(column.labels) > MAX_OUTCOMES else None


def identifies(name: str, values: NDArray[Any], numeric: bool, stride: int = 1) -> bool:
    """Whether nearly every row has a value of its own. `values` are those of every `stride`th row.

    That is so of many measurements too, so numbers must also count up, or be named as a record's.
    """
    if len(values) < _FEWEST_VALUES:
        return False
    if numeric:
        counts_up = values.max() < values.min() + 2 * stride * len(values)
        if not (counts_up or _NAMES_A_RECORD.search(name)) or (values != np.rint(values)).any():
            return False
    return bool(len(np.unique(values)) >= 0.95 * len(values))
