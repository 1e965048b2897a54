import re
from xml.etree import ElementTree

import pygraphviz
import pytest

from asknext.errors import Refusal
from asknext.formats.exports import FORMATS, export, limits
from asknext.formats.exports.merging import merged
from asknext.formats.exports.selection import select
from tests.building import build
from tests.formats.exports.samples import (
    AWKWARD,
    as_json,
    awkward,
    decided_cases,
    generated,
    glucose,
)
from tests.problems import example
from tests.seeds import seeds

SVG = "{http://www.w3.org/2000/svg}"
SHOWN = {name: name for name in AWKWARD} | {
    "two\nlines": "two",
    "bell\x07\x1b\u202e": r"bell\u0007\u001b\u202e",
    " padded ": " padded",
}


@pytest.fixture(scope="module")
def chest_pain():
    return build(example("chest-pain"))


def drawing(version, format, **part):
    text = export(version.model, format, **part)
    if format == "dot":
        text = pygraphviz.AGraph(string=text).draw(format="svg", prog="dot")
    return ElementTree.fromstring(text)


def words(element):
    return [text.text.replace("\xa0", " ") for text in element.iter(f"{SVG}text")]


def boxes(root, kind):
    return [group for group in root.iter(f"{SVG}g") if group.get("class") == f"node {kind}"]


@pytest.mark.parametrize("format", ["dot", "svg", "diagram"])
def test_text_stays_text_in_graphviz(format):
    root = drawing(awkward(), format)
    assert sorted(words(box)[0] for box in boxes(root, "decide")) == sorted(SHOWN.values())
    assert words(boxes(root, "ask")[0])[:2] == ['=<"f">\\', " (<b>&)"]
    shapes = {"svg", "g", "title", "text", "polygon", "polyline", "path"}
    assert {element.tag.removeprefix(SVG) for element in root.iter()} <= shapes
    assert not [name for each in root.iter() for name in each.keys() if re.match("on|.*href", name)]  # noqa: SIM118


def test_text_stays_text_in_mermaid():
    text = export(awkward().model, "mermaid")
    labels = re.findall(r'^  n\d+\(\["(.*?)<br>', text, re.M)
    assert not re.search(r"""[<>&"'`$*\\:\[\]{}|]|%%|direction\s""", "".join(labels))
    decoded = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels]
    assert sorted(decoded) == sorted(SHOWN.values())


@pytest.mark.parametrize("format", FORMATS)
def test_a_threshold_keeps_every_digit(format):
    assert glucose().classify({"glucose": 1.9})["decision"] == "fine"
    assert set(re.findall(r"\b1\.\d{3,}\b", export(glucose().model, format))) == {"1.89999998"}


def test_a_box_has_the_name_unit_price_share_and_answers():
    assert [words(box) for box in boxes(drawing(glucose(), "svg"), "ask")] == [
        ["glucose (mmol/l)", "price 1 · 100%", "≤ 1.89999998", "> 1.89999998"],
        ["glucose (mmol/l)", "already known · 66.7%", "> 1.89999998", "and ≤ 4.95", "> 4.95"],
    ]


def test_a_drawing_says_where_it_starts_and_where_it_is_cut(chest_pain):
    root, tree = drawing(chest_pain, "svg", node=1, depth=2), as_json(chest_pain, node=1, depth=2)
    assert "tender to touch: no" in words(root)
    assert tree["cut"]
    assert {words(box)[-1] for box in boxes(root, "cut")} == {
        f"cut: go on from node {node}" for node in tree["cut"]
    }


def test_a_diagram_has_each_distinct_subtree_once(chest_pain):
    nodes = as_json(chest_pain)["nodes"]

    def shape(node):
        branches = [(b["outcomes"], shape(nodes[b["node"]])) for b in node.get("branches", ())]
        return repr((node.get("decision"), node.get("feature"), branches))

    root = drawing(chest_pain, "diagram")
    drawn = len(boxes(root, "ask") + boxes(root, "decide"))
    assert drawn == len(set(map(shape, nodes))) < len(nodes) / 2


@pytest.mark.parametrize("seed", seeds(16))
def test_merging_keeps_every_decision_and_share(seed):
    version = generated(seed)
    view = merged(select(version.model, "", 0, None, 1000, probabilities=False))

    def takes(condition, value):
        if isinstance(value, str):
            return value in condition.names
        return any(above < value <= at_most for above, at_most in condition.ends)

    for case, decision in decided_cases(version):
        node = view.nodes[0]
        while node.branches:
            value = case[node.feature["name"]]
            [node] = [view.nodes[b.node] for b in node.branches if takes(b.condition, value)]
        assert view.decisions[node.decision] == decision
    for node in list(view.nodes.values())[1:]:
        arriving = (b.share for n in view.nodes.values() for b in n.branches if b.node == node.id)
        assert sum(arriving) == pytest.approx(node.share)


def test_a_layout_that_overruns_is_stopped_and_refused(chest_pain, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DRAWING_SECONDS", 0.001)
    with pytest.raises(Refusal, match="seconds to lay out"):
        export(chest_pain.model, "svg")
