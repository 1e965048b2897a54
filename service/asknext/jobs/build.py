"""The job that turns a problem into a version."""

from typing import Any

import orjson
from sqlalchemy import Connection

from asknext.formats.tables import unpack
from asknext.formats.tables.table import Table
from asknext.formats.to_core import columns_used
from asknext.formats.versions import FORMAT, make_version
from asknext.jobs.queue import Queue
from asknext.jobs.task import DONE, Allowance, Product, with_overrun
from asknext.store import datasets, jobs, versions
from asknext.store.paging import Record

BUILD = "build"


def submit_build(queue: Queue, model: str, request: dict[str, Any], key_id: str) -> Record:
    """Takes a request that `check_build` returned."""
    options = {name: value for name, value in request.items() if name != "problem"}
    job = jobs.NewJob(BUILD, key_id, options, model, request["dataset"])
    return queue.submit(job, [orjson.dumps(request["problem"])])


class Build:
    def __init__(self, connection: Connection, job: Record) -> None:
        self.job = job
        self.options = job["options"]
        self.problem = orjson.loads(jobs.input_of(connection, job))
        self.table_blob = None
        if job["dataset_id"] is not None:
            self.table_blob = datasets.get(connection, job["dataset_id"])["blob_id"]

    @property
    def most_seconds(self) -> float:
        return with_overrun(self.options["method"]["time_limit"])

    def compute(self, allowance: Allowance) -> Product:
        built = make_version(
            self.problem,
            self.options["method"],
            self._table(allowance),
            memory=allowance.memory_left(),
            threads=allowance.threads,
            on_progress=allowance.on_progress,
            started=allowance.started,
        )
        objective = built.report["objective"]
        done = DONE._replace(best_cost=objective["value"], lower_bound=objective["lower_bound"])
        return Product(built.payload, built.report, done)

    def record(self, connection: Connection, facts: Any, blob_id: str) -> dict[str, Any]:
        version = versions.NewVersion(
            model=self.job["model"],
            key_id=self.job["key_id"],
            build_id=self.job["id"],
            dataset_id=self.options["dataset"],
            format=FORMAT,
            blob_id=blob_id,
            description=self.options["description"],
            tags=self.options["tags"],
            method=self.options["method"],
            report=facts,
            problem=self.problem,
        )
        number = versions.add(connection, version)
        if alias := self.options["alias"]:
            versions.set_alias(connection, version.model, alias, number, version.key_id)
        return {"version": number}

    def _table(self, allowance: Allowance) -> Table | None:
        if self.table_blob is None:
            return None
        return unpack(allowance.open_blob(self.table_blob), columns_used(self.problem))
