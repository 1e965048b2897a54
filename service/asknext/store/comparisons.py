"""Comparisons: builds of one problem that were submitted together."""

from sqlalchemy import Connection, insert, select

from asknext.store import access, audit, idempotency, jobs
from asknext.store.keys import Key
from asknext.store.paging import Page, Record, Window, page
from asknext.store.refusals import Conflict, NotFound
from asknext.store.tables.base import new_id
from asknext.store.tables.jobs import comparisons
from asknext.store.tables.jobs import jobs as job_rows

# A comparison has the first of these that one of its builds has.
_PRECEDENCE = (jobs.RUNNING, jobs.QUEUED, jobs.CANCELLED, jobs.SUCCEEDED, jobs.FAILED)


def add(connection: Connection, model: str, key_id: str, ticket: idempotency.Ticket | None) -> str:
    """Returns its id. Add its builds in the same transaction."""
    comparison_id = new_id()
    idempotency.claim(connection, ticket, comparison_id)
    connection.execute(insert(comparisons).values(id=comparison_id, model=model, key_id=key_id))
    audit.record(connection, key_id, "comparison.submit", model, {"comparison": comparison_id})
    return comparison_id


def get(connection: Connection, comparison_id: str) -> Record:
    row = connection.execute(select(comparisons).filter_by(id=comparison_id)).first()
    if row is None:
        detail = f"There is no comparison {comparison_id!r}. GET /v1/comparisons lists them."
        raise NotFound("comparison_not_found", detail)
    return _with_builds(connection, [row._asdict()])[0]


def listing(connection: Connection, key: Key, window: Window, **equal_to: str) -> Page:
    query = select(comparisons).filter_by(**equal_to)
    query = query.where(access.its_models(key, comparisons.c.model))
    found = page(connection, query, comparisons.c.serial, window, newest_first=True)
    return Page(_with_builds(connection, found.items), found.next)


def cancel(connection: Connection, comparison_id: str, key_id: str) -> Record:
    ended = jobs.cancel_compared(connection, comparison_id)
    comparison = get(connection, comparison_id)
    if comparison["status"] != jobs.CANCELLED:
        detail = f"This comparison has already {comparison['status']}: there is nothing to cancel."
        raise Conflict("already_finished", detail)
    if ended:
        details = {"comparison": comparison_id}
        audit.record(connection, key_id, "comparison.cancel", comparison["model"], details)
    return comparison


def _with_builds(connection: Connection, records: list[Record]) -> list[Record]:
    builds: dict[str, list[Record]] = {record["id"]: [] for record in records}
    query = select(job_rows).where(job_rows.c.comparison_id.in_(builds))
    for job in connection.execute(query.order_by(job_rows.c.serial)):
        builds[job.comparison_id].append(job._asdict())
    return [record | _state(builds[record["id"]]) for record in records]


def _rank(result: Record) -> tuple[bool, float]:
    """A cost on the training rows is too low, so it never beats an honest estimate."""
    return result["figures"]["basis"] == "training", result["figures"]["total"]


def _state(builds: list[Record]) -> Record:
    status = min((build["status"] for build in builds), key=_PRECEDENCE.index)
    ends = [build["finished_at"] for build in builds if build["finished_at"] is not None]
    results = [build["result"] for build in builds if build["result"]]
    best = min(results, key=_rank, default=None)
    return {
        "builds": builds,
        "dataset": builds[0]["dataset_id"],
        "status": jobs.RUNNING if status == jobs.QUEUED and ends else status,
        "progress": {"done": len(ends), "total": len(builds)},
        "finished_at": max(ends) if len(ends) == len(builds) else None,
        "best": best and best["version"],
    }
