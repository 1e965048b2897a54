import gzip
import random

import pytest

from asknext.errors import Refusal
from asknext.formats.tables import UploadOptionsSchema, limits, reading, summarise
from tests.formats.tables import samples
from tests.formats.tables.samples import EXPECTED, as_csv, assert_note, read, refusal, values

FILES = {
    "csv": as_csv().encode(),
    "json": samples.as_json().encode(),
    "parquet": samples.as_parquet(),
    "xlsx": samples.saved(samples.workbook(Data=samples.ROWS)),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_table(kind):
    table = read(FILES[kind])
    assert values(table) == EXPECTED
    assert table.columns["crp"].labels == ("-0.25", "2.5", "3", "1234.5")
    assert (table.rows, table.notes) == (4, ())


@pytest.mark.parametrize("charset", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_usual_character_sets_are_recognised(charset):
    assert values(read(as_csv().encode(charset))) == EXPECTED


def test_a_given_charset_wins():
    data = "city,y\nŁódź,a\n".encode("cp1250")
    assert values(read(data, charset="cp1250"))["city"] == ["Łódź"]
    assert "not valid utf-8" in refusal(data, charset="utf-8").detail
    assert values(read(as_csv().encode("utf-8-sig"), charset="utf-8")) == EXPECTED


def test_an_accent_far_into_the_file_decides_its_charset():
    table = read(b"x,y\n" + b"1,a\n" * 60_000 + "2,é\n".encode("cp1252"))
    assert table.columns["y"].labels == ("a", "é")
    assert_note(table, "cp1252", "charset")


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(FILES["csv"]),
        b"%PDF-1.7\n1,2\n3,4",
        b"<html>a,b\n1,2",
        b"\xd0\xcf" + bytes(99),
    ],
    ids=["gzip", "pdf", "html", "xls"],
)
def test_other_formats_are_refused(data):
    assert "not CSV, TSV, xlsx, Parquet or JSON" in refusal(data).detail


@pytest.mark.parametrize("text", ["", "\n\n", "x,y\n", "[]", "[{}]"])
def test_a_file_without_rows_is_refused(text):
    assert "no data" in refusal(text).detail


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "CELLS"])
def test_limits_hold_for_every_format(kind, limit, monkeypatch):
    monkeypatch.setattr(limits, f"MAX_{limit}", 3)
    error = refusal(FILES[kind])
    assert error.code == "too_large"
    assert f"more than 3 {limit.lower()}" in error.detail


def test_the_limit_on_bytes_holds(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    assert "more than 10 bytes" in refusal(FILES["csv"]).detail


@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file_is_read_or_refused(kind):
    generator = random.Random(0)
    refused = 0
    for _ in range(60):
        data = bytearray(FILES[kind])
        data[generator.randrange(len(data))] = generator.randrange(256)
        if generator.random() < 0.2:
            del data[generator.randrange(len(data)) :]
        try:
            assert summarise(read(bytes(data)))
        except Refusal:
            refused += 1
    assert refused


def test_notes_are_capped():
    table = read(as_csv([[f"c{place}" for place in range(60)], ["1"] + [""] * 59]))
    assert table.notes[50:] == ("9 more notes are left out.",)


@pytest.mark.parametrize(
    "query",
    [
        {"charset": "base64"},
        {"charset": "punycode"},
        {"separator": '"'},
        {"separator": "::"},
        {"decimal": "dot"},
        {"skip_rows": "2,x"},
        {"header_row": "-1"},
    ],
)
def test_bad_options_are_refused(query):
    assert UploadOptionsSchema().validate(query).keys() == query.keys()
