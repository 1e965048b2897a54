"""Large values, written a chunk at a time so that SQLite's one writer is never held for long."""

import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update
from sqlalchemy.exc import OperationalError

from asknext.store.database import Database, Now
from asknext.store.refusals import Gone
from asknext.store.tables.base import MOST_IN_PAGE, new_id
from asknext.store.tables.blobs import blobs, chunks

CHUNK_BYTES = 2**20
ERASED_TOGETHER = 8  # chunks
# Even deleting needs room in SQLite's log, so a large value must not take the last of the disk.
SPARE_DISK_BYTES = 4 * ERASED_TOGETHER * CHUNK_BYTES
ABANDONED_AFTER_SECONDS = 24 * 3600


@contextmanager
def storing(database: Database, pieces: Iterable[bytes]) -> Iterator[tuple[Connection, str]]:
    """Yields the last transaction and the blob's id: insert the blob's owner there.

    The blob is kept only if that transaction commits. A small one needs no other transaction.
    """
    blob_id = new_id()
    rest = _chunks_of(pieces)
    position, chunk = 0, next(rest, b"")
    try:
        for following in rest:
            database.require_room(SPARE_DISK_BYTES)
            with database.write() as connection:
                _append(connection, blob_id, position, chunk)
            position, chunk = position + 1, following
        with database.write() as connection:
            _append(connection, blob_id, position, chunk)
            connection.execute(update(blobs).where(blobs.c.id == blob_id).values(loose_since=None))
            yield connection, blob_id
    except Exception:
        if position:
            # If the database is still failing, a worker's sweep does it later.
            with suppress(OperationalError):
                _discard(database, blob_id)
        raise


def read(connection: Connection, blob_id: str) -> bytes | None:
    """None if it was removed since its owner was read."""
    found = _contents(connection, chunks.c.blob_id == blob_id)
    return b"".join(found) if found else None


class Reader(io.RawIOBase):
    """A blob as a file that holds one chunk at a time. Raises Gone if the blob is removed."""

    def __init__(self, database: Database, blob_id: str) -> None:
        self._database, self._blob_id, self._offset = database, blob_id, 0
        sizes = select(func.length(chunks.c.data) - blobs.c.padding).join_from(chunks, blobs)
        sizes = sizes.order_by(chunks.c.position)
        sizes = sizes.where(blobs.c.id == blob_id, blobs.c.loose_since.is_(None))
        with database.read() as connection:
            self._starts = list(accumulate(connection.scalars(sizes), initial=0))
        if len(self._starts) == 1:
            raise _gone()
        self.size: int = self._starts[-1]
        self._position, self._chunk = -1, memoryview(b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._offset = offset + (0, self._offset, self.size)[whence]
        return self._offset

    def readinto(self, buffer: Any) -> int:
        room = memoryview(buffer)
        while room and self._offset < self.size:
            position = bisect_right(self._starts, self._offset) - 1
            if position != self._position:
                self._position, self._chunk = position, memoryview(self._fetch(position))
            start = self._offset - self._starts[position]
            part = self._chunk[start : start + len(room)]
            room[: len(part)] = part
            room, self._offset = room[len(part) :], self._offset + len(part)
        return len(buffer) - len(room)

    def pieces(self) -> Iterator[bytes]:
        return map(self._fetch, range(len(self._starts) - 1))

    def _fetch(self, position: int) -> bytes:
        which = (chunks.c.blob_id == self._blob_id) & (chunks.c.position == position)
        with self._database.read() as connection:
            found = _contents(connection, which)
        if not found:
            raise _gone()
        return bytes(found[0])


def remove(connection: Connection, blob_id: str) -> None:
    connection.execute(delete(blobs).where(blobs.c.id == blob_id))


def abandon(connection: Connection, blob_id: str) -> None:
    """Call `erase` once this has committed. After a crash in between, a worker's sweep does."""
    connection.execute(update(blobs).where(blobs.c.id == blob_id).values(loose_since=0))


def erase(database: Database, blob_ids: list[str]) -> None:
    """Removes abandoned blobs a few chunks at a time."""
    for blob_id in blob_ids:
        its = chunks.c.blob_id == blob_id
        some = select(chunks.c.position).where(its).limit(ERASED_TOGETHER)
        while True:
            with database.write() as connection:
                if not connection.execute(
                    delete(chunks).where(its, chunks.c.position.in_(some))
                ).rowcount:
                    remove(connection, blob_id)
                    break
    if blob_ids:
        database.empty_log()


def abandoned(connection: Connection) -> list[str]:
    """Blobs that were given up, or whose writer died before it had finished."""
    query = select(blobs.c.id).where(blobs.c.loose_since < Now() - ABANDONED_AFTER_SECONDS)
    return list(connection.scalars(query))


def _discard(database: Database, blob_id: str) -> None:
    # Only if still loose: a commit can take effect and yet be reported as failed.
    loose = update(blobs).where(blobs.c.id == blob_id, blobs.c.loose_since.is_not(None))
    with database.write() as connection:
        was_loose = connection.execute(loose.values(loose_since=0)).rowcount
    if was_loose:
        erase(database, [blob_id])


def _contents(connection: Connection, which: ColumnElement[bool]) -> list[memoryview]:
    query = select(chunks.c.data, blobs.c.padding).join(blobs).order_by(chunks.c.position)
    return [memoryview(data)[padding:] for data, padding in connection.execute(query.where(which))]


def _gone() -> Gone:
    return Gone("dataset_deleted", "The dataset was deleted while it was being read.")


def _chunks_of(pieces: Iterable[bytes]) -> Iterator[bytes]:
    for piece in pieces:
        for start in range(0, len(piece), CHUNK_BYTES):
            yield piece[start : start + CHUNK_BYTES]


def _append(connection: Connection, blob_id: str, position: int, chunk: bytes) -> None:
    if position == 0:
        new = insert(blobs).values(id=blob_id, loose_since=Now(), padding=MOST_IN_PAGE)
        connection.execute(new)
    data = bytes(MOST_IN_PAGE) + chunk
    connection.execute(insert(chunks), {"blob_id": blob_id, "position": position, "data": data})
