"""The job that turns a problem into a version."""

from typing import Any

import orjson
from sqlalchemy import Connection

from asknext.formats.tables import unpack
from asknext.formats.tables.table import Table
from asknext.formats.to_core import columns_used
from asknext.formats.versions import FORMAT, make_version
from asknext.jobs.queue import Queue
from asknext.jobs.task import DONE, Allowance, Product
from asknext.store import blobs, datasets, versions
from asknext.store.jobs import NewJob
from asknext.store.paging import Record

BUILD = "build"
# A method keeps its own time limit. This is for one that hangs, so it allows for a busy machine.
OVERRUN_FACTOR = 2
OVERRUN_SECONDS = 30


def submit_build(queue: Queue, model: str, request: dict[str, Any], key_id: str) -> Record:
    """Takes a request that `check_build` returned."""
    options = {name: value for name, value in request.items() if name != "problem"}
    return queue.submit(NewJob(BUILD, key_id, options, model), [orjson.dumps(request["problem"])])


class Build:
    def __init__(self, connection: Connection, job: Record, data: bytes) -> None:
        self.job = job
        self.options = job["options"]
        self.problem = orjson.loads(data)
        self.packed_table = None
        if self.options["dataset"] is not None:
            dataset = datasets.get(connection, self.options["dataset"])
            self.packed_table = blobs.read(connection, dataset["blob_id"])

    @property
    def most_seconds(self) -> float:
        return float(self.options["method"]["time_limit"]) * OVERRUN_FACTOR + OVERRUN_SECONDS

    def compute(self, allowance: Allowance) -> Product:
        table = self._table()
        built = make_version(
            self.problem,
            self.options["method"],
            table,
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

    def _table(self) -> Table | None:
        if self.packed_table is None:
            return None
        return unpack(self.packed_table, columns_used(self.problem))
