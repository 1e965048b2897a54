"""Turning a file into a dataset: at once if it is small, otherwise as a job."""

import hashlib
import io
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection

from asknext.formats.tables import Unwieldy, pack, read_table, sparingly, summarise
from asknext.jobs.queue import Queue
from asknext.jobs.task import Allowance, Product
from asknext.store import blobs, datasets
from asknext.store.database import Database
from asknext.store.jobs import NewJob
from asknext.store.paging import Record
from asknext.store.tables.base import new_id

UPLOAD = "upload"


def upload_now(
    database: Database, data: bytes, options: dict[str, Any], key_id: str
) -> Record | None:
    """None if the file unpacks to more than a web process should hold."""
    try:
        with sparingly():
            product = _read(data, options)
    except Unwieldy:
        return None
    dataset_id = new_id()
    with blobs.storing(database, [product.blob]) as (connection, blob_id):
        datasets.add(connection, dataset_id, product.facts, blob_id, key_id)
        return datasets.get(connection, dataset_id)


def submit_upload(
    queue: Queue, pieces: Iterable[bytes], options: dict[str, Any], key_id: str
) -> Record:
    return queue.submit(NewJob(UPLOAD, key_id, options), pieces)


class Upload:
    """The dataset gets the job's id, so the id in either reply to an upload names it."""

    most_seconds = 1800.0

    def __init__(self, connection: Connection, job: Record) -> None:
        self.job = job

    def compute(self, allowance: Allowance) -> Product:
        file = allowance.open_blob(self.job["blob_id"])
        # Only a buffered read of a known size makes no second copy.
        return _read(io.BufferedReader(file).read(file.size), self.job["options"])

    def record(self, connection: Connection, facts: Any, blob_id: str) -> dict[str, Any]:
        datasets.add(connection, self.job["id"], facts, blob_id, self.job["key_id"])
        return {"dataset": self.job["id"]}


def _read(data: bytes, options: dict[str, Any]) -> Product:
    table = read_table(data, options)
    sha256 = hashlib.sha256(data).hexdigest()
    facts = datasets.Facts(sha256, table.rows, list(table.notes), summarise(table))
    return Product(pack(table), facts)
