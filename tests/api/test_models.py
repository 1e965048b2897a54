import pytest
from sqlalchemy import event

from asknext.api import cache
from asknext.api.app import create_app
from tests.client import Client, refused


def promote(api, version, alias="live"):
    return api.put(f"/v1/models/m/aliases/{alias}", json={"version": version})


def served(api, **request):
    return api.classify(**request).raise_for_status().json()["version"]


def test_live_moves_only_when_it_is_moved(api):
    assert [api.build(), api.build(), api.build(alias="next")] == [1, 2, 3]
    assert api.fetch("/v1/models/m")["aliases"] == {"live": 1, "next": 3}
    assert [served(api), served(api, version=2), served(api, version="next")] == [1, 2, 3]
    assert promote(api, 2).json() == {"model": "m", "alias": "live", "version": 2}
    assert served(api) == 2


def test_a_deleted_version_is_gone_everywhere_and_its_number_is_not_reused(api):
    api.build(), api.build()
    assert served(api, version=2) == 2
    path = "/v1/models/m/versions/2"
    assert api.delete(path).status_code == 204
    uses = [api.get(path), api.get(path + "/tree"), api.delete(path), promote(api, 2)]
    for response in [*uses, api.classify(version=2)]:
        refused(response, 410, "version_deleted")
    assert api.build() == 3
    assert [item["version"] for item in api.fetch("/v1/models/m/versions")["items"]] == [1, 3]


def test_a_version_that_an_alias_holds_is_not_deleted(api):
    api.build()
    assert "live" in refused(api.delete("/v1/models/m/versions/1"), 409, "version_in_use")["detail"]
    refused(api.delete("/v1/models/m/versions/live"), 422, "invalid_request")
    assert served(api) == 1


def test_what_was_never_there_is_not_found(api):
    api.build()
    for path, code in {
        "models/x": "model_not_found",
        "models/x/versions": "model_not_found",
        "models/%00": "not_found",
        "models/m/versions/0": "version_not_found",
        "models/m/versions/2/tree": "version_not_found",
        "models/m/versions/99999999999": "version_not_found",
        "models/m/versions/next": "alias_not_found",
        "builds/x": "build_not_found",
        "jobs/x": "job_not_found",
        "datasets/x": "dataset_not_found",
    }.items():
        refused(api.get("/v1/" + path), 404, code)
    refused(promote(api, 2**64 - 1), 404, "version_not_found")
    for model in ("x", "X"):
        refused(api.classify(model), 404, "model_not_found")


def test_a_bad_alias_request_is_refused(api):
    api.build()
    refused(promote(api, 1, alias="7"), 422, "invalid_name")
    for version in ("1", True, 1.5, None, 0):
        refused(promote(api, version), 422, "invalid_request")


def test_pages_cover_a_list_once(api):
    names = ["b", "a-z", "a_a", "c"]
    for name in names:
        api.submit(name)
    first = api.fetch("/v1/models", limit=2)
    second = api.fetch("/v1/models", limit=2, cursor=first["next"])
    assert [model["name"] for model in first["items"] + second["items"]] == names
    assert second["next"] is None
    for query in ("limit=0", "limit=1001", "cursor=x", "cursor=" + "9" * 30, "page=2"):
        refused(api.get("/v1/models?" + query), 422, "invalid_request")


@pytest.mark.parametrize("by", ["put", "build"])
def test_a_caller_who_knows_of_a_move_gets_it_from_every_process(api, queue, monkeypatch, by):
    monkeypatch.setattr(cache, "LEASE_SECONDS", 0.5)
    other_process = Client.in_process(create_app(queue))
    api.build(), api.build()
    assert served(other_process) == 1
    if by == "put":
        assert promote(api, 2).json()["version"] == served(other_process)
    else:
        assert api.build(alias="live") == served(other_process)


def test_classify_runs_no_sql_within_its_lease(api, queue, database, monkeypatch):
    api.build()
    monkeypatch.setattr(cache, "LEASE_SECONDS", 600)
    api = Client.in_process(create_app(queue))
    served(api)
    statements = []
    event.listen(database.engine, "before_cursor_execute", lambda *call: statements.append(call))
    assert served(api) == 1
    assert statements == []


@pytest.mark.settings(model_cache=1)
def test_a_version_larger_than_the_cache_is_served(api):
    api.build(), api.build()
    assert [served(api, version=number) for number in (1, 2, 1)] == [1, 2, 1]


def test_an_open_case_holds_its_version_and_stays_on_it(api):
    api.build(), api.build()
    case = "/v1/cases/" + api.post("/v1/cases", json={"model": "m"}).json()["id"]
    promote(api, 2)
    path = "/v1/models/m/versions/1"
    assert "open cases" in refused(api.delete(path), 409, "version_in_use")["detail"]
    assert api.patch(case, json={"answers": {"rash": "yes"}}).json()["version"] == 1
    assert api.delete(path).status_code == 204
    uses = [api.get(path + "/export"), api.post(path + "/rebuild"), api.patch(path, json={})]
    for response in [*uses, api.get("/v1/models/m/versions/2/diff?against=1")]:
        refused(response, 410, "version_deleted")


def test_a_remembered_version_follows_every_change_and_its_readers_role(api, queue):
    api.build(), api.build()
    other_process, live = Client.in_process(create_app(queue)), "/v1/models/m/versions/live"
    assert "report" in other_process.fetch(live)
    api.patch(live, json={"description": "approved"}).raise_for_status()
    assert other_process.fetch(live)["description"] == "approved"
    assert other_process.fetch("/v1/models/m/versions/1")["version"] == 1
    promote(api, 2)
    assert other_process.fetch(live)["version"] == 2
    api.delete("/v1/models/m/versions/1").raise_for_status()
    refused(other_process.get("/v1/models/m/versions/1"), 410, "version_deleted")

    secret = api.post("/v1/keys", json={"name": "kiosk", "role": "classify"}).json()["secret"]
    assert "report" in other_process.fetch(live)
    other_process.headers["Authorization"] = f"Bearer {secret}"
    assert "report" not in other_process.fetch(live)
