"""One small table, and the means to write it in each format and read it back."""

import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from asknext.errors import Refusal
from asknext.formats.tables import UploadOptionsSchema, read_table

COLUMNS = {
    "site": ["Zürich", "Köln", "Zürich", "New York, NY"],
    "age": [63, 41, None, 70],
    "crp": [2.5, -0.25, 1234.5, 3.0],
    "smoker": [True, False, False, True],
    "pain": ["None", "mild", None, "None"],
    "zip": ["01234", "10115", "01234", "00501"],
    "diagnosis": ["well", "sick", "well", "sick"],
}
ROWS = [list(COLUMNS), *map(list, zip(*COLUMNS.values(), strict=True))]
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS[1:]]
EXPECTED = COLUMNS | {"smoker": ["true", "false", "false", "true"]}


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def as_json(document=RECORDS):
    return json.dumps(document)


def as_parquet(columns=COLUMNS):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def read(file, **query):
    data = file.encode() if isinstance(file, str) else file
    return read_table(data, UploadOptionsSchema().load(query))


def refusal(file, **query):
    with pytest.raises(Refusal) as caught:
        read(file, **query)
    return caught.value


def values(table):
    """Each column as a list of numbers or labels, with None for gaps."""
    return {
        name: [None if number != number else number for number in column.numbers.tolist()]
        if column.kind == "numeric"
        else [column.labels[code] if code >= 0 else None for code in column.codes]
        for name, column in table.columns.items()
    }


def assert_note(table, *parts):
    [note] = table.notes
    for part in parts:
        assert part in note
