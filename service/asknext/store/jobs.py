"""The job row is the truth about a job: the queue only says which row to look at.

Every change by a worker is conditional on its attempt still being the current one, so a worker
that was cancelled or presumed dead can change nothing.
"""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from asknext.store import access, audit, blobs, idempotency
from asknext.store.database import Now
from asknext.store.keys import Key
from asknext.store.paging import Page, Record, Window, page
from asknext.store.refusals import Conflict, NotFound, QueueFull
from asknext.store.tables.base import new_id
from asknext.store.tables.blobs import blobs as blob_rows
from asknext.store.tables.jobs import jobs
from asknext.store.tables.keys import keys

STATUSES = QUEUED, RUNNING, SUCCEEDED, FAILED, CANCELLED = (
    "queued",
    "running",
    "succeeded",
    "failed",
    "cancelled",
)
UNFINISHED = jobs.c.status.in_([QUEUED, RUNNING])
WAITING: Record = {"stage": "queued", "fraction": 0.0, "best_cost": None, "lower_bound": None}
STARTING = WAITING | {"stage": "starting"}


class NewJob(NamedTuple):
    kind: str
    key_id: str
    options: dict[str, Any]
    model: str | None = None
    dataset_id: str | None = None
    comparison_id: str | None = None
    ticket: idempotency.Ticket | None = None


class Attempt(NamedTuple):
    job_id: str
    number: int


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


def add(connection: Connection, job: NewJob, blob_id: str, max_queued: int) -> Record:
    job_id, given = new_id(), job._asdict()
    idempotency.claim(connection, given.pop("ticket"), job_id)
    # The lock on the key makes simultaneous submissions count each other.
    its_key = select(keys.c.id).where(keys.c.id == job.key_id)
    connection.execute(its_key.with_for_update(key_share=True))
    waiting = select(func.count()).where(jobs.c.status == QUEUED, jobs.c.key_id == job.key_id)
    if connection.execute(waiting).scalar_one() >= max_queued:
        raise QueueFull(
            "queue_full",
            f"This key already has {max_queued:,} jobs queued. Wait for some, or cancel some.",
        )
    audit.record(connection, job.key_id, f"{job.kind}.submit", job.model, {job.kind: job_id})
    values = {"id": job_id, "status": QUEUED, "progress": WAITING, "blob_id": blob_id}
    return connection.execute(insert(jobs).returning(jobs), values | given).one()._asdict()


def find(connection: Connection, job_id: str) -> Record | None:
    row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    return row._asdict() if row else None


def get(connection: Connection, job_id: str, kind: str | None = None) -> Record:
    job = find(connection, job_id)
    if job is None or kind not in (None, job["kind"]):
        noun = kind or "job"
        detail = f"There is no {_spoken(noun)} {job_id!r}. Use the id that its submission returned."
        raise NotFound(f"{noun}_not_found", detail)
    return job


def input_of(connection: Connection, job: Record) -> bytes:
    """Raises Superseded, since a job's input is removed when it ends."""
    data = blobs.read(connection, job["blob_id"])
    if data is None:
        raise Superseded
    return data


def listing(connection: Connection, key: Key, window: Window, **equal_to: str) -> Page:
    query = select(jobs).filter_by(**equal_to).where(access.its_jobs(connection, key))
    return page(connection, query, jobs.c.serial, window, newest_first=True)


def cancel(connection: Connection, job_id: str, key_id: str, kind: str | None = None) -> Record:
    """Its worker, if it has one, finds out when it next renews the lease."""
    get(connection, job_id, kind)
    ended = _end(connection, (jobs.c.id == job_id) & UNFINISHED, CANCELLED)
    job = get(connection, job_id)
    if ended:
        kind = job["kind"]
        audit.record(connection, key_id, f"{kind}.cancel", job["model"], {kind: job_id})
    if job["status"] != CANCELLED:
        detail = f"This {_spoken(job['kind'])} has already {job['status']} and cannot be cancelled."
        raise Conflict("already_finished", detail)
    return job


