from asknext.formats.tables import ColumnSchema, summarise
from tests.formats.tables.samples import as_csv, read


def test_a_summary_gives_every_reading_of_its_column():
    summaries = summarise(read("x,y\n2,\n,b\n1.5,a\n"))
    assert summaries == [
        {"name": "x", "kind": "numeric", "missing": 1, "min": 1.5, "max": 2}
        | {"distinct": 2, "outcomes": ["1.5", "2"]},
        {"name": "y", "kind": "categorical", "missing": 1, "distinct": 2}
        | {"outcomes": ["a", "b"], "first_text": {"row": 3, "value": "b"}},
    ]
    assert ColumnSchema(many=True).dump(summaries) == summaries


def test_too_many_outcomes_are_not_listed():
    numbers, names = summarise(
        read(as_csv([["x", "id"], *([9 * n, f"p{n}"] for n in range(1001))]))
    )
    assert numbers == {"name": "x", "kind": "numeric", "missing": 0, "min": 0, "max": 9000}
    assert names["distinct"] == 1001
    assert "outcomes" not in names
