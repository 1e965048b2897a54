from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from asknext.methods import METHODS
from asknext.store.tables.blobs import blobs
from tests.client import GLUCOSE, RASH, glucose_csv, refused
from tests.keys import all_items, bearing, new_key

PATH = "/v1/models/m/comparisons"
TWO = [{"name": "exact"}, {"name": "lookahead", "time_limit": 7}]


def start(api, **request):
    response = api.post(PATH, json={"problem": RASH} | request)
    assert response.status_code == 202, response.text
    assert api.fetch(response.headers["location"]) == response.json()
    return response.json()


def finish(api, comparison):
    for result in comparison["results"]:
        api.wait(result["build"])
    return api.fetch(f"/v1/comparisons/{comparison['id']}")


def column(comparison, name):
    return [result[name] for result in comparison["results"]]


def count_blobs(database):
    with database.read() as connection:
        return connection.scalar(select(func.count()).select_from(blobs))


def test_methods_come_back_side_by_side_and_none_is_served(api, database):
    queued = start(api, methods=TWO, time_limit=5)
    assert (queued["status"], queued["best"], column(queued, "total")) == (
        "queued",
        None,
        [None] * 2,
    )
    assert [method["time_limit"] for method in column(queued, "method")] == [5, 7]
    done = finish(api, queued)
    assert (done["status"], done["progress"]) == ("succeeded", {"done": 2, "total": 2})
    assert (done["best"], column(done, "version")) == (1, [1, 2])
    shown = {"total": 16, "measurement": 1, "loss": 15, "tests_per_case": 1, "nodes": 3}
    for name, value in shown.items():
        assert column(done, name) == pytest.approx([value] * 2)
    assert (column(done, "basis"), all(column(done, "seconds"))) == (["exact"] * 2, True)
    assert api.fetch("/v1/models/m/versions/2")["lineage"]["comparison"] == done["id"]
    assert count_blobs(database) == 2

    assert api.fetch("/v1/models/m")["aliases"] == {}
    refused(api.classify(), 404, "alias_not_found")
    api.delete("/v1/models/m/versions/2")
    assert api.fetch(f"/v1/comparisons/{done['id']}") == done
    assert [api.build(), api.build()] == [3, 4]
    assert api.fetch("/v1/models/m")["aliases"] == {"live": 3}


def test_by_default_it_takes_every_method_that_a_build_would_accept(api):
    for request in ({"problem": RASH}, {"problem": GLUCOSE, "dataset": api.upload(glucose_csv())}):
        builds = {
            name: api.post("/v1/models/m/builds", json=request | {"method": {"name": name}})
            for name in METHODS
        }
        accepted = [name for name, response in builds.items() if response.status_code == 202]
        assert [method["name"] for method in column(start(api, **request), "method")] == accepted


def test_a_failing_method_does_not_spoil_the_rest(api):
    request = {"problem": GLUCOSE | {"min_recall": {"sick": 0.9, "well": 0.9}}}
    methods = [{"name": "exact", "folds": 0, "max_depth": depth} for depth in (0, 1)]
    done = finish(api, start(api, methods=methods, dataset=api.upload(glucose_csv()), **request))
    assert (done["status"], done["best"]) == ("succeeded", 1)
    assert column(done, "status") == ["failed", "succeeded"]
    assert "recall" in column(done, "error")[0]["detail"]


def test_a_method_that_does_not_suit_fails_at_once_unless_none_does(api):
    unsuited = {"name": "exact", "max_depth": 1}
    done = finish(api, start(api, methods=[unsuited, TWO[0]]))
    assert column(done, "status") == ["failed", "succeeded"]
    assert column(done, "error")[0]["errors"][0]["pointer"] == "/methods/0/max_depth"
    refused(api.post(PATH, json={"problem": RASH, "methods": [unsuited]}), 422, "invalid_request")


def test_a_cost_on_the_training_rows_does_not_win(api):
    noisy = api.upload(glucose_csv(40) + b"111,clear,well\n60,dark,sick\n")
    methods = [{"name": "exact", "folds": folds, "max_depth": 4} for folds in (0, 2)]
    done = finish(api, start(api, problem=GLUCOSE, dataset=noisy, methods=methods))
    assert column(done, "total") == sorted(column(done, "total"))
    assert (column(done, "basis"), done["best"]) == (["training", "cross_validated"], 2)


def test_cancelling_keeps_what_has_been_built(api, database):
    comparison = start(api, methods=TWO)
    api.wait(column(comparison, "build")[0])
    path = f"/v1/comparisons/{comparison['id']}"
    assert api.fetch(path)["status"] == "running"
    for _ in range(2):
        cancelled = api.post(path + "/cancel").json()
        assert (cancelled["status"], column(cancelled, "version")) == ("cancelled", [1, None])
    assert (finish(api, comparison), count_blobs(database)) == (cancelled, 1)
    done = finish(api, start(api, methods=TWO[:1]))
    refused(api.post(f"/v1/comparisons/{done['id']}/cancel"), 409, "already_finished")


def test_builds_that_end_together_leave_no_input_behind(api, database):
    builds = column(start(api, methods=TWO * 4), "build")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda id_: api.post(f"/v1/builds/{id_}/cancel").raise_for_status(), builds))
    assert count_blobs(database) == 0


@pytest.mark.settings(max_queued=3)
def test_a_refused_comparison_leaves_nothing(api):
    bad = {"problem": RASH | {"colour": 1}, "methods": [{"name": "x"}], "alias": "live"}
    faults = refused(api.post(PATH, json=bad), 422, "invalid_request")["errors"]
    assert {fault["pointer"] for fault in faults} == {
        "/problem/colour",
        "/methods/0/name",
        "/alias",
    }
    for more in ({"methods": []}, {"time_limit": 0}):
        refused(api.post(PATH, json={"problem": RASH} | more), 422, "invalid_request")
    refused(api.post(PATH, json={"problem": RASH, "methods": TWO * 2}), 429, "queue_full")
    for listed in ("models", "builds", "comparisons"):
        assert api.fetch(f"/v1/{listed}")["items"] == []


def test_comparisons_are_listed_made_once_and_kept_from_other_models_keys(api):
    first = start(api, methods=TWO)
    api.headers["Idempotency-Key"] = "once"
    second = start(api, methods=TWO)
    assert start(api, methods=TWO) == second
    assert all_items(api, "/v1/comparisons", model="m") == [second, first]
    refused(api.get("/v1/comparisons/x"), 404, "comparison_not_found")
    api.headers.update(bearing(new_key(api, "build", models=["other"])))
    assert api.fetch("/v1/comparisons")["items"] == []
    refused(api.post(f"/v1/comparisons/{first['id']}/cancel"), 403, "forbidden")
