"""Rows below the header that are not cases: blanks, remarks, units, totals, repeated headers."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from asknext.formats.tables.grid import (
    Grid,
    Mask,
    Texts,
    among,
    first_cell,
    matches,
    quoted,
    unreadable,
)
from asknext.formats.tables.labels import GAP_MARKS, NUMBER_GAP_MARKS
from asknext.formats.tables.numbers import ANY_NUMBER, POINT_NUMBER, parse
from asknext.formats.tables.options import UploadOptions

_SAMPLE_ROWS = 200
_UNIT = r"[(\[].*[)\]]|[^\d<>=~+-].*|1/.*|10\^.*"
_TOTAL = r"(?i)((grand|sub) ?)?(totals?|totaal|totale|sum|summe|gesamt|mean|average)( .*|:)?"
_GAPS = ("", *GAP_MARKS, *NUMBER_GAP_MARKS)


def drop_blank_rows(grid: Grid, options: UploadOptions) -> None:
    blank = np.ones(len(grid.rows), np.bool_)
    for column in grid.columns:
        if blank.any():
            blank &= among(column, [""])
    grid.keep(~blank & ~np.isin(grid.rows, options.skip_rows))


def drop_odd_rows(
    grid: Grid, names: dict[int, str], options: UploadOptions, notes: list[str]
) -> None:
    # Formats that name their columns are written by programs, and hold nothing but cases.
    if grid.names is not None or not names:
        return
    kinds: dict[str, Callable[[Grid, dict[int, str]], Mask]] = {
        "a repeat of the header": _repeated_headers,
        "a remark": _remarks,
        "units": _units,
        "totals": _totals,
    }
    for kind, find in kinds.items():
        if not len(grid.rows):
            return
        odd = find(grid, names) & ~np.isin(grid.rows, options.keep_rows)
        if odd.any():
            rows, cells = grid.rows[odd], grid.texts(int(odd.argmax()))
            place = next(place for place in names if cells[place])
            notes.append(
                f"Skipped {_listed(rows.tolist())} as {kind} ({quoted(cells[place])} in column "
                f"{quoted(names[place])}). If that is data, give keep_rows={rows[0]}."
            )
            grid.keep(~odd)
    _check_widths(grid, max(names) + 1, notes)


def _listed(rows: list[int]) -> str:
    more = f" and {len(rows) - 5:,} more" * (len(rows) > 5)
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"


def _repeated_headers(grid: Grid, names: dict[int, str]) -> Mask:
    same = np.ones(len(grid.rows), np.bool_)
    for place, name in names.items():
        if same.any():
            same &= among(grid.columns[place], [name, ""])
    return same & ~among(grid.columns[max(names)], [""])


def _remarks(grid: Grid, names: dict[int, str]) -> Mask:
    """Comments, and rows with only a first cell of text that no other row has."""
    first, *others = (grid.columns[place] for place in names)
    alone = ~matches(first, ANY_NUMBER) & ~among(first, _GAPS)
    comments = matches(first, "#.*") & (grid.widths != np.median(grid.widths))
    if len(others) == 1:
        # With two columns, an empty second cell is an ordinary gap.
        alone &= (grid.widths == 1) | matches(first, r".*\s.*\s.*")
    for column in others:
        if alone.any():
            alone &= among(column, [""])
    if alone.any():
        alone &= ~among(first, pc.unique(first.filter(~alone)).to_pylist())
    return comments | (alone & ~alone.all())


def _units(grid: Grid, names: dict[int, str]) -> Mask:
    """A first row with words above columns of numbers, and nothing like the rows below."""
    words = 0
    odd = np.zeros(len(grid.rows), np.bool_)
    for place in names:
        cells = grid.columns[place][:_SAMPLE_ROWS]
        filled, numbers = ~among(cells, _GAPS), matches(cells, ANY_NUMBER)
        if filled[0]:
            if numbers[0] or among(cells[1:], [cells[0].as_py()]).any():
                return odd
            if numbers.any() and (numbers == filled)[1:].all():
                words += matches(cells[:1], _UNIT)[0]
    odd[0] = words > 0
    return odd


def _totals(grid: Grid, names: dict[int, str]) -> Mask:
    """Rows labelled as totals that have gaps or come last, and a last row that sums the rest."""
    columns = [grid.columns[place] for place in names]
    labelled = matches(columns[0], _TOTAL)
    odd = np.zeros(len(grid.rows), np.bool_)
    if labelled.any():
        for column in columns:
            gaps = among(column, [""])
            odd |= labelled & gaps & (gaps[~labelled].sum() < (~labelled).sum() / 2)
        # A label that ordinary rows have too, such as "average", is an outcome.
        odd[-1] |= labelled[-1] and labelled.sum() == 1 and _has_numbers_last(columns)
        if (labelled & ~odd).any():
            odd[:] = False
    odd[-1] |= _sums_the_rest(columns)
    return odd


def _has_numbers_last(columns: list[Texts]) -> bool:
    return any(matches(column[-1:], ANY_NUMBER)[0] for column in columns)


def _sums_the_rest(columns: list[Texts]) -> bool:
    sums = 0
    for column in columns:
        if matches(column[-1:], POINT_NUMBER)[0]:
            numbers = parse(column.filter(matches(column, POINT_NUMBER)), ".")
            if not np.isclose(numbers[:-1].sum(), numbers[-1], rtol=1e-4):
                return False
            # With few terms, a case can equal the sum by chance.
            sums += np.count_nonzero(numbers[:-1]) > 3
    return sums > 0


def _check_widths(grid: Grid, width: int, notes: list[str]) -> None:
    for place, column in enumerate(grid.columns[width:], width + 1):
        if (extra := ~among(column, [""])).any():
            row, value = first_cell(column, grid.rows, extra)
            raise unreadable(
                f"Row {row} has {quoted(value)} in column {place}, but the header ends at column "
                f"{width}. Put quotes around cells that hold the separator, or give separator, "
                f"header_row or skip_rows={row}."
            )
    if len(short := grid.rows[grid.widths < width]):
        notes.append(
            f"Found fewer than {width} cells in {_listed(short.tolist())}, and read the last "
            f"columns as missing. To leave such a row out, give skip_rows={short[0]}."
        )
