"""Where each evaluation's results for single rows are kept."""

from sqlalchemy import Connection, delete, insert, select

from asknext.store.jobs import SUCCEEDED
from asknext.store.paging import Record
from asknext.store.refusals import Conflict, Gone
from asknext.store.tables.jobs import jobs, row_results


def add(connection: Connection, job_id: str, blob_id: str) -> None:
    connection.execute(insert(row_results).values(job_id=job_id, blob_id=blob_id))


def blob_of(connection: Connection, job: Record) -> str:
    if job["status"] != SUCCEEDED:
        detail = f"Only an evaluation that has succeeded has rows. This one is {job['status']}."
        raise Conflict("no_result", detail)
    query = select(row_results.c.blob_id).where(row_results.c.job_id == job["id"])
    blob_id: str | None = connection.scalar(query)
    if blob_id is None:
        raise Gone("dataset_deleted", "These rows were erased when their dataset was deleted.")
    return blob_id


def remove_all(connection: Connection, dataset_id: str) -> list[str]:
    """Returns the ids of their blobs."""
    readers = select(jobs.c.id).where(jobs.c.dataset_id == dataset_id)
    deletion = delete(row_results).where(row_results.c.job_id.in_(readers))
    return list(connection.scalars(deletion.returning(row_results.c.blob_id)))
