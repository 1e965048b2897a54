import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from sqlalchemy import event

from asknext.api import cache
from asknext.api.app import create_app
from tests.client import Client, refused
from tests.keys import all_items, bearing, new_key
from tests.registry import add_version

LIVE = "/v1/models/m/aliases/live"


@pytest.fixture(autouse=True)
def _three_versions(database, key_id):
    for _ in range(3):
        add_version(database, key_id)


def move(api, version, **more):
    return api.put(LIVE, json={"version": version} | more)


def roll_back(api, **body):
    return api.post(LIVE + "/rollback", json=body)


def test_the_history_says_who_moved_an_alias_and_when(api, key_id):
    other, began = new_key(api, "admin"), time.time()
    api.put(LIVE, json={"version": 2}, headers=bearing(other))
    move(api, 2), roll_back(api), api.delete(LIVE)
    history = all_items(api, LIVE + "/history")
    assert [(m["action"], m["previous"], m["version"], m["key"]) for m in history] == [
        ("delete", 1, None, key_id),
        ("rollback", 2, 1, key_id),
        ("set", 1, 2, other["id"]),
        ("set", None, 1, key_id),
    ]
    assert datetime.fromisoformat(history[2]["created_at"]).timestamp() == pytest.approx(
        began, abs=60
    )
    refused(api.get("/v1/models/m/aliases/never/history"), 404, "alias_not_found")


def test_each_rollback_goes_further_back(api):
    move(api, 2), move(api, 3)
    assert roll_back(api).json() == {"model": "m", "alias": "live", "version": 2}
    move(api, 3)
    assert [roll_back(api).json()["version"] for _ in range(2)] == [2, 1]
    refused(roll_back(api), 409, "nothing_to_roll_back")
    assert api.fetch(LIVE)["version"] == 1


def test_a_rollback_to_a_deleted_version_changes_nothing(api):
    move(api, 2)
    api.delete("/v1/models/m/versions/1")
    refused(roll_back(api), 410, "version_deleted")
    assert api.fetch(LIVE)["version"] == 2


def test_a_deleted_alias_is_gone_at_once_and_no_build_brings_it_back(api, database, key_id):
    assert api.fetch(LIVE)["version"] == 1
    assert api.delete(LIVE).status_code == 204
    add_version(database, key_id)
    for response in (api.get(LIVE), api.delete(LIVE), api.classify()):
        refused(response, 404, "alias_not_found")
    assert roll_back(api).json()["version"] == api.fetch(LIVE)["version"] == 1


def test_a_change_can_be_made_conditional(api):
    for response in (
        move(api, 3, if_version=2),
        move(api, 3, if_version=None),
        roll_back(api, if_version=2),
        api.delete(LIVE, params={"if_version": 2}),
    ):
        assert "version 1" in refused(response, 409, "alias_moved")["detail"]
    assert api.delete(LIVE, params={"if_version": 1}).status_code == 204
    assert move(api, 3, if_version=None).json()["version"] == 3


def test_of_simultaneous_conditional_moves_one_wins(api):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: move(api, 2 + n % 2, if_version=1), range(8)))
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 7
    assert len(api.fetch(LIVE + "/history")["items"]) == 2


def test_a_lookup_runs_no_sql_within_its_lease(queue, database, monkeypatch):
    monkeypatch.setattr(cache, "LEASE_SECONDS", 600)
    api, statements = Client.in_process(create_app(queue)), []
    api.fetch(LIVE)
    event.listen(database.engine, "before_cursor_execute", lambda *call: statements.append(call))
    assert api.fetch(LIVE) == {"model": "m", "alias": "live", "version": 1}
    assert statements == []


def test_a_key_looks_up_only_its_own_models_aliases(api):
    refused(api.get(LIVE, headers=bearing(new_key(api, "admin", models=["x"]))), 403, "forbidden")
    assert api.get(LIVE, headers=bearing(new_key(api, "classify", models=["m"]))).status_code == 200
