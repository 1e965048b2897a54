import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.client import GLUCOSE, RASH, glucose_csv, noisy_tests, refused
from tests.keys import all_items, bearing, new_key


def test_a_definition_becomes_a_version_that_classifies(api):
    request = {"problem": RASH, "description": "first", "tags": {"z": "1", "a": "2"}}
    response = api.post("/v1/models/m/builds", json=request)
    queued = response.json()
    assert (response.status_code, queued["status"], queued["version"]) == (202, "queued", None)
    assert api.fetch(response.headers["location"]) == queued
    assert "no version yet" in refused(api.classify(), 404, "alias_not_found")["detail"]

    build = api.wait(queued["id"])
    assert (build["version"], build["error"], build["progress"]["fraction"]) == (1, None, 1)
    version = api.fetch("/v1/models/m/versions/live")
    assert version["report"]["expected"]["total"] == pytest.approx(1 + 100 * (0.05 + 0.1))
    assert (version["description"], list(version["tags"])) == ("first", ["z", "a"])
    assert (version["build"], version["method"]["name"]) == (build["id"], "auto")
    assert api.walk("m", {"rash": "yes"}) == (["rash"], "sick")


def test_a_dataset_becomes_a_version_that_classifies(api):
    dataset = api.post("/v1/datasets", content=glucose_csv()).json()["id"]
    api.build(problem=GLUCOSE, dataset=dataset, method={"folds": 0})
    assert api.fetch("/v1/models/m/versions/1")["dataset"] == dataset
    assert api.walk("m", {"glucose": 160}) == (["glucose"], "sick")
    assert api.walk("m", {"glucose": 60}) == (["glucose"], "well")


def test_a_bad_problem_is_refused_before_anything_is_stored(api):
    problem = RASH | {"loss": {"default": float("nan")}, "colour": "red"}
    response = api.post("/v1/models/m/builds", content=json.dumps({"problem": problem}))
    pointers = {fault["pointer"] for fault in refused(response, 422, "invalid_request")["errors"]}
    assert pointers == {"/problem/loss/default", "/problem/colour"}
    assert api.fetch("/v1/models")["items"] == api.fetch("/v1/builds")["items"] == []


@pytest.mark.parametrize("dataset", ["missing", "\0"])
def test_an_unknown_dataset_is_pointed_at(api, dataset):
    response = api.post("/v1/models/m/builds", json={"problem": GLUCOSE, "dataset": dataset})
    assert refused(response, 422, "invalid_request")["errors"][0]["pointer"] == "/dataset"


@pytest.mark.parametrize("name", ["Flu", "flu%20", "flu%0A", "1st", "a" * 64, "a" * 300])
def test_a_bad_model_name_is_refused(api, name):
    refused(api.post(f"/v1/models/{name}/builds", json={"problem": RASH}), 422, "invalid_name")


def test_a_definition_of_200_features_and_1000_classes_is_accepted(api):
    body = json.dumps({"problem": noisy_tests(200, classes=1000)}, indent=2)
    assert api.post("/v1/models/m/builds", content=body).status_code == 202


def test_a_cancelled_build_makes_no_version(api):
    build = api.submit()
    for _ in range(2):
        assert api.post(f"/v1/builds/{build}/cancel").json()["status"] == "cancelled"
    assert api.wait(build)["version"] is None
    assert api.fetch("/v1/models/m/versions")["items"] == []


def test_a_finished_build_cannot_be_cancelled(api):
    build = api.wait(api.submit())
    refused(api.post(f"/v1/builds/{build['id']}/cancel"), 409, "already_finished")
    assert api.fetch(f"/v1/builds/{build['id']}") == build


@pytest.mark.settings(max_queued=1)
def test_a_full_queue_says_to_come_back(api):
    waiting = api.submit()
    response = api.post("/v1/models/other/builds", json={"problem": RASH})
    refused(response, 429, "queue_full")
    assert response.headers["retry-after"]
    refused(api.get("/v1/models/other"), 404, "model_not_found")
    api.post(f"/v1/jobs/{waiting}/cancel")
    assert api.submit()


def test_builds_are_listed_newest_first_and_filtered(api):
    first, other, last = api.submit(), api.submit("other"), api.submit()
    api.post(f"/v1/builds/{other}/cancel")

    def ids(**query):
        return [build["id"] for build in api.fetch("/v1/builds", **query)["items"]]

    assert ids() == [last, other, first]
    assert ids(model="m") == ids(status="queued") == [last, first]
    assert ids(cursor=api.fetch("/v1/builds", limit=2)["next"]) == [first]


def test_the_methods_are_listed(api):
    listed = api.fetch("/v1/methods")["items"]
    assert {"auto", "exact"} <= {method["name"] for method in listed}
    assert all_items(api, "/v1/methods") == listed


@pytest.mark.settings(max_queued=1)
def test_each_key_has_a_queue_of_its_own(api):
    api.submit()
    other = bearing(new_key(api, "build"))
    sent = [api.post("/v1/models/m/builds", json={"problem": RASH}, headers=other) for _ in "12"]
    assert [response.status_code for response in sent] == [202, 429]


@pytest.mark.settings(max_queued=3)
def test_simultaneous_builds_cannot_pass_the_limit(api):
    with ThreadPoolExecutor(8) as pool:
        sent = pool.map(lambda _: api.post("/v1/models/m/builds", json={"problem": RASH}), range(8))
    assert sorted(response.status_code for response in sent) == [202] * 3 + [429] * 5


@pytest.mark.settings(max_queued=1)
def test_a_build_that_is_sent_again_is_made_once(api):
    def send(text="first", **more):
        body = {"problem": RASH} | more
        return api.post("/v1/models/m/builds", json=body, headers={"Idempotency-Key": text})

    with ThreadPoolExecutor(6) as pool:
        [build] = set(pool.map(lambda _: send().raise_for_status().json()["id"], range(6)))
    api.wait(build)
    assert (send().json()["id"], send().json()["version"]) == (build, 1)
    refused(send(description="other"), 422, "idempotency_key_reused")
    assert send("second").json()["id"] != build
    assert len(api.fetch("/v1/builds")["items"]) == 2
