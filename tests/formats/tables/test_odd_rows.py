import pytest

from tests.formats.tables.samples import assert_note, read, refusal, values

LINES = [
    "site,age,crp,y",
    *(f"{'ab'[row % 2]},{row},2.5,{'no' * (row % 2) or 'yes'}" for row in range(12)),
]
CLEAN = values(read("\n".join(LINES)))


def with_line(row, line):
    return "\n".join([*LINES[: row - 1], line, *LINES[row - 1 :]])


@pytest.mark.parametrize(
    ("row", "line", "kind"),
    [
        (2, ",years,mg/l,", "units"),
        (2, "(code),(years),,(yes/no)", "units"),
        (2, ",-,-,", "units"),
        (2, "----,---,---,-", "ruled line"),
        (6, LINES[0], "repeat of the header"),
        (6, "Second ward,,,", "remark"),
        (6, "# checked, twice", "remark"),
        (6, "Subtotal,6,10,", "totals"),
        (14, "Total,66,30,12", "totals"),
        (14, "Mean,5.5,2.5,", "totals"),
        (14, ",66,30,", "totals"),
        (14, "Source: the clinic", "remark"),
    ],
)
def test_a_row_that_is_no_case_is_skipped_with_a_note(row, line, kind):
    text = with_line(row, line)
    table = read(text)
    assert values(table) == CLEAN
    assert_note(table, f"row {row} as", kind, f"keep_rows={row}")
    assert read(text, keep_rows=str(row)).rows == 13
    assert read(text, skip_rows=str(row)).notes == ()


def test_a_second_table_is_skipped_with_a_note():
    text = with_line(14, "\ncode,meaning,,\na,north,,")
    assert values(read(text)) == CLEAN
    assert_note(read(text), "rows 15, 16", "keep_rows=15")
    assert read(text, keep_rows="15").rows == 14


@pytest.mark.parametrize(
    ("row", "line"),
    [
        (2, "a,unknown,2.5,no"),
        (14, "a,66,30,no"),
        (14, "average,1,2,no"),
        (14, "a,,,"),
        (14, "\nc,1,2,maybe"),
    ],
)
def test_unusual_cases_are_kept(row, line):
    assert read(with_line(row, line)).rows == 13


def test_negative_results_are_not_a_ruled_line():
    assert values(read("x,y\n-,-\n+,+\n-,-\n"))["y"] == ["-", "+", "-"]


def test_a_short_row_is_padded_with_a_note():
    table = read(with_line(5, "a,7"))
    assert values(table)["y"][3] is None
    assert_note(table, "row 5", "skip_rows=5")


@pytest.mark.parametrize("row", [2, 9])
def test_a_long_row_is_refused(row):
    text = with_line(row, "a,7,2,5,no")
    assert f"Row {row} has 'no' in column 5" in refusal(text).detail
    assert values(read(text, skip_rows=str(row))) == CLEAN
