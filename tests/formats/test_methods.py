from dataclasses import asdict, replace

import pytest

from asknext.formats.methods import MethodListSchema, describe_methods
from asknext.methods import METHODS
from tests.formats.editing import check, faults
from tests.formats.samples import COLUMNS, DEFINITION, LEARNED


@pytest.mark.parametrize("name", METHODS)
def test_every_option_is_filled_in(name):
    learns = "dataset" in METHODS[name].inputs
    request = {"problem": LEARNED, "dataset": "d1"} if learns else {"problem": DEFINITION}
    request["method"] = {"name": name, "seed": 7}
    expected = {"name": name} | asdict(METHODS[name].options(seed=7))
    assert check(request, COLUMNS)["method"] == expected


def test_a_method_without_a_name_is_auto():
    method = check({"problem": DEFINITION, "method": {"folds": 0}})["method"]
    assert (method["name"], method["folds"]) == ("auto", 0)


@pytest.mark.parametrize(
    ("method", "pointer", "words"),
    [
        ("exact", "", "object"),
        ({"name": "exakt"}, "/name", "Did you mean 'exact'?"),
        ({"name": ["exact"]}, "/name", "one of"),
        ({"timelimit": 1}, "/timelimit", "Did you mean 'time_limit'?"),
        ({"time_limit": 0}, "/time_limit", "0.01"),
        ({"seed": 1.5}, "/seed", "whole"),
        ({"folds": 1}, "/folds", "2 or more"),
        ({"name": "exact", "steps": 2}, "/steps", "Unknown field"),
        ({"name": "exact", "max_depth": 2}, "/max_depth", "definition"),
    ],
)
def test_a_wrong_method_is_one_fault(method, pointer, words):
    found = faults({"problem": DEFINITION, "method": method})
    assert list(found) == ["/method" + pointer]
    assert words in found["/method" + pointer]


def test_a_method_must_take_the_input(monkeypatch):
    monkeypatch.setitem(METHODS, "exact", replace(METHODS["exact"], from_definition=None))
    found = faults({"problem": DEFINITION, "method": {"name": "exact"}})
    assert "takes no definition" in found["/method/name"]


def test_the_method_list_fits_its_schema():
    methods = describe_methods()
    assert [method["name"] for method in methods] == list(METHODS)
    assert MethodListSchema().validate({"items": methods, "next": None}) == {}
