from functools import partial

import pytest

from tests.client import refused
from tests.keys import all_items, bearing, new_key
from tests.registry import add_version


@pytest.fixture
def add(database, key_id):
    return partial(add_version, database, key_id)


def found(api, path="/v1/versions", **query):
    return [f"{item['model']}{item['version']}" for item in all_items(api, path, **query)]


def test_versions_are_found_by_words_tags_and_method(api, add):
    add("a", "Größe: 100% sure", {"team": "x", "stage": "a=b"})
    add("b", "sure_thing", {"team": "X"}, method="exact")
    add("a", "", {"team": "x", "long": "é" * 10_000})
    assert found(api) == ["a1", "b1", "a2"]
    assert (
        found(api, order="newest") == found(api, tag="team", order="newest") == ["a2", "b1", "a1"]
    )
    assert found(api, model="a") == found(api, "/v1/models/a/versions") == ["a1", "a2"]
    assert found(api, q="SURE grösse") == found(api, q="%") == found(api, q="stage") == ["a1"]
    assert found(api, q="_") == found(api, method="exact") == found(api, tag="team=X") == ["b1"]
    assert found(api, tag=["team=x", "stage=a=b"]) == ["a1"]
    assert found(api, tag="long=" + "é" * 10_000) == ["a2"]
    assert found(api, "/v1/models/a/versions", tag="team=X") == found(api, q="' OR 1=1") == []
    for query in ("q=%00", "tag=%00", "order=up", "q=" + "x" * 201, "tag=a&" * 11):
        refused(api.get("/v1/versions?" + query), 422, "invalid_request")


def test_an_edit_merges_tags_and_search_follows_it(api, add):
    add(description="old", tags={"keep": "1", "drop": "2"})
    path = "/v1/models/m/versions/live"
    before = api.fetch(path)
    after = api.patch(path, json={"tags": {"drop": None, "new": "3"}}).json()
    assert after == api.fetch(path) == before | {"tags": {"keep": "1", "new": "3"}}
    api.patch(path, json={"description": "fresh"})
    assert found(api, tag="new=3", q="fresh", method="auto") == ["m1"]
    assert found(api, tag="drop") == found(api, q="old") == []
    too_many = {"tags": dict.fromkeys(map(str, range(99)), "")}
    for body in ({"problem": {}}, {"description": None}, {"tags": {"": "x"}}, too_many):
        refused(api.patch(path, json=body), 422, "invalid_request")
    assert api.fetch(path)["tags"] == after["tags"]


def test_models_are_described_and_found(api, add):
    add("heart"), add("lung")
    edit = {"description": "For the Ward", "tags": {"site": "north"}}
    assert api.patch("/v1/models/lung", json=edit).json().items() >= edit.items()

    def names(**query):
        return [model["name"] for model in all_items(api, "/v1/models", **query)]

    assert names(q="ward") == names(tag="site=north") == names(q="LUN") == ["lung"]
    assert names(order="newest") == ["lung", "heart"]
    refused(api.patch("/v1/models/x", json=edit), 404, "model_not_found")


def test_a_deleted_version_is_not_found_and_leaves_its_tags_to_no_other(api, add):
    add(), add(tags={"bad": "yes"})
    api.delete("/v1/models/m/versions/2")
    add()
    assert (found(api), found(api, tag="bad")) == (["m1", "m3"], [])


def test_a_key_sees_only_its_models_and_reports_need_the_build_role(api, add):
    add("a"), add("b")
    assert "report" not in api.fetch("/v1/versions", report="false")["items"][0]
    classifier = bearing(new_key(api, "classify"))
    assert "report" not in api.get("/v1/models/a/versions/1", headers=classifier).json()
    api.headers.update(bearing(new_key(api, "build", models=["b"])))
    assert found(api) == ["b1"]
    refused(api.get("/v1/versions?model=a"), 403, "forbidden")
    assert [model["name"] for model in api.fetch("/v1/models")["items"]] == ["b"]
    assert "report" in api.fetch("/v1/models/b/versions/1")
    diff = "/v1/models/b/versions/1/diff?against=1&against_model=a"
    refused(api.get(diff), 403, "forbidden")
