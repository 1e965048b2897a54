from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from sqlalchemy import select
from werkzeug import Request

from asknext.api.call import Call
from asknext.api.idempotency import once
from asknext.errors import Refusal
from asknext.store import audit, idempotency
from asknext.store.tables import metadata
from asknext.store.tables.base import new_id


@pytest.fixture
def send(database):
    """Creates a thing, which leaves an audit entry. Returns its id."""

    def send(body, header="h", *, secret="s", operation="make", path="/a", before=lambda: None):
        headers = {"Authorization": f"Bearer {secret}"}
        headers |= {} if header is None else {"Idempotency-Key": header}
        request = Request.from_values(path, headers=headers)

        def create(ticket):
            before()
            with database.write() as connection:
                audit.record(connection, "k", "thing.create", None, {})
                idempotency.claim(connection, ticket, created := new_id())
            return created

        return once(Call(database, None, None, request, None, operation), body, create, str)

    return send


def rows(database, table):
    with database.read() as connection:
        return connection.execute(select(metadata.tables[table])).all()


def test_a_repeat_is_the_same_key_operation_and_header(send):
    first = send({"a": 1, "b": 2})
    assert send({"b": 2, "a": 1}) == first
    changes = [{"header": "i"}, {"secret": "t"}, {"operation": "other"}, *[{"header": None}] * 2]
    assert len({first, *(send({"a": 1, "b": 2}, **change) for change in changes)}) == 6


@pytest.mark.parametrize("change", [{"body": {"a": 2}}, {"path": "/b"}])
def test_another_request_under_the_same_header_is_refused(send, change):
    send({"a": 1})
    with pytest.raises(Refusal, match="with another request"):
        send(**{"body": {"a": 1}} | change)


@pytest.mark.parametrize("header", ["", "x" * 256])
def test_a_header_of_the_wrong_length_is_refused(send, header):
    with pytest.raises(Refusal, match="1 to 255"):
        send({}, header)


def test_simultaneous_repeats_create_one_thing(send, database):
    together = Barrier(6)
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: send({}, before=together.wait), range(6)))) == 1
    assert len(rows(database, "audit")) == 1


def test_a_record_depends_on_the_secret_and_goes_with_its_thing(send, database):
    made = [send({"rash": "yes"}, secret=secret) for secret in "st"]
    assert len({row.fingerprint for row in rows(database, "idempotency")}) == 2
    with database.write() as connection:
        idempotency.forget(connection, made[0])
    assert [row.created_id for row in rows(database, "idempotency")] == made[1:]
