"""Build in this process, by the same calls that the service makes."""

import time
from typing import NamedTuple

from asknext.formats.builds import check_build
from asknext.formats.schema import Json
from asknext.formats.tables import summarise
from asknext.formats.tables.table import Table
from asknext.formats.versions import FORMAT, Model, make_version, open_version
from asknext.settings import Settings


class Version(NamedTuple):
    problem: Json
    report: Json
    payload: bytes
    seconds: float  # by this program's clock

    def open(self) -> Model:
        return open_version(FORMAT, self.problem, self.payload)


def check(problem: Json, method: Json, table: Table | None = None) -> Json:
    """The build request, with all that the table tells filled in."""
    request = {"problem": problem, "method": method}
    if table is None:
        return check_build(request, lambda _: None)
    return check_build(request | {"dataset": "table"}, lambda _: summarise(table))


def make(request: Json, table: Table | None = None, threads: int | None = None) -> Version:
    """Gets the memory of one job of the service, and by default its threads."""
    settings, started = Settings(), time.monotonic()
    report, payload = make_version(
        request["problem"],
        request["method"],
        table,
        memory=settings.memory_per_job,
        threads=threads or settings.job_threads,
        on_progress=lambda _: None,
        started=started,
    )
    return Version(request["problem"], report, payload, time.monotonic() - started)


def build(problem: Json, method: Json, table: Table | None = None) -> Version:
    return make(check(problem, method, table), table)
