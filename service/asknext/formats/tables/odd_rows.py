"""Rows below the header that are not cases: blanks, remarks, units, totals and the like."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from asknext.formats.tables.grid import (
    Grid,
    Mask,
    Texts,
    among,
    first_cell,
    matches,
    unreadable,
)
from asknext.formats.tables.labels import GAP_MARKS, NUMBER_GAP_MARKS
from asknext.formats.tables.numbers import ANY_NUMBER, PATTERNS, parse
from asknext.formats.tables.options import UploadOptions
from asknext.formats.wording import quoted

_SAMPLE_ROWS = 200
# Enough rows to know what the table's values look like.
_FAMILIAR_ROWS = 10
_UNIT = r"[^\d<>=~+.,\x{2212}-].*|-+|1/.*|10\^.*"
_TOTAL = r"(?i)((grand|sub) ?)?(totals?|totaal|totale|sum|summe|gesamt):?"
_SUMMARY_WORD = rf"({_TOTAL}|(?i)mean|average|median):?"
_SUMMARY = rf"{_SUMMARY_WORD}( .*)?"
_GAPS = ("", *GAP_MARKS, *NUMBER_GAP_MARKS)


def drop_blank_rows(grid: Grid, options: UploadOptions) -> None:
    blank = _in_all(grid, (among(column, [""]) for column in grid.columns))
    grid.keep(~blank & ~np.isin(grid.rows, options.skip_rows))


def drop_odd_rows(
    grid: Grid, names: dict[int, str], options: UploadOptions, notes: list[str]
) -> None:
    # Formats that name their columns are written by programs, and hold nothing but cases.
    if grid.names is not None or not names:
        return
    kinds: dict[str, Callable[[Grid, dict[int, str]], Mask]] = {
        "a repeat of the header": _repeated_headers,
        "a ruled line": _ruled_lines,
        "a remark": _remarks,
        "lying below the table": partial(_below_the_table, kept=options.keep_rows),
        "units": _units,
        "totals": _totals,
    }
    for kind, find in kinds.items():
        if not len(grid.rows):
            return
        odd = find(grid, names) & ~np.isin(grid.rows, options.keep_rows)
        if odd.any():
            rows, cells = grid.rows[odd], grid.texts(int(odd.argmax()))
            place = next(place for place, cell in enumerate(cells) if cell)
            column = quoted(names[place]) if place in names else place + 1
            notes.append(
                f"Skipped {_listed(rows.tolist())} as {kind} ({quoted(cells[place])} in column "
                f"{column}). If that is data, give keep_rows={rows[0]}."
            )
            grid.keep(~odd)
    _check_widths(grid, max(names) + 1, notes)


def _listed(rows: list[int]) -> str:
    more = f" and {len(rows) - 5:,} more" * (len(rows) > 5)
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"


def _in_all(grid: Grid, masks: Iterable[Mask]) -> Mask:
    """The rows in every mask. In a clean table the first few masks settle it."""
    rows = np.ones(len(grid.rows), np.bool_)
    for mask in masks:
        rows &= mask
        if not rows.any():
            break
    return rows


def _is_familiar(cell: Texts, others: Texts) -> bool:
    """Whether a cell holds the kind of value that others in its column do."""
    if matches(cell, ANY_NUMBER)[0]:
        return bool(matches(others[:_SAMPLE_ROWS], ANY_NUMBER).any())
    return not among(cell, _GAPS)[0] and bool(among(others, cell.to_pylist()).any())


def _repeated_headers(grid: Grid, names: dict[int, str]) -> Mask:
    return _in_all(grid, (among(grid.columns[place], [name]) for place, name in names.items()))


def _ruled_lines(grid: Grid, names: dict[int, str]) -> Mask:
    # One or two dashes can be the result of a test.
    ruled = matches(grid.columns[min(names)], "[-=_]{3,}")
    rest = (matches(grid.columns[place], "[-=_]*") for place in names)
    return _in_all(grid, chain([ruled], rest))


def _remarks(grid: Grid, names: dict[int, str]) -> Mask:
    """Comments, and rows with only a first cell, of text that no other row has."""
    first, *others = (grid.columns[place] for place in names)
    comments = matches(first, "#.*") & (grid.widths != np.median(grid.widths))
    alone = _in_all(grid, (among(column, [""]) for column in others))
    if len(others) == 1:
        # With two columns, an empty second cell is an ordinary gap.
        alone &= (grid.widths == 1) | matches(first, r".*\s.*\s.*")
    if alone.any():
        usual = pc.unique(first.filter(~alone)).to_pylist()
        alone &= ~matches(first, ANY_NUMBER) & ~among(first, [*usual, *_GAPS])
    remarks: Mask = comments | (alone & ~alone.all())
    return remarks


def _below_the_table(grid: Grid, names: dict[int, str], kept: Collection[int]) -> Mask:
    """Everything after the first blank row, if it starts with nothing like the rows above."""
    odd = np.zeros(len(grid.rows), np.bool_)
    start = int((np.diff(grid.rows, prepend=grid.rows[0]) > 1).argmax())
    if start >= _FAMILIAR_ROWS and grid.rows[start] not in kept:
        columns = (grid.columns[place] for place in names)
        odd[start:] = not any(_is_familiar(cells[start:][:1], cells[:start]) for cells in columns)
    return odd


def _units(grid: Grid, names: dict[int, str]) -> Mask:
    """A first row with words above columns of numbers, and nothing like the rows below."""
    odd = np.zeros(len(grid.rows), np.bool_)
    columns = [grid.columns[place][:_SAMPLE_ROWS] for place in names]
    odd[0] = not any(_is_familiar(cells[:1], cells[1:]) for cells in columns) and any(
        _starts_with_unit(cells) for cells in columns
    )
    return odd


def _starts_with_unit(cells: Texts) -> bool:
    if not matches(cells[:1], _UNIT)[0] or among(cells[:1], [*GAP_MARKS, "*", "any", "Any"])[0]:
        return False
    numbers = matches(cells[1:], ANY_NUMBER)
    return bool(numbers.any() and (numbers | among(cells[1:], _GAPS)).all())


def _totals(grid: Grid, names: dict[int, str]) -> Mask:
    """Rows labelled as a summary that have unusual gaps, and a last row that totals the rest."""
    columns = [grid.columns[place] for place in names]
    labelled = matches(columns[0], _SUMMARY)
    odd = np.zeros(len(grid.rows), np.bool_)
    if labelled.any():
        for column in columns:
            gaps = among(column, [""])
            odd |= labelled & gaps & (2 * gaps[~labelled].sum() < (~labelled).sum())
        # "Total loss of power" is a name, if its row holds words and not just figures.
        named = odd & ~matches(columns[0], _SUMMARY_WORD)
        for column in columns[1:] if named.any() else ():
            is_word = ~matches(column, ANY_NUMBER) & ~among(column, _GAPS)
            odd &= ~(named & is_word)
        # A label that ordinary rows have too, such as "average", is an outcome.
        odd &= ~among(columns[0], columns[0].filter(labelled & ~odd).to_pylist())
    words = [cells for cells in columns if not matches(cells[-1:], ANY_NUMBER)[0]]
    if not any(_is_familiar(cells[-1:], cells[:-1]) for cells in words):
        odd[-1] |= any(matches(cells[-1:], _TOTAL)[0] for cells in words) or _ends_in_sums(columns)
    return odd


def _ends_in_sums(columns: list[Texts]) -> bool:
    sums = others = 0
    for cells in columns:
        if others <= sums + 2 and matches(cells[-1:], PATTERNS["."])[0]:
            numbers = parse(cells.filter(matches(cells, PATTERNS["."])), ".")
            # With few terms, a case can equal the sum by chance.
            if np.count_nonzero(numbers) > 4 and np.isclose(numbers[:-1].sum(), numbers[-1]):
                sums += 1
            else:
                others += 1
    return sums > others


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
