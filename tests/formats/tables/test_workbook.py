import io
import zipfile
from datetime import date, datetime

from asknext.formats.tables import workbook as reader
from tests.formats.tables.samples import (
    EXPECTED,
    ROWS,
    assert_note,
    read,
    refusal,
    saved,
    values,
    workbook,
)


def test_the_largest_sheet_is_read_unless_another_is_named():
    data = saved(workbook(Empty=[], Key=[["code", "meaning"], [1, "a"]], Data=ROWS))
    assert values(read(data)) == EXPECTED
    assert_note(read(data), "'Data', and not 'Key'.", "sheet")
    assert values(read(data, sheet="Key")) == {"code": [1], "meaning": ["a"]}
    assert "'Empty', 'Key', 'Data'" in refusal(data, sheet="data").detail
    assert "no data" in refusal(data, sheet="Empty").detail


def test_a_hidden_sheet_is_passed_over():
    book = workbook(Data=ROWS, Old=ROWS + ROWS[1:])
    book["Old"].sheet_state = "hidden"
    assert values(read(saved(book))) == EXPECTED


def test_rows_are_numbered_as_on_the_sheet():
    rows = [[], [], *([None, *row] for row in [["x", "y"], [1, "a"], ["#DIV/0!", "a"], [3, "b"]])]
    assert_note(read(saved(workbook(Data=rows))), "'#DIV/0!' in row 5 of column 'x'")


def test_a_merged_cell_fills_its_rows():
    book = workbook(
        Data=[[], [None, "ward", "x"], [None, "a", 1], [None, None, 2], [None, None, 3]]
    )
    book["Data"].merge_cells("B3:B4")
    assert values(read(saved(book))) == {"ward": ["a", "a", None], "x": [1, 2, 3]}


def test_stored_numbers_are_never_ambiguous():
    data = saved(workbook(Data=[["stored", "typed"], [1.234, "1.234"], [2, 2]]))
    assert values(read(data, decimal="comma")) == {"stored": [1.234, 2], "typed": [1234, 2]}


def test_dates_become_iso_text():
    rows = [["x", "seen"], [1, date(2024, 1, 2)], [2, datetime(2024, 1, 2, 3, 4)]]
    assert values(read(saved(workbook(Data=rows))))["seen"] == ["2024-01-02", "2024-01-02 03:04:00"]


def test_a_far_cell_is_refused_but_far_formatting_is_not():
    book = workbook(Data=ROWS)
    book["Data"]["ZZ90000"].number_format = "0.0"
    assert values(read(saved(book))) == EXPECTED
    book["Data"]["ZZ90000"] = 1
    assert refusal(saved(book)).code == "too_large"


def test_the_unpacked_size_is_limited(monkeypatch):
    data = saved(workbook(Data=ROWS))
    monkeypatch.setattr(reader, "MAX_WORKBOOK_BYTES", len(data))
    assert "bytes unpacked" in refusal(data).detail


def test_another_kind_of_archive_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("data.csv", "x,y\n1,a\n")
    assert "not an xlsx workbook" in refusal(file.getvalue()).detail
