"""Excel workbooks."""

import io
import re
import zipfile
import zlib

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from asknext.formats.tables.grid import Grid, grid_of_values, quoted, unreadable
from asknext.formats.tables.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS, check_limit
from asknext.formats.tables.options import UploadOptions

_CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d{1,10})""")
# What zipfile raises for a damaged, encrypted or oddly compressed archive.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def read_workbook(data: bytes, options: UploadOptions, notes: list[str]) -> Grid:
    try:
        _check_archive(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = _choose_sheet(book, options.sheet, notes)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (CalamineError, *_ZIP_ERRORS) as error:
        raise unreadable(f"The workbook is damaged ({error}). Save it again as xlsx.") from error
    # A cell merged down several rows shows its value in each, but stores it only in the first.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return grid_of_values(
        [cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows
    )


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist():
            raise unreadable(
                "The file is an archive but not an xlsx workbook. "
                "Upload the table itself, as CSV, TSV, xlsx, Parquet or JSON."
            )
        check_limit(sum(part.file_size for part in parts), MAX_WORKBOOK_BYTES, "bytes unpacked")
        for part in parts:
            with archive.open(part) as content:
                xml = content.read(part.file_size)
            if b"sheetData" in xml:
                check_limit(_span(xml), MAX_WORKBOOK_CELLS, "cells between A1 and a sheet's last")


def _span(xml: bytes) -> int:
    """Calamine allocates every cell up to the furthest, and aborts the process if it cannot."""
    height = 0
    columns = {b"A"}
    for address in _CELL_ADDRESS.finditer(xml):
        # An empty element is a cell or row with formatting only, which takes no room.
        if xml[xml.find(b">", address.end()) - 1] != ord("/"):
            columns.add(address[1])
            height = max(height, int(address[2]))
    width = 0
    for letter in max(columns, key=lambda name: (len(name), name.upper())).upper()[:8]:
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
