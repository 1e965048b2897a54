"""The job that turns a problem into a version."""

from typing import Any

import orjson
from sqlalchemy import Connection

from asknext.formats.comparisons import figures
from asknext.formats.lineage import PROGRAM, problem_sha256
from asknext.formats.tables import unpack
from asknext.formats.tables.table import Table
from asknext.formats.to_core import columns_used
from asknext.formats.versions import FORMAT, make_version
from asknext.jobs.queue import Queue
from asknext.jobs.task import DONE, Allowance, Product, with_overrun
from asknext.store import datasets, jobs, versions
from asknext.store.catalogue import Origin
from asknext.store.idempotency import Ticket
from asknext.store.paging import Record

BUILD = "build"


def submit_build(
    queue: Queue, model: str, request: dict[str, Any], key_id: str, ticket: Ticket | None = None
) -> Record:
    """Takes a request that `check_build` returned, with any `rebuilt_from` and `inferred`."""
    job = new_build(model, request, key_id)._replace(ticket=ticket)
    return queue.submit(job, [orjson.dumps(request["problem"])])


def new_build(model: str, request: dict[str, Any], key_id: str) -> jobs.NewJob:
    options = {name: value for name, value in request.items() if name != "problem"}
    return jobs.NewJob(BUILD, key_id, options, model, request["dataset"])


class Build:
    def __init__(self, connection: Connection, job: Record) -> None:
        self.job = job
        self.options = job["options"]
        self.problem = orjson.loads(jobs.input_of(connection, job))
        dataset = datasets.get(connection, job["dataset_id"]) if job["dataset_id"] else {}
        self.table_blob: str | None = dataset.get("blob_id")
        self.origin = Origin(
            problem_sha256=problem_sha256(self.problem),
            data_sha256=dataset.get("sha256"),
            program=PROGRAM,
            comparison=job["comparison_id"],
            rebuilt_from=self.options.get("rebuilt_from"),
            inferred=self.options.get("inferred"),
        )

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
            origin=self.origin,
        )
        number = versions.add(connection, version)
        if alias := self.options["alias"]:
            versions.set_alias(connection, version.model, alias, number, version.key_id)
        return {"version": number, "figures": figures(facts)}

    def _table(self, allowance: Allowance) -> Table | None:
        if self.table_blob is None:
            return None
        return unpack(allowance.open_blob(self.table_blob), columns_used(self.problem))
