"""The job that bills every row of a dataset under one version, or two."""

from typing import Any

from sqlalchemy import Connection

from asknext.core.effort import Progress
from asknext.formats.evaluations import columns_read, evaluate
from asknext.formats.tables import unpack
from asknext.formats.versions import open_version
from asknext.jobs.queue import Queue
from asknext.jobs.task import Allowance, Product, with_overrun
from asknext.store import datasets, row_results, versions
from asknext.store.idempotency import Ticket
from asknext.store.jobs import NewJob
from asknext.store.paging import Record

EVALUATION = "evaluation"


def submit_evaluation(
    queue: Queue, request: dict[str, Any], key_id: str, ticket: Ticket | None
) -> Record:
    """Takes a request that `check_evaluation` returned."""
    job = NewJob(EVALUATION, key_id, request, request["model"], request["dataset"], ticket=ticket)
    return queue.submit(job, [])


class Evaluate:
    def __init__(self, connection: Connection, job: Record) -> None:
        self.job_id, self.request = job["id"], job["options"]
        self.table_blob = datasets.get(connection, job["dataset_id"])["blob_id"]
        self.stored = [
            versions.get_with_payload(connection, named["model"], named["version"])
            for named in (self.request, self.request["against"])
            if named
        ]

    @property
    def most_seconds(self) -> float:
        return with_overrun(self.request["time_limit"])

    def compute(self, allowance: Allowance) -> Product:
        allowance.on_progress(Progress("read", 0.0))
        models = [open_version(v["format"], v["problem"], payload) for v, payload in self.stored]
        table = unpack(allowance.open_blob(self.table_blob), columns_read(self.request, models))
        result, rows = evaluate(
            self.request,
            models,
            table,
            on_progress=allowance.on_progress,
            started=allowance.started,
        )
        return Product(rows, result)

    def record(self, connection: Connection, facts: Any, blob_id: str) -> dict[str, Any]:
        row_results.add(connection, self.job_id, blob_id)
        return dict(facts)
