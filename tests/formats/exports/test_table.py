import csv
import io
import re

import pytest

from asknext.formats.exports import export
from tests.building import build
from tests.formats.exports.samples import (
    awkward,
    decided_cases,
    generated,
    glucose,
    one_test_tells_all,
    scattered,
)
from tests.seeds import seeds


def rows_of(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def assert_read_back_decides_alike(api, version, count=12, **changes):
    features = [
        {key: feature[key] for key in ("name", "kind", "outcomes", "cost") if key in feature}
        for feature in version.problem["features"]
    ]
    problem = {"table": "decision", "target": "decision", "loss": {"default": 1e9}}
    dataset = api.upload(export(version.model, "table").encode())
    api.build(problem=problem | {"features": features} | changes, dataset=dataset, alias="live")
    for case, decision in decided_cases(version, count):
        assert api.walk("m", case)[1] == decision


def test_the_table_read_back_gives_what_classify_gives(api):
    for seed in seeds(4):
        assert_read_back_decides_alike(api, generated(seed))


def test_so_it_does_with_awkward_names_and_thresholds(api):
    for version in (awkward(), glucose(), scattered()):
        assert_read_back_decides_alike(api, version, 60)
    named_decision = build(one_test_tells_all(["a", "b"], "decision"))
    assert_read_back_decides_alike(api, named_decision, target="decision_")


@pytest.mark.parametrize("names", [["refer", "1", "2"], ["1.0", "2.50", "1e3"]])
def test_so_it_does_with_names_that_are_numbers(api, names):
    assert_read_back_decides_alike(api, build(one_test_tells_all(names)))


def test_a_tree_that_asks_nothing_is_read_back_with_its_classes(api):
    version = build(one_test_tells_all(["a", "b"], cost=999))
    assert_read_back_decides_alike(api, version, classes=[{"name": "a"}, {"name": "b"}])


def test_no_cell_is_a_formula():
    cells = [cell for row in rows_of(export(awkward().model, "table")) for cell in row]
    assert '"=cmd()"' in cells
    assert not [cell for cell in cells if re.match(r"\s*[-+=@]", cell)]


def test_a_cut_has_no_decision_and_a_part_keeps_the_answers_before_it():
    assert rows_of(export(glucose().model, "table", depth=1)) == [
        ["glucose", "cut", "decision"],
        ["<= 1.89999998", "", "low"],
        ["> 1.89999998", "go on from node 2", ""],
    ]
    assert rows_of(export(glucose().model, "table", node=2))[1:] == [
        ["> 1.89999998 and <= 4.95", "fine"],
        ["> 4.95", "high"],
    ]
