"""What has no model of its own, or has two."""

import pytest

from tests.client import GLUCOSE, Client, glucose_csv, refused
from tests.keys import all_items, bearing, new_key


@pytest.fixture
def holding(api, app, runner):
    def holding(*models):
        client = Client.in_process(app, runner.run)
        client.headers.update(bearing(new_key(api, "admin", models=models)))
        return client

    return holding


def ids(client, path):
    return {item["id"] for item in all_items(client, path)}


def test_an_upload_belongs_to_the_models_of_its_key(api, holding):
    clients = [holding("a"), holding("b"), holding("a", "b"), api]
    a, b, both, everyones = (client.upload(glucose_csv()) for client in clients)
    seen = [ids(client, "/v1/datasets") for client in [holding("a"), *clients[1:]]]
    assert seen == [{a}, {b}, {a, b, both}, {a, b, both, everyones}]
    clients[0].build("a")
    for dataset in (b, both, everyones):
        request = {"problem": GLUCOSE, "dataset": dataset}
        refused(clients[0].post("/v1/models/a/builds", json=request), 403, "forbidden")
        refused(clients[0].ask_to_evaluate(dataset, "a"), 403, "forbidden")
    refused(clients[0].get("/v1/datasets/none"), 404, "dataset_not_found")
    refused(clients[0].ask_to_evaluate("\0", "a"), 422, "invalid_request")


def test_an_upload_job_belongs_to_them_too(holding, monkeypatch):
    monkeypatch.setattr("asknext.api.datasets.MAX_READ_AT_ONCE", 1)
    job = holding("a").post("/v1/datasets", content=glucose_csv()).headers["location"]
    assert holding("a").get(job).status_code == 200
    refused(holding("b").get(job), 403, "forbidden")


def test_a_dataset_behind_its_version_can_be_used_but_not_deleted(api, holding):
    team = holding("a")
    given, own = api.upload(glucose_csv()), team.upload(glucose_csv())
    api.build("a", problem=GLUCOSE, dataset=given)
    assert ids(team, "/v1/datasets") == {given, own}
    team.submit("a", problem=GLUCOSE, dataset=given)
    api.submit("b", problem=GLUCOSE, dataset=own)
    for dataset in (given, own):
        refused(team.delete(f"/v1/datasets/{dataset}"), 403, "forbidden")


def test_an_evaluation_shows_no_other_model_and_no_other_rows(api, holding):
    team = holding("a")
    own, other = team.upload(glucose_csv()), api.upload(glucose_csv())
    for model in "ab":
        api.build(model, problem=GLUCOSE, dataset=own)
    against = {"model": "b", "version": 1}
    refused(team.ask_to_evaluate(own, "a", against=against), 403, "forbidden")
    paired = api.ask_to_evaluate(own, "a", against=against).headers["location"]
    refused(team.get(paired), 403, "forbidden")
    single = api.ask_to_evaluate(other, "a").headers["location"]
    assert team.get(single).status_code == 200
    refused(team.get(single + "/rows"), 403, "forbidden")
    assert ids(team, "/v1/evaluations") == {single.split("/")[-1]}


def test_a_filter_cannot_name_another_model(holding):
    team = holding("a")
    for listed in ("builds", "evaluations", "comparisons", "cases", "audit"):
        assert team.get(f"/v1/{listed}?model=a").status_code == 200
        refused(team.get(f"/v1/{listed}?model=b"), 403, "forbidden")
