import math

import pytest

from asknext.errors import Refusal
from asknext.formats.exports import FORMATS, export, limits, selection
from tests.formats.exports.samples import as_json, awkward, glucose, scattered, with_tree


@pytest.mark.parametrize("format", FORMATS)
def test_a_cut_names_the_node_to_go_on_from(format):
    mark = '"cut":[2]' if format == "json" else "from node 2"
    assert mark in export(glucose().model, format, depth=1)
    assert mark not in export(glucose().model, format, depth=2)


@pytest.mark.parametrize("format", FORMATS)
def test_what_is_planned_when_asked_is_marked_or_refused(format):
    model = with_tree(glucose(), {2: 1, math.inf: 2}, 0, None).model
    assert "plan" in export(model, format, depth=5)
    assert "plan" not in export(model, format, node=1)
    if format in ("key", "table"):
        with pytest.raises(Refusal, match=r"too large to unroll.* 50% of cases.*`depth`"):
            export(model, format)
    else:
        assert "plan" in export(model, format)


def test_json_lists_intervals_in_order_and_each_that_leads_to_the_root():
    assert [b["node"] for b in as_json(scattered())["nodes"][0]["branches"]] == [1, 2, 1, 3, 2]
    assert as_json(scattered(), node=2)["path"] == [
        {"feature": "glucose", "above": -1e-7, "at_most": 2},
        {"feature": "glucose", "above": 5, "at_most": None},
    ]


def test_a_tree_may_be_thousands_deep():
    chain = [each for n in range(2000) for each in ({n: 2 * n + 1, math.inf: 2 * n + 2}, n % 3)]
    model = with_tree(glucose(), *chain, 0).model
    assert "\n2000. glucose" in export(model, "key")
    assert len(export(model, "table").splitlines()) == 2002


def test_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MERMAID_CHARACTERS", 500)
    with pytest.raises(Refusal, match="more than 500 characters"):
        export(awkward().model, "mermaid")
    monkeypatch.setattr(selection, "MAX_CHARACTERS", 100)
    with pytest.raises(Refusal, match="more than 100 characters"):
        export(awkward().model, "json")
