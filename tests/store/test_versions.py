from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from asknext.store import blobs, models, versions
from asknext.store.refusals import Conflict, Gone
from asknext.store.tables.base import new_id
from asknext.store.tables.registry import alias_history


@pytest.fixture
def add(database, key_id):
    def add(problem=None):
        with blobs.storing(database, [b"payload"]) as (connection, blob_id):
            models.create_if_new(connection, "m")
            fields = ("m", key_id, new_id(), None, 1, blob_id, "", {}, {}, {}, problem or {})
            return versions.add(connection, versions.NewVersion(*fields))

    return add


def test_simultaneous_versions_are_numbered_without_gaps(add):
    with ThreadPoolExecutor(10) as pool:
        assert sorted(pool.map(lambda _: add(), range(20))) == list(range(1, 21))


def test_json_keeps_its_order_and_any_text(add, database):
    problem = {"low": "\0", "medium": "'; -- 🙂", "high": 0.1 + 0.2}
    number = add(problem)
    with database.read() as connection:
        stored = versions.get(connection, "m", number)["problem"]
    assert list(stored.items()) == list(problem.items())


def test_every_move_of_an_alias_is_recorded(add, database, key_id):
    add(), add()
    with database.write() as connection:
        for number in (2, 2, 1):
            versions.set_alias(connection, "m", "live", number, key_id)
        history = connection.execute(select(alias_history).order_by(alias_history.c.serial)).all()
    assert [(move.number, move.key_id) for move in history] == [(n, key_id) for n in (1, 2, 1)]


def test_deleting_and_promoting_at_once_never_both_succeed(add, database, key_id):
    def succeeds(change, *arguments):
        try:
            with database.write() as connection:
                change(connection, "m", *arguments)
        except (Conflict, Gone):
            return False
        return True

    add()
    with ThreadPoolExecutor(2) as pool:
        for _ in range(10):
            number = add()
            deleted = pool.submit(succeeds, versions.remove, number, key_id)
            promoted = pool.submit(succeeds, versions.set_alias, "live", number, key_id)
            assert deleted.result() != promoted.result()
