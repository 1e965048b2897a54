import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from pydantic import SecretStr
from sqlalchemy import select, update

from asknext.api.app import create_app
from asknext.errors import Refusal
from asknext.server.prepare import ensure_admin_key
from asknext.store import keys
from asknext.store.refusals import Conflict
from asknext.store.tables import metadata
from tests.client import Client, eventually, refused
from tests.keys import all_items, bearing, new_key

CURRENT = "/v1/keys/current"


def test_a_secret_works_and_is_shown_once_and_stored_nowhere(api, database):
    asked = {"name": "wards <b>", "role": "classify", "models": ["b", "a", "b"]}
    response = api.post("/v1/keys", json=asked)
    assert (response.status_code, response.headers["cache-control"]) == (201, "no-store")
    key = response.json()
    own, secret = bearing(key), key.pop("secret")
    assert key.items() >= (asked | {"models": ["a", "b"], "in_force": True}).items()
    assert api.get(CURRENT, headers=own).json() == key == api.fetch(response.headers["location"])
    assert api.fetch("/v1/keys")["items"][-1] == key
    with database.read() as connection:
        stored = [connection.execute(select(table)).all() for table in metadata.tables.values()]
    assert key["id"] in str(stored)
    assert secret not in str(stored)


@pytest.mark.parametrize(
    ("asked", "pointer"),
    [
        ({}, "/role"),
        ({"role": "root"}, "/role"),
        ({"role": "build", "models": []}, "/models"),
        ({"role": "build", "models": ["Flu"]}, "/models/0"),
        ({"role": "build", "model": "m"}, "/model"),
        ({"role": "build", "name": "a\0"}, "/name"),
        ({"role": "build", "expires_in": 0}, "/expires_in"),
    ],
)
def test_a_faulty_request_makes_no_key(api, asked, pointer):
    problem = refused(api.post("/v1/keys", json=asked), 422, "invalid_request")
    assert [error["pointer"] for error in problem["errors"]] == [pointer]
    assert len(api.fetch("/v1/keys")["items"]) == 1


def test_a_revoked_key_is_refused_at_once_by_a_process_that_remembers_it(api, queue):
    other = Client.in_process(create_app(queue))
    for _ in range(3):
        key = new_key(api, "classify")
        assert other.get(CURRENT, headers=bearing(key)).status_code == 200
        assert api.delete(f"/v1/keys/{key['id']}").status_code == 204
        refused(other.get(CURRENT, headers=bearing(key)), 401, "unauthorized")
    assert api.delete(f"/v1/keys/{key['id']}").status_code == 204
    assert len(all_items(api, "/v1/audit", action="key.revoke")) == 3
    assert len(all_items(api, "/v1/keys", in_force=False)) == 3
    assert [key["name"] for key in all_items(api, "/v1/keys", in_force=True)] == ["bootstrap"]
    refused(api.delete("/v1/keys/nothing"), 404, "key_not_found")


def test_a_remembered_key_expires(api, database):
    key = new_key(api, "classify", expires_in=60)
    assert key["expires_at"] > key["created_at"]
    table = metadata.tables["keys"]
    with database.write() as connection:
        soon = update(table).where(table.c.id == key["id"]).values(expires_at=time.time() + 0.3)
        connection.execute(soon)
    eventually(lambda: api.get(CURRENT, headers=bearing(key)).status_code == 401, 10)
    assert not api.fetch(f"/v1/keys/{key['id']}")["in_force"]


def test_only_a_key_that_expires_may_revoke_itself(api):
    lasting, passing = new_key(api, "classify"), new_key(api, "classify", expires_in=60)
    refused(api.delete(CURRENT, headers=bearing(lasting)), 403, "forbidden")
    assert api.delete(CURRENT, headers=bearing(passing)).status_code == 204
    refused(api.get(CURRENT, headers=bearing(passing)), 401, "unauthorized")


def test_the_last_full_admin_stays(api, key_id):
    new_key(api, "build")
    new_key(api, "admin", models=["m"])
    new_key(api, "admin", expires_in=60)
    refused(api.delete(f"/v1/keys/{key_id}"), 409, "last_admin_key")
    assert api.fetch(CURRENT)["in_force"]
    new_key(api, "admin")
    assert api.delete(f"/v1/keys/{key_id}").status_code == 204


def test_two_last_admins_cannot_revoke_each_other(database, key_id):
    together = Barrier(2)

    def survives(target):
        together.wait()
        try:
            with database.write() as connection:
                keys.revoke(connection, key_id, target)
        except Conflict:
            return True
        return False

    last = key_id
    with ThreadPoolExecutor(2) as pool:
        for _ in range(10):
            with database.write() as connection:
                pair = [last, keys.create(connection, key_id, "second", "admin")["id"]]
            outcomes = list(pool.map(survives, pair))
            assert sorted(outcomes) == [False, True]
            last = pair[outcomes.index(True)]


def test_a_restart_does_not_bring_back_a_revoked_first_key(api, database, settings, key_id, caplog):
    successor = new_key(api, "admin")
    api.delete(f"/v1/keys/{key_id}").raise_for_status()
    assert ensure_admin_key(database, settings).id == successor["id"]
    refused(api.get(CURRENT), 401, "unauthorized")
    assert "stays revoked" in caplog.text


def test_a_start_does_not_promote_a_lesser_key(api, database, settings):
    lesser = SecretStr(new_key(api, "classify")["secret"])
    with pytest.raises(Refusal, match="fewer rights"):
        ensure_admin_key(database, settings.model_copy(update={"admin_key": lesser}))
    assert api.fetch(CURRENT)["in_force"]


def test_a_held_admin_reaches_no_key_beyond_its_models(api, key_id):
    held = new_key(api, "admin", models=["a", "b"])
    beyond = [key_id, *(new_key(api, "classify", models=m)["id"] for m in (None, ["b", "c"]))]
    api.headers.update(bearing(held))
    for models in (None, ["c"], ["a", "c"]):
        refused(api.post("/v1/keys", json={"role": "classify", "models": models}), 403, "forbidden")
    for other in beyond:
        refused(api.get(f"/v1/keys/{other}"), 403, "forbidden")
        refused(api.delete(f"/v1/keys/{other}"), 403, "forbidden")
    within = new_key(api, "admin", models=["b"])["id"]
    assert [key["id"] for key in all_items(api, "/v1/keys")] == [held["id"], within]
    assert api.delete(f"/v1/keys/{within}").status_code == 204
