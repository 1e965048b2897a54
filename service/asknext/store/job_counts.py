"""How the jobs of all workers stand."""

from typing import NamedTuple

from sqlalchemy import Connection, case, func, select

from asknext.store.database import Now
from asknext.store.tables.jobs import jobs


class JobCounts(NamedTuple):
    kind: str
    status: str
    jobs: int
    retries: int
    run_seconds: float
    oldest_seconds: float


def by_kind_and_status(connection: Connection) -> list[JobCounts]:
    query = select(
        jobs.c.kind,
        jobs.c.status,
        func.count(),
        func.sum(case((jobs.c.attempts > 1, jobs.c.attempts - 1), else_=0)),
        func.coalesce(func.sum(jobs.c.finished_at - jobs.c.started_at), 0.0),
        Now() - func.min(jobs.c.created_at),
    )
    rows = connection.execute(query.group_by(jobs.c.kind, jobs.c.status))
    return [JobCounts(*row) for row in rows]
