"""A version's reading of a table that it was not built from."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from asknext.formats.outcomes import by_value, value_of
from asknext.formats.schema import Json
from asknext.formats.tables.table import MISSING, Column, Table, number_label
from asknext.formats.to_core import names_of, places
from asknext.formats.wording import quoted
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints

_FEATURES_NAMED = 3


def matcher(names: Sequence[str]) -> Callable[[str], int | None]:
    """A cell's place among the names: as it is spelled, or else by its value if only one has it."""
    spelled = places(names)
    only = {
        value: spelled[name] for value, (name, *others) in by_value(names).items() if not others
    }
    return lambda text: spelled[text] if text in spelled else only.get(value_of(text))


def read_classes(problem: Json, column: Column) -> Ints:
    return _places(column, names_of(problem["classes"])).astype(np.int64)


def read_values(problem: Json, table: Table) -> tuple[FloatTable, list[str]]:
    """Each row's features, with a gap for each cell that classify would refuse, and notes."""
    values = np.empty((table.rows, len(problem["features"])))
    outside, examples = 0, []
    for place, feature in enumerate(problem["features"]):
        column = table.columns[feature["name"]]
        empty = _empty(column)
        cells = _cells(feature, column, empty)
        if (refused := np.isnan(cells) & ~empty).any():
            outside += int(refused.sum())
            least = quoted(_least(column, refused))
            examples.append(f"{refused.sum():,} in {quoted(column.name)}, such as {least}")
        values[:, place] = cells
    if not outside:
        return values, []
    examples[_FEATURES_NAMED:] = ["and more in other columns"] * (len(examples) > _FEATURES_NAMED)
    return values, [
        f"Cells outside their feature's outcomes, or its `min` and `max`: {outside:,} "
        f"({'; '.join(examples)}). A row that is asked for one pays, and goes on without it."
    ]


def _empty(column: Column) -> Flags:
    if column.numbers is not None:
        return np.isnan(column.numbers)
    return np.asarray(column.codes == MISSING)


def _cells(feature: Json, column: Column, empty: Flags) -> Floats:
    if feature["kind"] == "categorical":
        cells = _places(column, feature["outcomes"])
        if "missing_outcome" in feature:
            cells[empty] = feature["outcomes"].index(feature["missing_outcome"])
        return cells
    if column.numbers is None:  # Text was refused with the request, so the column is empty.
        return np.full(len(empty), np.nan)
    low, high = feature.get("min", -np.inf), feature.get("max", np.inf)
    return np.where((low <= column.numbers) & (column.numbers <= high), column.numbers, np.nan)


def _places(column: Column, names: Sequence[str]) -> Floats:
    """NaN for a gap, and for a cell that matches no name."""
    codes: NDArray[np.integer] | None
    labels, codes = column.labels, column.codes
    if codes is None:
        distinct, codes = np.unique(np.asarray(column.numbers), return_inverse=True)
        labels = tuple("" if math.isnan(n) else number_label(n) for n in distinct.tolist())
    # MISSING picks the last entry.
    return np.array([*map(matcher(names), labels), None], dtype=np.float64)[codes]


def _least(column: Column, among: Flags) -> str:
    """Not the first, since the first of several columns would spell out a row."""
    if column.codes is not None:
        return column.labels[int(column.codes[among].min())]
    return number_label(float(np.asarray(column.numbers)[among].min()))
