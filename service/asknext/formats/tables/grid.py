"""The cells of a file as text, which is where all formats meet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from asknext.errors import Refusal
from asknext.formats.tables.limits import check_shape
from asknext.formats.tables.table import Cell, number_label

# One column's cells. Arrow holds them in a fraction of the memory of Python's strings.
Texts: TypeAlias = pa.ChunkedArray
Mask: TypeAlias = NDArray[np.bool_]

_BATCH_CELLS = 200_000
_PADDING = " \t\r\n\x00\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


@dataclass
class Grid:
    columns: list[Texts]
    # Each row's number in the file, from 1, and how many cells it had before it was padded.
    rows: NDArray[np.int64]
    widths: NDArray[np.int64]
    # None until the header is found, unless the format names its columns.
    names: Texts | None = None
    # The places of columns in which the file stores fractions, and not just their spelling.
    typed: set[int] = field(default_factory=set)
    separator: str | None = None
    # The first and the last cell of each merged range, as row and column from 0.
    merges: Sequence[tuple[tuple[int, int], tuple[int, int]]] = ()

    def texts(self, place: int) -> list[str]:
        return [column[place].as_py() for column in self.columns]

    def keep(self, wanted: Mask) -> None:
        if not wanted.all():
            self.rows, self.widths = self.rows[wanted], self.widths[wanted]
            selection = pa.array(wanted)
            # One column at a time, so that the table is never in memory twice.
            for place, column in enumerate(self.columns):
                self.columns[place] = column.filter(selection)


def unreadable(detail: str) -> Refusal:
    return Refusal("unreadable_table", detail)


def texts_of(values: Iterable[str]) -> Texts:
    return pa.array(values, pa.string())


def trimmed(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, _PADDING)


def mask(flags: Texts) -> Mask:
    return np.asarray(flags, dtype=np.bool_)


def matches(texts: Texts, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def among(texts: Texts, values: Iterable[str]) -> Mask:
    return mask(pc.is_in(texts, texts_of(values)))


def first_cell(texts: Texts, rows: NDArray[np.int64], where: Mask) -> Cell:
    place = int(where.argmax())
    return Cell(int(rows[place]), texts[place].as_py())


def grid_of_texts(rows: Iterable[list[str]]) -> Grid:
    """Gather rows in batches, padding the short ones."""
    chunks: list[list[pa.Array]] = []
    widths: list[int] = []
    for batch in _batches(rows):
        done = len(widths)
        widths.extend(map(len, batch))
        width = max(len(chunks), *widths[done:])
        check_shape(len(widths), width)
        chunks.extend([pa.repeat("", done)] for _ in range(width - len(chunks)))
        # Padding is one shared empty cell after the last real one.
        cells = trimmed(pa.array([*batch, [""]], pa.list_(pa.string())).flatten())
        lengths = np.array(widths[done:])
        starts = lengths.cumsum() - lengths
        for place, column in enumerate(chunks):
            column.append(cells.take(np.where(place < lengths, starts + place, len(cells) - 1)))
    columns = [pa.chunked_array(column) for column in chunks]
    return Grid(columns, np.arange(1, len(widths) + 1), np.array(widths, np.int64))


def grid_of_values(rows: Iterable[Sequence[Any]]) -> Grid:
    """Gather rows whose cells have types, spelling each as a CSV file would."""
    typed: set[int] = set()

    def spell(place: int, value: object) -> str:
        if isinstance(value, float):
            if not value.is_integer():
                typed.add(place)
            return number_label(value)
        return "" if value is None else str(value).lower() if type(value) is bool else str(value)

    grid = grid_of_texts([spell(*cell) for cell in enumerate(row)] for row in rows)
    grid.typed = typed
    return grid


def _batches(rows: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    batch: list[list[str]] = []
    cells = 0
    for row in rows:
        batch.append(row)
        cells += len(row) + 1
        # Wide tables get more cells a batch, or their columns would be in tiny pieces.
        if cells >= _BATCH_CELLS and (len(batch) >= 200 or cells >= 10 * _BATCH_CELLS):
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch
