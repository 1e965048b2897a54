"""Which outcomes, or which bands of a number, each row of a table allows."""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from asknext.errors import Fault
from asknext.formats.problem.checks import Faults
from asknext.formats.problem.limits import MAX_OUTCOMES
from asknext.formats.rules.faults import Cells, stop_at
from asknext.formats.schema import Json, refusal
from asknext.formats.tables.cells import ANY, Spellings, key, write_name
from asknext.formats.tables.ranges import Range, Ranges, Unclear, read_ranges, write_range
from asknext.formats.wording import quoted
from asknext.kernels.jit import Floats

T = TypeVar("T")
Allowed = NDArray[np.bool_]  # [row, outcome or band]

# The number at which 5-10 and 10-20 touch is a band of its own, but a rare one.
_TOUCHING_WEIGHT = 1e-3


class Column(NamedTuple):
    allowed: Allowed
    marks: Floats  # as in `Banded`
    weights: Floats  # how often each result occurs, among those that a row allows
    unit: str | None = None


def read_column(feature: Json, place: int, cells: Cells) -> Column:
    return (_numeric if feature["kind"] == "numeric" else _categorical)(feature, place, cells)


def describe(feature: Json, column: Column, result: int) -> str:
    if feature["kind"] == "categorical":
        return f"{quoted(feature['name'])} is {write_name(feature['outcomes'][result])}"
    ends = [-math.inf, *column.marks[:-1].tolist(), math.inf]
    return f"{quoted(feature['name'])} is {write_range(ends[result], ends[result + 1])}"


def _read_each(cells: Cells, read: Callable[[str], T]) -> dict[str, T]:
    readings: dict[str, T] = {}

    def faults() -> Faults:
        for text in cells.counts:
            try:
                readings[text] = read(text)
            except Unclear as error:
                yield cells.fault(text, error)

    stop_at(faults())
    return readings


def _categorical(feature: Json, place: int, cells: Cells) -> Column:
    outcomes = feature["outcomes"]
    spellings, results = Spellings("outcome", outcomes), np.arange(len(outcomes), dtype=np.float64)
    gap = {outcomes.index(feature["missing_outcome"])} if "missing_outcome" in feature else None

    def read(text: str) -> Allowed:
        chosen = spellings.several(text) if text else gap
        allowed = np.full(len(outcomes), chosen is None)
        allowed[list(chosen or ())] = True
        return allowed

    readings = _read_each(cells, read)
    return Column(np.array([readings[t] for t in cells.texts]), results, np.ones(len(outcomes)))


def _numeric(feature: Json, place: int, cells: Cells) -> Column:
    least, most = feature.get("min", -math.inf), feature.get("max", math.inf)
    unit: str | None = feature.get("unit")

    def read(text: str) -> list[Range]:
        nonlocal unit
        if not text or key(text) in ANY:
            return [Range(-math.inf, math.inf)]
        found: Ranges = read_ranges(text)
        for own in sorted(found.units):
            unit = unit or own
            if own.casefold() != unit.casefold():
                raise Unclear(f"is in {quoted(own)}, not {quoted(unit)}. Keep to one unit.")
        if not any(above < most and least <= up_to for above, up_to in found.ranges):
            raise Unclear("lies outside the feature's `min` and `max`.")
        return found.ranges

    readings = _read_each(cells, read)
    ranges = [own for reading in readings.values() for own in reading]
    cuts = np.unique(np.array(ranges))
    cuts = cuts[np.isfinite(cuts) & (least <= cuts) & (cuts < most)]
    if len(cuts) >= MAX_OUTCOMES:
        detail = f"Its ranges part the numbers into more than {MAX_OUTCOMES:,} bands. Use fewer."
        raise refusal([Fault(("features", place, "name"), detail)])
    beyond = float(cuts[-1]) + max(abs(float(cuts[-1])), 1) if len(cuts) else max(least, 0)
    marks = np.append(cuts, min(beyond, most, sys.float_info.max))
    allowed = {
        text: np.any([(above < marks) & (marks <= up_to) for above, up_to in reading], axis=0)
        for text, reading in readings.items()
    }
    is_point = np.append(False, np.nextafter(marks[:-1], np.inf) == marks[1:])
    touching = is_point & ~np.isin(marks, [own.up_to for own in ranges if own.is_point])
    weights = np.where(touching, _TOUCHING_WEIGHT, 1)
    return Column(np.array([allowed[text] for text in cells.texts]), marks, weights, unit)