def cancel_compared(connection: Connection, comparison_id: str) -> list[str]:
    """Returns the ids of the builds that had not ended."""
    return _end(connection, (jobs.c.comparison_id == comparison_id) & UNFINISHED, CANCELLED)


def claim(connection: Connection, job_id: str, lease_seconds: float) -> Record | None:
    """None if the job is not waiting: a message can come twice, or after a cancellation."""
    claiming = (
        update(jobs)
        .where(jobs.c.id == job_id, jobs.c.status == QUEUED)
        .values(
            status=RUNNING,
            attempts=jobs.c.attempts + 1,
            started_at=Now(),
            lease_until=Now() + lease_seconds,
            progress=STARTING,
        )
    )
    row = connection.execute(claiming.returning(jobs)).first()
    return row._asdict() if row else None


def renew(connection: Connection, attempt: Attempt, seconds: float, progress: Record) -> None:
    """Raises Superseded. Otherwise the job is this attempt's for the rest of the transaction."""
    renewal = update(jobs).where(_is_current(attempt))
    renewal = renewal.values(lease_until=Now() + seconds, progress=progress)
    if not connection.execute(renewal).rowcount:
        raise Superseded


def succeed(connection: Connection, attempt: Attempt, result: Record) -> None:
    _end(connection, _is_current(attempt), SUCCEEDED, result=result)


def fail(connection: Connection, attempt: Attempt, error: Record) -> None:
    _end(connection, _is_current(attempt), FAILED, error=error)


def fail_unstarted(connection: Connection, job_id: str, error: Record) -> None:
    _end(connection, (jobs.c.id == job_id) & (jobs.c.status == QUEUED), FAILED, error=error)


def fail_readers(connection: Connection, dataset_id: str, error: Record) -> list[str]:
    """Ends the unfinished jobs that need a dataset, and returns their ids."""
    return _end(connection, (jobs.c.dataset_id == dataset_id) & UNFINISHED, FAILED, error=error)


def requeue(connection: Connection, attempt: Attempt, *, counted: bool) -> None:
    attempts = attempt.number if counted else attempt.number - 1
    requeuing = update(jobs).where(_is_current(attempt))
    connection.execute(
        requeuing.values(status=QUEUED, attempts=attempts, lease_until=None, progress=WAITING)
    )


def expired(connection: Connection) -> list[Attempt]:
    query = select(jobs.c.id, jobs.c.attempts)
    query = query.where(jobs.c.status == RUNNING, jobs.c.lease_until < Now())
    return [Attempt(*row) for row in connection.execute(query)]


def queued(connection: Connection) -> list[str]:
    query = select(jobs.c.id).where(jobs.c.status == QUEUED).order_by(jobs.c.serial)
    return list(connection.scalars(query))


def _spoken(kind: str) -> str:
    return kind.replace("_", " ")


def _is_current(attempt: Attempt) -> ColumnElement[bool]:
    is_its_job = jobs.c.id == attempt.job_id
    return is_its_job & (jobs.c.status == RUNNING) & (jobs.c.attempts == attempt.number)


def _end(
    connection: Connection, which: ColumnElement[bool], status: str, **values: Any
) -> list[str]:
    ending = update(jobs).where(which)
    ending = ending.values(status=status, finished_at=Now(), lease_until=None, **values)
    ending = ending.returning(jobs.c.id, jobs.c.blob_id, jobs.c.comparison_id)
    ended = connection.execute(ending).all()
    for blob_id, comparison_id in sorted({(job.blob_id, job.comparison_id) for job in ended}):
        if comparison_id is None or not _is_still_read(connection, blob_id, comparison_id):
            blobs.remove(connection, blob_id)
    return [job.id for job in ended]


def _is_still_read(connection: Connection, blob_id: str, comparison_id: str) -> bool:
    """A comparison's builds share their input. The lock orders two that end at once."""
    connection.execute(select(blob_rows.c.id).where(blob_rows.c.id == blob_id).with_for_update())
    statuses = select(jobs.c.status).where(jobs.c.comparison_id == comparison_id)
    return not {QUEUED, RUNNING}.isdisjoint(connection.scalars(statuses))
