"""Uploaded tables."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select

from asknext.store import access, audit, blobs, jobs, row_results, versions
from asknext.store.database import Database
from asknext.store.keys import Key
from asknext.store.paging import Page, Record, Window, page
from asknext.store.refusals import NotFound
from asknext.store.tables.registry import datasets

DELETED = {
    "code": "dataset_deleted",
    "detail": "The dataset was deleted before this job had ended. Upload it again, and resubmit.",
    "errors": [],
}


class Facts(NamedTuple):
    """What is known of a table without unpacking it."""

    sha256: str
    rows: int
    notes: list[str]
    summaries: list[dict[str, Any]]


def add(connection: Connection, dataset_id: str, facts: Facts, blob_id: str, key_id: str) -> None:
    values = {"id": dataset_id, "blob_id": blob_id, "key_id": key_id, **facts._asdict()}
    connection.execute(insert(datasets), values)
    audit.record(connection, key_id, "dataset.upload", None, {"dataset": dataset_id})


def find(connection: Connection, dataset_id: str) -> Record | None:
    row = connection.execute(select(datasets).where(datasets.c.id == dataset_id)).first()
    return row._asdict() if row else None


def get(connection: Connection, dataset_id: str) -> Record:
    dataset = find(connection, dataset_id)
    if dataset is None:
        raise _not_found(dataset_id)
    return dataset


def hold(connection: Connection, dataset_id: str) -> None:
    """Its deletion waits until this transaction ends, and so sees the job that is added in it."""
    query = select(datasets.c.id).where(datasets.c.id == dataset_id)
    if connection.scalar(query.with_for_update(read=True)) is None:
        raise _not_found(dataset_id)


def erase(database: Database, dataset_id: str, key_id: str) -> Record:
    """Returns the versions that were built from it, and the jobs that it stopped."""
    deletion = delete(datasets).where(datasets.c.id == dataset_id).returning(datasets.c.blob_id)
    with database.write() as connection:
        own_blob = connection.scalar(deletion)
        if own_blob is None:
            raise _not_found(dataset_id)
        # First, so that no job can add a version or results after they have been looked for.
        stopped = jobs.fail_readers(connection, dataset_id, DELETED)
        built = versions.built_from(connection, dataset_id)
        blob_ids = [own_blob, *row_results.remove_all(connection, dataset_id)]
        for blob_id in blob_ids:
            blobs.abandon(connection, blob_id)
        audit.record(connection, key_id, "dataset.delete", None, {"dataset": dataset_id})
    blobs.erase(database, blob_ids)
    return {"id": dataset_id, "versions": built, "stopped_jobs": stopped}


def listing(connection: Connection, key: Key, window: Window) -> Page:
    query = select(*(column for column in datasets.c if column is not datasets.c.summaries))
    query = query.where(access.its_datasets(connection, key))
    return page(connection, query, datasets.c.serial, window, newest_first=True)


def _not_found(dataset_id: str) -> NotFound:
    detail = f"There is no dataset {dataset_id!r}. GET /v1/datasets lists them."
    return NotFound("dataset_not_found", detail)
