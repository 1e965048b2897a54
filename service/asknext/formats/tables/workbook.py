"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from asknext.formats.tables.grid import Grid, grid_of_values, unreadable
from asknext.formats.tables.limits import (
    MAX_WORKBOOK_BYTES,
    MAX_WORKBOOK_CELLS,
    check_effort,
    check_limit,
    check_unpacked,
)
from asknext.formats.tables.options import UploadOptions
from asknext.formats.wording import quoted

# An empty element is a cell with formatting only, which takes no room.
_CELL_ADDRESS = re.compile(rb' r="([A-Z]{1,3})(\d{1,10})"[^<>]{0,80}(?<!/)>')
_SHARED_TEXT = re.compile(rb"<(?:\w{1,20}:)?si[\s/>]")
_SHARED_TEXT_USE = re.compile(rb' t="s"[^<>]{0,80}>\s{0,80}<(?:\w{1,20}:)?v>(\d{1,10})<')
# What zipfile raises for a damaged, encrypted or oddly compressed archive.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def read_workbook(data: bytes, options: UploadOptions, notes: list[str]) -> Grid:
    try:
        _check_archive(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = _choose_sheet(book, options.sheet, notes)
    except (CalamineError, *_ZIP_ERRORS) as error:
        raise unreadable(
            f"The workbook cannot be read ({error}). Save it again as xlsx."
        ) from error
    grid = grid_of_values(_rows(sheet))
    grid.merges = sheet.merged_cell_ranges or ()
    return grid


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """Every row from A1. A cell merged down several rows shows its value in each of them."""
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]
    merges = sorted(sheet.merged_cell_ranges, reverse=True)
    merged: dict[int, tuple[int, object]] = {}
    repeated = 0
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        row: list[object] = [*margin]
        row += (cell.value if isinstance(cell, CellError) else cell for cell in cells)
        while merges and merges[-1][0][0] == number:
            (_, left), (bottom, _) = merges.pop()
            if left < len(row):
                merged[left] = bottom, row[left]
                repeated += len(str(row[left])) * min(bottom - number, sheet.height)
                check_unpacked(repeated, MAX_WORKBOOK_BYTES)
        for place, (bottom, value) in merged.items():
            if number <= bottom:
                row[place] = value
        yield row


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist():
            raise unreadable(
                "The file is an archive but not an xlsx workbook. "
                "Upload the table itself, as CSV, TSV, xlsx, Parquet or JSON."
            )
        unpacked = sum(part.file_size for part in parts)
        check_unpacked(unpacked, MAX_WORKBOOK_BYTES)
        cells, text_sizes, uses = 0, [], Counter[int]()
        for part in parts:
            with archive.open(part) as content:
                xml = content.read(part.file_size)
            if b"sheetData" in xml:
                span = _span(xml)
                check_limit(span, MAX_WORKBOOK_CELLS, "cells from A1 to the end of a sheet")
                cells += span
                uses.update(int(use[1]) for use in _SHARED_TEXT_USE.finditer(xml))
            if part.filename.lower().endswith("sharedstrings.xml"):
                starts = [*(text.start() for text in _SHARED_TEXT.finditer(xml)), len(xml)]
                text_sizes = [end - start for start, end in pairwise(starts)]
    # A text is stored once, but calamine copies it into every cell that uses it.
    check_unpacked(sum(size * uses[n] for n, size in enumerate(text_sizes)), MAX_WORKBOOK_BYTES)
    check_effort(cells=cells)


def _span(xml: bytes) -> int:
    """Calamine allocates every cell up to the furthest, gigabytes for a tiny file."""
    height = 0
    columns = {b"A"}
    for address in _CELL_ADDRESS.finditer(xml):
        columns.add(address[1])
        height = max(height, int(address[2]))
    width = 0
    for letter in max(columns, key=lambda name: (len(name), name)):
        width = width * 26 + letter - ord("A") + 1
    return height * width


def _choose_sheet(book: CalamineWorkbook, wanted: str | None, notes: list[str]) -> CalamineSheet:
    """The sheet asked for, or else the visible one with the most cells."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        shown = [wanted] if wanted in names else []
    if not shown:
        raise unreadable(f"Give sheet as one of the workbook's: {', '.join(map(quoted, names))}.")
    filled = []

    def size(sheet: CalamineSheet) -> int:
        if sheet.height:
            filled.append(sheet.name)
        return sheet.height * sheet.width

    chosen = max((book.get_sheet_by_name(name, load_merged_cells=True) for name in shown), key=size)
    if others := [quoted(name) for name in filled if name != chosen.name]:
        notes.append(
            f"Read the largest sheet, {quoted(chosen.name)}, and not {', '.join(others)}. "
            "To read another, give its name as sheet."
        )
    return chosen
