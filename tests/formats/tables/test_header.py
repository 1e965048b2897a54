import pytest

from tests.formats.tables.samples import EXPECTED, as_csv, assert_note, read, refusal, values


@pytest.mark.parametrize(
    "title",
    [
        "Heart study",
        "Heart study,,,,,,",
        "Exported,2024-01-02",
        "Patient,,Lab,History,,Address,Result",
        "# one, two, three, four, five, six, seven, eight",
    ],
)
def test_a_title_is_skipped_with_a_note(title):
    table = read(f"{title}\n\n{as_csv()}")
    assert values(table) == EXPECTED
    assert_note(table, "Skipped 1 title row", "row 3", "header_row")


def test_the_header_row_can_be_given():
    table = read("made,today\nx,y\n1,a\n", header_row="2")
    assert (values(table), table.notes) == ({"x": [1], "y": ["a"]}, ())
    assert "Row 9 is empty" in refusal("x,y\n1,a\n", header_row="9").detail


def test_a_file_without_a_header_gets_a_note():
    text = "1,2,a\n3,4,b\n5,6,a\n"
    assert_note(read(text), "looks like data", "header_row=0")
    assert values(read(text, header_row="0"))["column_1"] == [1, 3, 5]


def test_an_index_column_is_given_a_name():
    table = read(",x,y\n0,5,a\n1,6,b\n")
    assert values(table) == {"column_1": [0, 1], "x": [5, 6], "y": ["a", "b"]}
    assert_note(table, "Column 1 has no name")


def test_equal_names_are_refused_and_similar_ones_noted():
    assert "Columns 1 and 3 are both called 'x'" in refusal("x,y, x\n1,2,3\n").detail
    assert_note(read('[{"age": 1}, {"Age": 2}]'), "'age' and 'Age'")
