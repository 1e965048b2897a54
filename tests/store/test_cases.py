import random
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import event, func, insert, select, update

from asknext.jobs.worker import sweep
from asknext.store import case_erasure, case_holds, versions
from asknext.store.refusals import Conflict
from asknext.store.tables.cases import cases
from asknext.store.tables.keys import idempotency
from tests.cases import Case
from tests.client import GLUCOSE, glucose_csv


def files_of(database):
    """Read by another process, since closing a file here would drop SQLite's locks on it."""
    path = Path(database.url.database)
    return subprocess.check_output(["cat", *sorted(path.parent.glob(f"{path.name}*"))])


def row(number, **changes):
    usual = {"model": "m", "version": 1, "status": "ask", "spent": 0, "revision": 1}
    times = {"created_at": number, "updated_at": number}
    return {"id": str(number), "state": b"", "history": b""} | usual | times | changes


@pytest.mark.settings(database_url=None)
def test_deleting_a_case_leaves_nothing_of_it_in_the_files(api, database):
    api.build(problem=GLUCOSE, dataset=api.upload(glucose_csv()), method={"folds": 0})
    case, other = Case(api, reference="Ada Secret"), Case(api, reference="Bo Kept")
    case.answer(glucose=123.456789), case.answer(glucose=98.7654321)
    secrets = b"Ada Secret", b"123.456789", b"98.7654321"
    assert all(secret in files_of(database) for secret in secrets)
    assert api.delete(case.path).status_code == 204
    assert not any(secret in files_of(database) for secret in secrets)
    assert api.fetch(other.path) == other.now


@pytest.mark.settings(database_url=None)
def test_nothing_is_left_of_cases_that_grew_and_moved_between_pages(database):
    """Without the padding, several of these thousand cases are still in the file."""
    generator, histories = random.Random(0), {}
    with database.write() as connection:
        for newest in range(3000):
            connection.execute(insert(cases), row(newest, model="m" * 63, updated_at=2e10))
            for number in [newest, *(max(0, newest - generator.randrange(30)) for _ in range(2))]:
                mark = b"<%d>" % number
                histories[number] = (
                    histories.get(number, b"") + mark + b"." * generator.randrange(400)
                )
                columns = case_erasure.padded(connection, mark, histories[number])
                connection.exec_driver_sql(
                    "UPDATE cases SET state = :state, history = :history WHERE id = :id",
                    columns | {"id": str(number)},
                )
        erased = generator.sample(range(3000), 1000)
        connection.execute(
            update(cases).where(cases.c.id.in_(map(str, erased))).values(updated_at=0)
        )
    assert case_erasure.erase_expired(database, 1) == 1000
    left = {int(number) for number in re.findall(rb"<(\d+)>", files_of(database))}
    assert left == histories.keys() - erased


@pytest.mark.settings(case_retention_days=2)
def test_the_sweep_erases_cases_that_have_not_changed_for_too_long(api, queue, runner, database):
    api.build()
    opening = {"json": {"model": "m"}, "headers": {"Idempotency-Key": "k"}}
    old = api.post("/v1/cases", **opening).json()["id"]
    touched, young = Case(api), Case(api)
    with database.write() as connection:
        days = 86_400 * (1.9 + 0.2 * (cases.c.id != young.now["id"]).cast(cases.c.revision.type))
        connection.execute(update(cases).values(updated_at=cases.c.updated_at - days))
    touched.answer(rash="no")
    sweep(queue, runner)
    kept = [case["id"] for case in api.fetch("/v1/cases")["items"]]
    assert kept == [young.now["id"], touched.now["id"]]
    [entry] = api.fetch("/v1/audit", action="case.expire")["items"]
    assert entry["details"] == {"case": old}
    with database.read() as connection:
        assert old not in connection.scalars(select(idempotency.c.created_id)).all()


def test_one_call_erases_a_bounded_number_oldest_first(database):
    with database.write() as connection:
        connection.execute(insert(cases), [row(number) for number in range(2010)])
    assert case_erasure.erase_expired(database, 1) == 2000
    with database.read() as connection:
        assert connection.scalar(select(func.min(cases.c.updated_at))) == 2000


def test_deleting_a_version_waits_for_a_case_that_is_being_opened(api, database, key_id):
    api.build(), api.build()
    begun = threading.Event()

    def delete():
        begun.set()
        with database.write() as connection:
            versions.remove(connection, "m", 2, key_id)

    with ThreadPoolExecutor(1) as pool:
        with database.write() as connection:
            case_holds.hold(connection, "m", 2)
            deletion = pool.submit(delete)
            begun.wait()
            with pytest.raises(TimeoutError):
                deletion.result(0.2)
            connection.execute(insert(cases), row(1, version=2))
        with pytest.raises(Conflict):
            deletion.result()


@pytest.mark.settings(database_url=None)
def test_no_query_of_cases_scans_or_sorts_the_table(api, database):
    api.build()
    Case(api).finish({"rash": "no"}, "well")
    queries = []

    @event.listens_for(database.engine, "before_cursor_execute")
    def note(connection, cursor, statement, parameters, *_):
        if statement.startswith("SELECT") and "FROM cases" in statement:
            queries.append((statement, parameters))

    for query in "", "model=m", "status=ask", "model=m&version=1", "reference=r&model=m&status=ask":
        api.get(f"/v1/cases?cursor=9&{query}").raise_for_status()
    api.fetch("/v1/models/m/versions/1/performance")
    case_erasure.erase_expired(database, 1)
    assert len(queries) > 10
    with database.read() as connection:
        for statement, parameters in queries:
            steps = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters)
            plan = " ".join(step[3] for step in steps)
            assert "reference_hash =" not in statement or "reference_hash=" in plan
            assert "IN (" in statement or not re.search("SCAN|B-TREE", plan), statement
