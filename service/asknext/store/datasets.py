"""Uploaded tables."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, select

from asknext.store.paging import Page, Record, Window, page
from asknext.store.refusals import NotFound
from asknext.store.tables import datasets


class Facts(NamedTuple):
    """What is known of a table without unpacking it."""

    sha256: str
    rows: int
    notes: list[str]
    summaries: list[dict[str, Any]]


def add(connection: Connection, dataset_id: str, facts: Facts, blob_id: str, key_id: str) -> None:
    values = {"id": dataset_id, "blob_id": blob_id, "key_id": key_id, **facts._asdict()}
    connection.execute(insert(datasets), values)


def find(connection: Connection, dataset_id: str) -> Record | None:
    # No id holds a NUL, and PostgreSQL raises when asked to look for one.
    if "\0" in dataset_id:
        return None
    row = connection.execute(select(datasets).where(datasets.c.id == dataset_id)).first()
    return row._asdict() if row else None


def get(connection: Connection, dataset_id: str) -> Record:
    dataset = find(connection, dataset_id)
    if dataset is None:
        raise NotFound(
            "dataset_not_found", f"There is no dataset {dataset_id!r}. GET /v1/datasets lists them."
        )
    return dataset


def listing(connection: Connection, window: Window) -> Page:
    query = select(*(column for column in datasets.c if column is not datasets.c.summaries))
    return page(connection, query, datasets.c.serial, window, newest_first=True)
