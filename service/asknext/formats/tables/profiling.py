"""How each column's values are spread, within each class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from marshmallow import Schema, fields, validate
from numpy.typing import NDArray

from asknext.errors import Fault
from asknext.formats.schema import Json, about, refusal
from asknext.formats.tables.storage import Archive, File
from asknext.formats.tables.table import MAX_OUTCOMES, MISSING, Column
from asknext.formats.wording import quoted, unknown

BINS = 20
# A page is worked out within its request, so it has only as many columns as these allow.
PAGE_CELLS = 10_000_000
PAGE_COUNTS = 1_000_000


class SpreadSchema(Schema):
    missing = fields.Integer(required=True)
    counts = fields.List(
        fields.Integer(), required=True, metadata=about("The rows in each bin, or of each outcome.")
    )


class ColumnProfileSchema(Schema):
    name = fields.String(required=True)
    kind = fields.String(required=True, validate=validate.OneOf(["numeric", "categorical"]))
    missing = fields.Integer(required=True)
    edges = fields.List(
        fields.Float(),
        metadata=about("Of a number's bins. Each holds its lower edge, and the last holds both."),
    )
    outcomes = fields.List(fields.String())
    counts = fields.List(
        fields.Integer(),
        metadata=about(f"Over all rows. Absent for text with over {MAX_OUTCOMES:,} values."),
    )
    by_class = fields.Dict(
        fields.String(),
        fields.Nested(SpreadSchema),
        metadata=about(
            "With `target`: `missing` and `counts` again, unless most classes are one row."
        ),
    )


class ProfileSchema(Schema):
    rows = fields.Integer(required=True)
    target = fields.String(required=True, allow_none=True)
    classes = fields.Dict(
        fields.String(),
        fields.Integer(),
        required=True,
        metadata=about("The rows of each class. A row whose target is empty is in none."),
    )
    columns = fields.List(fields.Nested(ColumnProfileSchema), required=True)
    next = fields.String(
        required=True, allow_none=True, metadata=about("The `cursor` for more columns, or null.")
    )


def profile(file: File, summaries: list[Json], target: str | None, start: int) -> Json:
    """One page of a stored table's columns, from place `start`. They are read one at a time."""
    _check_target(target, {summary["name"]: summary for summary in summaries})
    archive = Archive(file)
    classes: tuple[str, ...] = ()
    groups = np.zeros(archive.rows, dtype=np.int64)  # 0 for no class, and then each class
    if target is not None:
        column = archive.column(target)
        classes, groups = column.labels, groups + np.asarray(column.codes) - MISSING
    page = list(_page(summaries[start:], archive.rows, len(classes)))
    sizes = np.bincount(groups, minlength=len(classes) + 1)[1:].tolist()
    columns = [_column_profile(archive, summary, classes, groups) for summary in page]
    # Split by an identifier, the counts would spell out each row.
    if 2 * sizes.count(1) > len(sizes):
        for shown in columns:
            shown.pop("by_class", None)
    return {
        "rows": archive.rows,
        "target": target,
        "classes": dict(zip(classes, sizes, strict=True)),
        "columns": columns,
        "next": str(start + len(page)) if start + len(page) < len(summaries) else None,
    }


def _check_target(target: str | None, columns: dict[str, Json]) -> None:
    if target is None or "outcomes" in columns.get(target, ()):
        return
    detail = (
        f"The column {quoted(target)} has more than {MAX_OUTCOMES:,} distinct values. "
        "Name a column of classes."
        if target in columns
        else unknown("column", target, columns)
    )
    raise refusal([Fault(("target",), detail)])


def _page(summaries: list[Json], rows: int, classes: int) -> Iterator[Json]:
    cells = counts = 0
    for summary in summaries:
        yield summary
        cells += rows
        counts += (classes + 1) * (BINS if "min" in summary else len(summary.get("outcomes", ())))
        if cells >= PAGE_CELLS or counts >= PAGE_COUNTS:
            break


def _column_profile(
    archive: Archive, summary: Json, classes: tuple[str, ...], groups: NDArray[np.int64]
) -> Json:
    shown = {key: summary[key] for key in ("name", "kind", "missing")}
    if summary["kind"] == "numeric":
        edges = _edges(summary)
        shown["edges"], width = edges.tolist(), len(edges) - 1
        places = _bins(archive.column(summary["name"]), edges)
    elif "outcomes" in summary:
        shown["outcomes"], width = summary["outcomes"], len(summary["outcomes"])
        places = np.asarray(archive.column(summary["name"]).codes)
    else:
        return shown  # Free text, whose labels could take more memory than all the rest.
    cells = groups * (width + 1) + places - MISSING
    counts = np.bincount(cells, minlength=(len(classes) + 1) * (width + 1)).reshape(-1, width + 1)
    shown["counts"] = counts[:, 1:].sum(axis=0).tolist()
    if classes:
        shown["by_class"] = {
            name: {"missing": own[0], "counts": own[1:]}
            for name, own in zip(classes, counts[1:].tolist(), strict=True)
        }
    return shown


def _edges(summary: Json) -> NDArray[np.float64]:
    low, high = summary["min"], summary["max"]
    if summary.get("distinct") and all(
        label.lstrip("-").isdigit() for label in summary["outcomes"]
    ):
        # Each bin spans equally many whole numbers, or the histogram would look like a comb.
        step = np.ceil((high - low + 1) / BINS)
        return np.asarray(np.arange(low - 0.5, high + step, step))
    edges = np.unique(np.linspace(low, high, BINS + 1))
    return edges if len(edges) > 1 else edges.repeat(2)


def _bins(column: Column, edges: NDArray[np.float64]) -> NDArray[Any]:
    numbers = np.asarray(column.numbers)
    return np.where(np.isnan(numbers), MISSING, np.searchsorted(edges[1:-1], numbers, "right"))
