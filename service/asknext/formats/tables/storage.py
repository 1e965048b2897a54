"""A table as bytes: an uncompressed NumPy archive, with members of its own for each column."""

import io
import json
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asknext.errors import Refusal
from asknext.formats.tables.table import Cell, Column, Table, Written

FORMAT = 1

File = io.RawIOBase | io.BytesIO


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
    if table.written:
        members["written"] = _to_member(table.written)
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, index=_to_member(index), **members)
    return archive.getvalue()


class Archive:
    """A stored table in a seekable file, of which only the columns asked for are read."""

    def __init__(self, file: File) -> None:
        self._members = np.load(file, allow_pickle=False)
        index = json.loads(self._members["index"].tobytes())
        if index["format"] != FORMAT:
            raise Refusal(
                "unknown_format",
                f"The dataset is stored in format {index['format']}. Upgrade asknext to read it.",
            )
        self.rows: int = index["rows"]
        self.notes = tuple(index["notes"])
        self.entries = {e["name"]: (place, e) for place, e in enumerate(index["columns"])}

    def column(self, name: str) -> Column:
        return _column(self._members, *self.entries[name])

    def written(self) -> Written | None:
        if "written" not in self._members:
            return None
        rows, cells = json.loads(self._members["written"].tobytes())
        return Written(
            rows, {name: {int(at): own[at] for at in own} for name, own in cells.items()}
        )


def unpack(file: File, columns: Collection[str] | None = None) -> Table:
    """The stored table, with only those of `columns` that it has, if they are given."""
    archive = Archive(file)
    names = (name for name in archive.entries if columns is None or name in columns)
    return Table(archive.rows, {name: archive.column(name) for name in names}, archive.notes)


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
