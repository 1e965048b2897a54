"""From the bytes of a file to a table: its format, then its layout, then its values."""

import io
import re
from dataclasses import replace

import chardet

from asknext.formats.tables.columns import read_columns
from asknext.formats.tables.delimited import read_delimited
from asknext.formats.tables.grid import Grid, unreadable
from asknext.formats.tables.header import take_header
from asknext.formats.tables.json_rows import read_json
from asknext.formats.tables.labels import as_typed
from asknext.formats.tables.limits import MAX_BYTES, MAX_JSON_BYTES, check_limit
from asknext.formats.tables.odd_rows import drop_blank_rows, drop_odd_rows
from asknext.formats.tables.options import UploadOptions
from asknext.formats.tables.parquet import read_parquet
from asknext.formats.tables.table import Table
from asknext.formats.tables.workbook import read_workbook
from asknext.formats.tables.written import as_written, may_hold_rules

_MAX_NOTES = 50
_CHARSETS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
# Also after a comment or a code fence, for an error about JSON and not a table of nonsense.
_JSON = re.compile(r'((```|//|/\*).*\n)?\s*(\{\s*["}]|\[\s*[\[\]{])')
_OTHER_FORMAT = re.compile(r"\A\s*(%PDF|<[?!]|<html|<table)|[\x00-\x08]", re.IGNORECASE)
_NOT_A_TABLE = (
    "The file is not CSV, TSV, xlsx, Parquet or JSON. Save it as one of these, without "
    "compression or a password. If it is text, remove control characters such as NUL, "
    "or give its charset."
)


def read(data: bytes, options: UploadOptions) -> Table:
    check_limit(len(data), MAX_BYTES, "bytes")
    notes: list[str] = []
    grid = _read_grid(data, options, notes)
    drop_blank_rows(grid, options)
    names = take_header(grid, options, notes)
    drop_odd_rows(grid, names, options, notes)
    if not (len(grid.rows) and names):
        raise unreadable("The file has no data. It needs a header and at least one row below it.")
    names = {place: as_typed(name) for place, name in names.items()}
    # Reading the columns frees their texts.
    kept = replace(grid, columns=list(grid.columns)) if may_hold_rules(grid, names) else None
    columns = read_columns(grid, names, options, notes)
    written = as_written(kept, names, columns, options) if kept else None
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"{len(notes) - _MAX_NOTES} more notes are left out."]
    return Table(len(grid.rows), columns, tuple(notes), written)


def _read_grid(data: bytes, options: UploadOptions, notes: list[str]) -> Grid:
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, options, notes)
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data, notes)
    charset = options.charset or _detect_charset(data)
    start = data[:4096].decode(charset, "replace").lstrip("\ufeff")
    if _OTHER_FORMAT.search(start):
        raise unreadable(_NOT_A_TABLE)
    if not options.charset and charset == "cp1252" and not data.isascii():
        notes.append("Read the text as cp1252. If letters look wrong, give charset.")
    text = io.TextIOWrapper(io.BytesIO(data), charset)
    try:
        if _JSON.match(start):
            check_limit(len(data), MAX_JSON_BYTES, "bytes of JSON")
            return read_json(text.read().lstrip("\ufeff"), notes)
        return read_delimited(text, options, notes)
    except UnicodeError as error:
        raise unreadable(
            f"The file holds text that is not valid {charset}. "
            "Give its character set as charset, or save it as UTF-8."
        ) from error


def _detect_charset(data: bytes) -> str:
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_CHARSETS, compat_names=False
    )
    if found["encoding"] is None:
        raise unreadable(_NOT_A_TABLE)
    return found["encoding"]
