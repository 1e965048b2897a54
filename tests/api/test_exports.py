import re

import pytest

from asknext.api import exports
from asknext.formats.exports.tree_json import TreeSchema
from tests.client import noisy_tests, refused
from tests.problems import example

TREE = "/v1/models/m/versions/live/tree"
KINDS = {
    "json": ("application/json", "inline; filename=m-v1.json"),
    "dot": ("text/vnd.graphviz; charset=utf-8", "attachment; filename=m-v1.dot"),
    "svg": ("image/svg+xml; charset=utf-8", "inline; filename=m-v1.svg"),
    "mermaid": ("text/plain; charset=utf-8", "inline; filename=m-v1.mmd"),
    "key": ("text/plain; charset=utf-8", "inline; filename=m-v1-key.txt"),
    "table": ("text/csv; charset=utf-8", "attachment; filename=m-v1.csv"),
    "diagram": ("image/svg+xml; charset=utf-8", "inline; filename=m-v1-diagram.svg"),
}


def test_each_format_has_its_type_and_file_name_and_runs_nothing(api):
    api.build()
    for format, expected in KINDS.items():
        response = api.get(TREE, params={"format": format})
        assert (
            response.headers["content-type"],
            response.headers["content-disposition"],
        ) == expected
        assert response.headers["content-security-policy"] == "default-src 'none'; sandbox"
        assert "rash" in response.text
    assert api.get(TREE).json() == api.fetch(TREE, format="json")


def test_the_parts_of_a_tree_make_the_whole(api):
    api.build(problem=example("chest-pain"))
    whole, found, pending = api.fetch(TREE)["nodes"], [], [0]
    assert [node["id"] for node in whole] == list(range(len(whole)))
    while pending:
        part = api.fetch(TREE, node=pending.pop(), depth=3)
        assert not TreeSchema().validate(part)
        answers = {step["feature"]: step["outcomes"][0] for step in part["path"]}
        asked = api.classify(answers=answers).json()["ask"]
        assert asked["feature"] == whole[part["root"]]["feature"]
        pending += part["cut"]
        found += [node for node in part["nodes"] if node["kind"] != "cut"]
    assert sorted(found, key=lambda node: node["id"]) == whole
    top = api.fetch(TREE, depth=1)["nodes"]
    assert len(top) + sum(node.get("hidden", 0) for node in top) == len(whole)


def test_a_tree_past_a_limit_is_refused_with_the_depth_that_fits(api):
    api.build(problem=noisy_tests(15))
    response = api.get(TREE, params={"format": "svg"})
    depth = int(
        re.search(r"`depth=(\d+)`", refused(response, 422, "export_too_large")["detail"])[1]
    )
    sizes = [len(api.fetch(TREE, depth=levels)["nodes"]) for levels in (depth, depth + 1)]
    assert sizes[0] <= 1000 < sizes[1]
    for format in ("mermaid", "diagram"):
        refused(api.get(TREE, params={"format": format}), 422, "export_too_large")


def test_a_wrong_query_is_refused_by_name(api):
    api.build()
    wrong = [("format", "png"), ("depth", 0), ("depth", "x"), ("node", 3), ("node", 10**30)]
    for name, value in [*wrong, ("node", -1), ("deep", 1)]:
        problem = refused(api.get(TREE, params={name: value}), 422, "invalid_request")
        assert problem["errors"][0]["pointer"] == f"/{name}"


@pytest.mark.settings(threads=3)
def test_drawings_cannot_take_every_thread(api):
    api.build()
    with exports._turn_to_draw(3):
        response = api.get(TREE + "?format=svg")
        assert "retry-after" in response.headers
        refused(response, 503, "service_unavailable")
        assert api.get(TREE).status_code == 200
    assert api.get(TREE + "?format=svg").status_code == 200
