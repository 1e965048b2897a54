"""Large values, written a chunk at a time so that SQLite's one writer is never held for long."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, delete, insert, select, update

from asknext.store.database import Database, Now
from asknext.store.tables import blobs, chunks, new_id

CHUNK_BYTES = 2**20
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
            with database.write() as connection:
                _append(connection, blob_id, position, chunk)
            position, chunk = position + 1, following
        with database.write() as connection:
            _append(connection, blob_id, position, chunk)
            connection.execute(update(blobs).where(blobs.c.id == blob_id).values(loose_since=None))
            yield connection, blob_id
    except Exception:
        if position:
            # Only if still loose: a commit can take effect and yet be reported as failed.
            with database.write() as connection:
                connection.execute(
                    delete(blobs).where(blobs.c.id == blob_id, blobs.c.loose_since.is_not(None))
                )
        raise


def read(connection: Connection, blob_id: str) -> bytes | None:
    """None if it was removed since its owner was read."""
    query = select(chunks.c.data).where(chunks.c.blob_id == blob_id).order_by(chunks.c.position)
    found = connection.scalars(query).all()
    return b"".join(found) if found else None


def remove(connection: Connection, blob_id: str) -> None:
    connection.execute(delete(blobs).where(blobs.c.id == blob_id))


def abandoned(connection: Connection) -> list[str]:
    """Blobs whose writer died before it had finished."""
    query = select(blobs.c.id).where(blobs.c.loose_since < Now() - ABANDONED_AFTER_SECONDS)
    return list(connection.scalars(query))


def _chunks_of(pieces: Iterable[bytes]) -> Iterator[bytes]:
    for piece in pieces:
        for start in range(0, len(piece), CHUNK_BYTES):
            yield piece[start : start + CHUNK_BYTES]


def _append(connection: Connection, blob_id: str, position: int, chunk: bytes) -> None:
    if position == 0:
        connection.execute(insert(blobs).values(id=blob_id, loose_since=Now()))
    connection.execute(insert(chunks), {"blob_id": blob_id, "position": position, "data": chunk})
