import io
import random

import numpy as np
import pytest

from asknext.formats.tables import pack, profile, profiling, summarise
from tests.formats.tables.samples import as_csv, read


def profiled(rows, target=None, start=0):
    table = read(as_csv(rows))
    return profile(io.BytesIO(pack(table)), summarise(table), target, start)


@pytest.mark.parametrize(
    "numbers",
    [
        [random.Random(seed).gauss(0, 1) for seed in range(1500)],
        list(range(-3, 60)),
        [2.5] * 4,
        [7] * 4,
        [-1e99, 0.5, 1e99],
    ],
    ids=["varied", "whole", "constant", "constant and whole", "vast"],
)
def test_classes_share_the_edges_and_every_number_is_counted(numbers):
    rows = [[number, "ab"[place % 2]] for place, number in enumerate(numbers)]
    column = profiled([["x", "y"], *rows, ["", "b"]], "y")["columns"][0]
    for missing, name in enumerate("ab"):
        counts = np.histogram(numbers[missing::2], column["edges"])[0].tolist()
        assert column["by_class"][name] == {"missing": missing, "counts": counts}
    assert sum(column["counts"]) == len(numbers)


def test_few_whole_numbers_get_a_bin_each():
    column = profiled([["x", "y"], [1, "a"], [3, "a"], [3, "b"]])["columns"][0]
    assert (column["edges"], column["counts"]) == ([0.5, 1.5, 2.5, 3.5], [1, 0, 2])
    assert "by_class" not in column


def test_a_row_without_a_class_counts_only_overall():
    found = profiled([["x", "y"], ["no", "a"], ["yes", ""], ["", "a"]], "y")
    column = found["columns"][0]
    assert (found["classes"], column["outcomes"], column["counts"]) == (
        {"a": 2},
        ["no", "yes"],
        [1, 1],
    )
    assert column["by_class"] == {"a": {"missing": 1, "counts": [1, 0]}}


def test_free_text_and_empty_columns_have_only_their_gaps():
    rows = [["x", "e", "y"], *([f"id{row}", "", "a"] for row in range(1001))]
    text, empty, _ = profiled(rows, "y")["columns"]
    assert text == {"name": "x", "kind": "categorical", "missing": 0}
    assert empty["by_class"] == {"a": {"missing": 1001, "counts": []}}


def test_a_large_table_comes_in_pages(monkeypatch):
    monkeypatch.setattr(profiling, "PAGE_CELLS", 4)
    rows = [["a", "b", "c"], [1, 2, 3], [4, 5, 7]]
    first = profiled(rows)
    last = profiled(rows, start=int(first["next"]))
    assert [[c["name"] for c in page["columns"]] for page in (first, last)] == [["a", "b"], ["c"]]
    assert last["next"] is None
