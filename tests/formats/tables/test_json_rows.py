import pytest

from tests.formats.tables.samples import (
    COLUMNS,
    EXPECTED,
    RECORDS,
    ROWS,
    as_json,
    assert_note,
    read,
    refusal,
    values,
)

SHAPES = {
    "lines": "\n".join(map(as_json, RECORDS)),
    "wrapped": as_json({"count": 4, "rows": RECORDS}),
    "lists": as_json(ROWS),
    "names apart": as_json({"columns": ROWS[0], "data": ROWS[1:]}),
    "columns": as_json(COLUMNS),
    "gaps left out": as_json(
        [{name: value for name, value in row.items() if value is not None} for row in RECORDS]
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_usual_shapes_give_the_clean_table(shape):
    assert values(read(SHAPES[shape])) == EXPECTED


def test_a_nested_column_is_left_out_with_a_note():
    table = read('[{"x": 1, "lab": null}, {"x": 2, "lab": {"crp": 5}}]')
    assert values(table) == {"x": [1, 2]}
    assert_note(table, "'lab'", "row 2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"x": 1},\n]', "line 2"),
        ('```json\n[{"x": 1, "y": 2}]\n```', "not valid JSON"),
        ('[{"x": 1, "x": 2}]', "'x' twice"),
        ('[{"x": 1}, 2]', "Row 2 is not an object"),
        ('{"train": [{"x": 1}], "test": [{"x": 2}]}', "exactly one table"),
        ('{"x": [1, 2], "y": [1]}', "exactly one table"),
        ('[{"\\ud800": 1}]', "not valid utf-8"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_bad_json_is_refused_with_its_cause(text, cause):
    assert cause in refusal(text).detail


def test_csv_may_start_with_a_bracket():
    assert values(read("[x],[y]\n1,a\n")) == {"[x]": [1], "[y]": ["a"]}
