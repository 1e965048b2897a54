"""A table as bytes: an uncompressed NumPy archive, with members of its own for each column."""

import io
import json
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asknext.errors import Refusal
from asknext.formats.tables.table import Cell, Column, Table

FORMAT = 1


def pack(table: Table) -> bytes:
    members: dict[str, Any] = {}
    for place, column in enumerate(table.columns.values()):
        if column.codes is None:
            members[f"numbers{place}"] = column.numbers
        else:
            narrowest = np.min_scalar_type(-1 - len(column.labels))
            members[f"codes{place}"] = column.codes.astype(narrowest)
            members[f"labels{place}"] = _to_member(column.labels)
    columns = [
        {"name": column.name, "kind": column.kind, "first_text": column.first_text}
        for column in table.columns.values()
    ]
    index = {"format": FORMAT, "rows": table.rows, "notes": table.notes, "columns": columns}
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, index=_to_member(index), **members)
    return archive.getvalue()


def unpack(data: bytes, columns: Collection[str] | None = None) -> Table:
    """The stored table, with only those of `columns` that it has, if they are given."""
    with np.load(io.BytesIO(data), allow_pickle=False) as members:
        index = json.loads(members["index"].tobytes())
        if index["format"] != FORMAT:
            raise Refusal(
                "unknown_format",
                f"The dataset is stored in format {index['format']}. Upgrade asknext to read it.",
            )
        found = {
            entry["name"]: _column(members, place, entry)
            for place, entry in enumerate(index["columns"])
            if columns is None or entry["name"] in columns
        }
    return Table(index["rows"], found, tuple(index["notes"]))


def _to_member(document: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(document).encode(), np.uint8)


def _column(members: Mapping[str, NDArray[Any]], place: int, entry: dict[str, Any]) -> Column:
    if f"numbers{place}" in members:
        return Column(entry["name"], entry["kind"], members[f"numbers{place}"], None, ())
    codes = members[f"codes{place}"].astype(np.int32)
    labels = tuple(json.loads(members[f"labels{place}"].tobytes()))
    numbers = None
    if entry["kind"] == "numeric":
        # Labels spell their numbers exactly, and MISSING picks the NaN at the end.
        numbers = np.array([*map(float, labels), np.nan]).take(codes)
    first_text = entry["first_text"] and Cell(*entry["first_text"])
    return Column(entry["name"], entry["kind"], numbers, codes, labels, first_text)
