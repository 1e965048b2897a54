from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from sqlalchemy import select, update

from asknext.store import keys, sign_in
from asknext.store.tables.sign_in import sign_in_codes
from tests.client import KEY, refused


@pytest.fixture
def code(database, key_id):
    with database.write() as connection:
        return sign_in.issue(connection, key_id)


def redeem(api, code):
    return api.post("/sign-in", json={"code": code}, headers={"Authorization": ""})


def test_a_code_buys_a_key_of_its_own_that_expires(api, code):
    response = redeem(api, code)
    key = response.json()
    assert response.headers["cache-control"] == "no-store"
    assert key["secret"] != KEY
    made, ends = (datetime.fromisoformat(key[name]) for name in ("created_at", "expires_at"))
    assert (ends - made).total_seconds() == pytest.approx(12 * 3600, abs=60)
    current = api.get("/v1/keys/current", headers={"Authorization": f"Bearer {key['secret']}"})
    assert (current.json()["id"], current.json()["role"]) == (key["id"], "admin")


def test_only_one_of_many_racing_requests_gets_it(api, code):
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(pool.map(lambda _: redeem(api, code).status_code, range(8)))
    assert statuses == [200] + [422] * 7


def test_a_code_is_no_key_and_is_not_stored(api, database, code):
    refused(api.get("/v1/models", headers={"Authorization": f"Bearer {code}"}), 401, "unauthorized")
    with database.read() as connection:
        [row] = connection.execute(select(sign_in_codes))
    assert code not in str(row)
    refused(redeem(api, row.sha256), 422, "code_not_valid")


def test_a_code_expires(api, database, code):
    with database.write() as connection:
        older = sign_in_codes.c.expires_at - 601
        connection.execute(update(sign_in_codes).values(expires_at=older))
    refused(redeem(api, code), 422, "code_not_valid")


def test_a_code_ends_with_the_key_behind_it(api, database, code):
    with database.write() as connection:
        keys.set_bootstrap_key(connection, "another-key-for-tests")
    refused(redeem(api, code), 422, "code_not_valid")
