"""What a caller may say about a file, to settle what its content leaves open."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass

from marshmallow import Schema, ValidationError, fields, validate
from webargs.fields import DelimitedList

from asknext.formats.tables.limits import MAX_ROWS

# In order of preference: a comma is likelier than a tab to be part of a value.
SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape"}


@dataclass(frozen=True)
class UploadOptions:
    charset: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    skip_rows: Sequence[int] = ()
    keep_rows: Sequence[int] = ()
    missing: Sequence[str] = ()
    not_missing: Sequence[str] = ()
    spellings: str | None = None


def _check_charset(name: str) -> None:
    try:
        "a".encode(name)
        known = codecs.lookup(name).name not in _NOT_CHARSETS
    except (LookupError, ValueError):
        known = False
    if not known:
        raise ValidationError("Must be a character set, such as utf-8, utf-16 or cp1252.")


def _check_separator(name: str) -> None:
    if name not in SEPARATORS and (len(name) != 1 or name in '"\r\n'):
        raise ValidationError(f"Must be one character, or one of: {', '.join(SEPARATORS)}.")


def _row_numbers(description: str) -> DelimitedList:
    row = fields.Integer(validate=validate.Range(1, MAX_ROWS))
    return DelimitedList(row, metadata={"description": description})


class UploadOptionsSchema(Schema):
    charset = fields.String(
        validate=_check_charset,
        metadata={"description": "The character set of a text file, such as cp1250."},
    )
    separator = fields.String(
        validate=_check_separator,
        metadata={"description": f"One character, or one of: {', '.join(SEPARATORS)}."},
    )
    decimal = fields.String(
        validate=validate.OneOf([*DECIMAL_MARKS, *DECIMAL_MARKS.values()]),
        metadata={"description": "The decimal mark of numbers that are written as text."},
    )
    sheet = fields.String(metadata={"description": "The name of the workbook's sheet to read."})
    header_row = fields.Integer(
        validate=validate.Range(0, MAX_ROWS),
        metadata={"description": "The row that names the columns, from 1; 0 if there is none."},
    )
    skip_rows = _row_numbers("Rows to leave out.")
    keep_rows = _row_numbers("Rows that are data, though they look like units, totals or remarks.")
    missing = DelimitedList(
        fields.String(), metadata={"description": "More values that mean not measured."}
    )
    not_missing = DelimitedList(
        fields.String(), metadata={"description": "Values such as NA that are real outcomes."}
    )
    spellings = fields.String(
        validate=validate.OneOf(["keep", "merge"]),
        metadata={"description": "Whether outcomes such as Yes and yes stay apart or become one."},
    )
