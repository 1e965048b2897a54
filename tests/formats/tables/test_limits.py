import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from asknext.formats.tables import Unwieldy, limits, sparingly
from tests.formats.tables.samples import (
    ROWS,
    as_csv,
    as_json,
    as_parquet,
    read,
    refusal,
    saved,
    values,
    workbook,
)

LONG = "x" * 5000


def far_cell():
    book = workbook(Data=ROWS)
    book["Data"]["Z90"] = 1
    return saved(book)


def merged_text():
    book = workbook(Data=[["a", "b"], [LONG, 0], *([None, n] for n in range(1, 100))])
    book["Data"].merge_cells("A2:A101")
    return saved(book)


def parquet_of_prefixes(texts):
    file, encoding = io.BytesIO(), {"a": "DELTA_BYTE_ARRAY"}
    table = pa.table({"a": texts})
    pq.write_table(table, file, use_dictionary=False, column_encoding=encoding)
    return file.getvalue()


SWELLING = {
    "short rows": as_csv([[f"c{n}" for n in range(50)], *[[1, 2]] * 50]),
    "sparse objects": as_json([{f"c{n}": 1} for n in range(50)]),
    "many cells": as_parquet({"a": [0] * 2000}),
    "a dictionary": as_parquet({"a": [LONG] * 100}),
    "fixed lengths": as_parquet({"a": pa.array([LONG.encode()] * 100, pa.binary(len(LONG)))}),
    "shared prefixes": parquet_of_prefixes([LONG[:1000]] * 200),
    "a far cell": far_cell(),
    "a shared text": saved(workbook(Data=[["a", "b"], *([LONG, n] for n in range(100))])),
    "a merged text": merged_text(),
}


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(limits, "SPARING_CELLS", 1000)
    monkeypatch.setattr(limits, "SPARING_BYTES", 100_000)


@pytest.mark.parametrize("name", SWELLING)
def test_a_file_that_swells_is_not_read_sparingly(name):
    assert len(SWELLING[name]) < limits.SPARING_BYTES
    with pytest.raises(Unwieldy), sparingly():
        read(SWELLING[name])
    assert read(SWELLING[name]).rows


@pytest.mark.parametrize(
    "file", [as_csv(), as_parquet(), saved(workbook(Data=ROWS))], ids=["csv", "parquet", "xlsx"]
)
def test_a_usual_file_is(file):
    with sparingly():
        assert read(file).rows == len(ROWS) - 1


def test_text_stored_as_differences_is_read():
    texts = [f"case {number}" for number in range(70)]
    with sparingly():
        assert values(read(parquet_of_prefixes(texts))) == {"a": texts}


def test_a_file_past_the_limits_is_still_refused_at_once(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1500)
    with sparingly():
        assert refusal(SWELLING["many cells"]).code == "too_large"
