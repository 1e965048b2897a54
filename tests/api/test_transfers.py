import hashlib
import random

import pytest

from asknext.methods import METHODS
from tests.client import RASH, refused
from tests.keys import bearing, new_key
from tests.problems import example
from tests.stored.make import PUMPS, classify_requests, pumps_csv


def export(api, version=1):
    return api.get(f"/v1/models/m/versions/{version}/export").raise_for_status().content


def bring(api, file, model="copy", **query):
    return api.post(f"/v1/models/{model}/imports", content=file, params=query)


def assert_same_replies(api, number, copy):
    problem = api.fetch(f"/v1/models/m/versions/{number}")["problem"]
    for request in classify_requests(problem, random.Random(number)):
        original = api.classify("m", version=number, **request).raise_for_status().json()
        named = {"model": "copy", "version": copy["version"]}
        assert api.classify("copy", version=copy["version"], **request).json() == original | named


@pytest.mark.parametrize("source", ["definition", "dataset"])
def test_every_method_gives_the_same_replies_once_imported(api, source):
    request = {"problem": example("chest-pain")}
    if source == "dataset":
        request = {"problem": PUMPS, "dataset": api.upload(pumps_csv())}
    imported = 0
    for name in [name for name, method in METHODS.items() if source in method.inputs]:
        build = api.wait(
            api.submit(method={"name": name, "time_limit": 0.5, "folds": 0}, **request)
        )
        if number := build["version"]:
            response = bring(api, export(api, number))
            assert response.status_code == 201, (name, response.text)
            assert_same_replies(api, number, response.json())
            imported += 1
    assert imported > len(METHODS) / 2


def test_an_import_keeps_the_version_and_says_where_it_came_from(api):
    dataset = api.upload(pumps_csv())
    api.build(problem=PUMPS, dataset=dataset, method={"folds": 0}, description="é", tags={"a": "b"})
    original, file = api.fetch("/v1/models/m/versions/1"), export(api)
    assert export(api, "live") == file
    response = bring(api, file, alias="next")
    copy = response.json()
    assert api.fetch(response.headers["location"]) == copy
    for name in ("problem", "report", "method", "description", "tags", "format"):
        assert copy[name] == original[name]
    source = {"model": "m", "version": 1, "sha256": hashlib.sha256(file).hexdigest()}
    assert copy["lineage"] == original["lineage"] | {"imported_from": source}
    assert (copy["dataset"], copy["build"]) == (None, None)
    assert api.fetch("/v1/models/copy")["aliases"] == {"live": 1, "next": 1}

    rebuild = "/v1/models/copy/versions/1/rebuild"
    assert refused(api.post(rebuild), 422, "invalid_request")["errors"][0]["pointer"] == "/dataset"
    assert api.wait(api.post(rebuild, json={"dataset": dataset}).json()["id"])["version"] == 2


def test_a_refused_import_leaves_nothing(api):
    api.build(problem=RASH)
    for file in (b"", b"age,sex\n", export(api)[:-30]):
        refused(bring(api, file), 422, "invalid_import")
    form = api.post("/v1/models/copy/imports", files={"file": export(api)})
    assert "--data-binary" in refused(form, 422, "invalid_import")["detail"]
    refused(bring(api, export(api), model="Copy"), 422, "invalid_name")
    refused(bring(api, export(api), alias="7"), 422, "invalid_request")
    refused(api.get("/v1/models/copy"), 404, "model_not_found")


def test_only_an_admin_exports_and_the_audit_log_knows(api):
    api.build()
    builder = bearing(new_key(api, "build"))
    refused(api.get("/v1/models/m/versions/1/export", headers=builder), 403, "forbidden")
    bring(api, export(api))
    for action, model in (("version.export", "m"), ("version.import", "copy")):
        assert [e["model"] for e in api.fetch("/v1/audit", action=action)["items"]] == [model]


def test_a_table_is_rebuilt_compared_and_carried_without_its_dataset(api):
    table = api.upload(b"fault,lamp,volts\nfuse,dark,<= 1\nbulb,dark,> 1\nnone,lit,\n")
    features = [{"name": "lamp", "cost": 1}, {"name": "volts", "cost": 2}]
    problem = {"table": "diagnostic", "target": "fault", "loss": {"default": 50}}
    api.build(problem=problem | {"features": features}, dataset=table)
    api.delete(f"/v1/datasets/{table}")
    longer = api.upload(b"fault,lamp,volts\nfuse,dark,<= 1\nnone,lit,\nwire,dim,\n")
    api.wait(api.post("/v1/models/m/versions/1/rebuild", json={"dataset": longer}).json()["id"])
    assert api.classify(version=2, answers={"lamp": "dim"}).json()["decision"] == "wire"
    assert_same_replies(api, 1, bring(api, export(api)).raise_for_status().json())
    rebuilt = api.post("/v1/models/copy/versions/1/rebuild", json={"costs": {"volts": 500}})
    assert api.wait(rebuilt.json()["id"])["version"] == 2
    found = api.fetch("/v1/models/copy/versions/2/diff", against=1, against_model="m")
    assert [change["path"] for change in found["problem"]] == [["features", "volts", "cost"]]
    assert found["policy"]["decided_differently"] == pytest.approx(1 / 3, abs=0.01)


def test_a_repeated_import_does_not_bring_back_a_deleted_version(api):
    api.build()
    again = {"content": export(api), "headers": {"Idempotency-Key": "once"}}
    assert api.post("/v1/models/m/imports", **again).json()["version"] == 2
    refused(api.post("/v1/models/m/imports?alias=live", **again), 422, "idempotency_key_reused")
    api.delete("/v1/models/m/versions/2").raise_for_status()
    refused(api.post("/v1/models/m/imports", **again), 410, "version_deleted")
