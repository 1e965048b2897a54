"""Lists and searches among 100,000 versions and a million cases, timed inside one web process.

One version, its build and one case are made as usual. Their rows are then copied in bulk.
"""

import secrets
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from sqlalchemy import Connection, Table, insert, select, update

from asknext.api.app import create_app
from asknext.jobs.child import warm_fork_server
from asknext.jobs.example import example_request
from asknext.jobs.runner import Runner
from asknext.server.prepare import ensure_admin_key, open_queue
from asknext.settings import Settings
from asknext.store import models, search
from asknext.store.catalogue import facts_of
from asknext.store.database import Database
from asknext.store.paging import Record
from asknext.store.tables import registry
from asknext.store.tables.cases import cases
from asknext.store.tables.jobs import jobs
from benchmarks.printing import Columns, Conditions

MOST_MILLISECONDS = 250
SMALL_MODELS = 1_000  # they share half of the versions, and the model `large` has the other half
BATCH = 5_000
ROUNDS = 5


def paths(versions: int) -> list[str]:
    return [
        *("/models", "/models?q=nowhere", "/models/large/aliases/live"),
        *("/models/large/versions/live", "/models/large/versions", "/models/small-1/versions"),
        "/models/large/versions?order=newest&report=false",
        f"/models/large/versions?cursor={versions * 9 // 10}",
        *("/models/large/versions?tag=run=2", "/models/small-1/versions?method=auto"),
        *("/versions", "/versions?tag=team=3&order=newest", "/versions?tag=run=2&method=auto"),
        *("/versions?tag=team=3&tag=run=2", "/versions?tag=team=3&tag=team=4"),
        *("/versions?q=nightly", "/versions?q=nowhere", "/versions?q=nowhere&method=auto"),
        *("/builds", "/builds?status=succeeded", "/builds?status=failed", "/evaluations"),
        *("/builds?model=small-1", "/builds?model=small-1&status=succeeded"),
        *("/cases", "/cases?status=ask", "/cases?model=large&version=1", "/cases?reference=none"),
    ]


def run(options: Namespace, conditions: Conditions) -> None:
    key = secrets.token_urlsafe()
    with TemporaryDirectory() as folder, warm_fork_server(["asknext.jobs.runner"]):
        settings = Settings(data_dir=Path(folder), database_url=options.database_url, admin_key=key)
        queue = open_queue(settings)
        ensure_admin_key(queue.database, settings)
        api = httpx.Client(
            base_url="http://asknext.test/v1",
            headers={"Authorization": f"Bearer {key}"},
            transport=httpx.WSGITransport(create_app(queue)),
        )
        if api.get("/models").json()["items"]:
            raise SystemExit("The database must be empty: this fills it with made-up versions.")
        build = api.post("/models/large/builds", json=example_request()).json()
        Runner(queue.database, settings).run(build["id"])
        api.post("/cases", json={"model": "large"}).raise_for_status()
        fill(queue.database, options.versions, options.cases)

        table = Columns("GET /v1", "items", "ms", first_width=52)
        for path in paths(options.versions):
            replies = [_timed(api, path) for _ in range(ROUNDS)]
            milliseconds = 1000 * median(seconds for seconds, _ in replies)
            table.row(path, len(replies[0][1].get("items", [None])), f"{milliseconds:.1f}")
            conditions.require(milliseconds <= MOST_MILLISECONDS, f"{path} is slow")
        queue.close()


def _timed(api: httpx.Client, path: str) -> tuple[float, Record]:
    started = time.perf_counter()
    response = api.get(path).raise_for_status()
    return time.perf_counter() - started, response.json()


def fill(database: Database, version_count: int, case_count: int) -> None:
    with database.write() as connection:
        version, entry, job, case = (
            dict(connection.execute(select(table)).mappings().one())
            for table in (registry.versions, registry.catalogue, jobs, cases)
        )
        for number in range(SMALL_MODELS):
            models.create_if_new(connection, f"small-{number}")
        connection.execute(update(registry.models).values(last_number=version_count))
        facts = facts_of(version | entry)

        def entry_at(serial: int) -> Record:
            tags = {"team": str(serial % 7), "run": str(serial)}
            labels = {"description": f"The nightly build, number {serial}.", "tags": tags}
            model = f"small-{serial // 2 % SMALL_MODELS}" if serial % 2 else "large"
            named = {"serial": serial, "model": model, "number": serial}
            return entry | labels | named | {"words": search.words_of(model, labels)}

        def terms_at(serial: int) -> list[Record]:
            digests = search.digests_of(entry_at(serial), facts)
            return [{"digest": digest, "serial": serial} for digest in digests]

        def copy_of(row: Record, unique: str) -> Callable[[int], list[Record]]:
            return lambda n: [row | {unique: f"{n:032x}"} | _place(entry_at(n), row)]

        _add(connection, registry.versions, version_count, copy_of(version, "build_id"))
        _add(connection, registry.catalogue, version_count, lambda serial: [entry_at(serial)])
        _add(connection, registry.version_terms, version_count, terms_at)
        _add(connection, jobs, version_count, copy_of(job, "id"))
        _add(connection, cases, case_count, lambda n: [case | {"serial": n, "id": f"{n:032x}"}])
        if not database.is_sqlite:
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have by now


def _place(entry: Record, row: Record) -> Record:
    return {name: entry[name] for name in ("serial", "model", "number") if name in row}


def _add(
    connection: Connection, table: Table, count: int, rows_at: Callable[[int], list[Record]]
) -> None:
    for start in range(2, count + 1, BATCH):
        serials = range(start, min(start + BATCH, count + 1))
        connection.execute(insert(table), [row for serial in serials for row in rows_at(serial)])
