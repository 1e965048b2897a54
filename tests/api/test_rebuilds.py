import hashlib
from importlib.metadata import version

import pytest

from tests.client import GLUCOSE, RASH, glucose_csv, refused
from tests.keys import bearing, new_key

FIRST = "/v1/models/m/versions/1"
SCAN = GLUCOSE | {"features": [{"name": "glucose", "cost": 2}, {"name": "scan", "cost": 1}]}


def rebuild(api, **changes):
    response = api.post(FIRST + "/rebuild", json=changes)
    assert response.status_code == 202, response.text
    return api.fetch(f"/v1/models/m/versions/{api.wait(response.json()['id'])['version']}")


def pointers(response):
    return [fault["pointer"] for fault in refused(response, 422, "invalid_request")["errors"]]


def test_a_rebuild_changes_what_it_is_told_to_and_keeps_the_rest(api):
    api.build(method={"name": "exact", "seed": 5}, tags={"approved": "yes"})
    first, same = api.fetch(FIRST), rebuild(api)
    assert same["lineage"] == first["lineage"] | {"rebuilt_from": {"model": "m", "version": 1}}
    assert (same["method"], same["tags"]) == (first["method"], {})

    dear = rebuild(
        api, costs={"rash": 10}, loss={"default": 200}, priors={"well": 0.6, "sick": 0.4}
    )
    assert dear["report"]["expected"]["total"] == pytest.approx(10 + 200 * (0.06 + 0.08))
    assert dear["lineage"]["problem_sha256"] != first["lineage"]["problem_sha256"]
    assert rebuild(api, method={}, costs={"rash": 1.0})["lineage"] == same["lineage"] | {
        "method": "auto",
        "seed": 0,
    }
    assert (api.fetch(FIRST), api.fetch("/v1/models/m")["aliases"]) == (first, {"live": 1})


def test_wrong_changes_are_pointed_at(api):
    api.build()
    changes = {"costs": {"Rash": 1}, "group_costs": {"blood": 1}}
    assert pointers(api.post(FIRST + "/rebuild", json=changes)) == [
        "/costs/Rash",
        "/group_costs/blood",
    ]
    assert pointers(api.post(FIRST + "/rebuild", json={"costs": {"rash": -1}})) == ["/costs/rash"]
    assert pointers(api.post(FIRST + "/rebuild", json={"priors": {"well": 0.9}}))


def test_new_data_tells_afresh_what_the_old_data_told(api, key_id):
    old, more = api.upload(glucose_csv()), glucose_csv() + b"300,torn,critical\n" * 20
    api.build(problem=SCAN, dataset=old, method={"folds": 0})
    second = rebuild(api, dataset=api.upload(more))
    assert "torn" in second["problem"]["features"][1]["outcomes"]
    assert "critical" in second["report"]["recall"]
    lineage = second["lineage"]
    assert lineage["data_sha256"] == hashlib.sha256(more).hexdigest()
    assert (lineage["program"], lineage["key"]) == (version("asknext"), key_id)
    api.delete(f"/v1/datasets/{old}")
    assert pointers(api.post(FIRST + "/rebuild")) == ["/dataset"]


def test_declared_outcomes_still_bind_new_data(api):
    problem = GLUCOSE | {"features": [{"name": "scan", "cost": 1, "outcomes": ["clear", "dark"]}]}
    api.build(problem=problem, dataset=api.upload(glucose_csv()), method={"folds": 0})
    other = api.upload(glucose_csv() + b"300,Dark,sick\n")
    assert pointers(api.post(FIRST + "/rebuild", json={"dataset": other})) == [
        "/problem/features/0/outcomes"
    ]


def test_only_an_admin_moves_an_alias_by_building(api):
    api.build()
    builder = bearing(new_key(api, "build"))
    for path in (FIRST + "/rebuild", "/v1/models/m/builds"):
        response = api.post(path, json={"problem": RASH, "alias": "live"}, headers=builder)
        refused(response, 403, "forbidden")
