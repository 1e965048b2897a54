import random

import pytest
from sqlalchemy import func, select

from asknext.store import blobs
from asknext.store.refusals import Gone
from asknext.store.tables.blobs import chunks

LARGE = random.Random(0).randbytes(2 * blobs.CHUNK_BYTES + 1)


def count_chunks(database):
    with database.read() as connection:
        return connection.scalar(select(func.count()).select_from(chunks))


@pytest.mark.parametrize(("data", "count"), [(b"", 1), (b"\0", 1), (LARGE, 3)], ids=["0", "1", "3"])
def test_a_blob_comes_back_whole_until_it_is_removed(database, data, count):
    with blobs.storing(database, [data]) as (_, blob_id):
        pass
    assert count_chunks(database) == count
    with database.write() as connection:
        assert blobs.read(connection, blob_id) == data
        blobs.remove(connection, blob_id)
        assert blobs.read(connection, blob_id) is None


def test_a_reader_seeks_across_chunks_of_any_size(database):
    with blobs.storing(database, [LARGE[:3], LARGE[3:]]) as (_, blob_id):
        pass
    file = blobs.Reader(database, blob_id)
    assert (file.size, b"".join(file.pieces())) == (len(LARGE), LARGE)
    for start, size in [(0, 5), (2, blobs.CHUNK_BYTES + 9), (len(LARGE) - 2, 7), (1, 0)]:
        file.seek(start - len(LARGE), 2)
        assert file.read(size) == LARGE[start : start + size]


def test_an_abandoned_blob_is_gone_at_once_and_erased_later(database, monkeypatch):
    monkeypatch.setattr(blobs, "ERASED_TOGETHER", 2)
    with blobs.storing(database, [LARGE]) as (_, blob_id):
        pass
    opened = blobs.Reader(database, blob_id)
    with database.write() as connection:
        blobs.abandon(connection, blob_id)
        assert blobs.abandoned(connection) == [blob_id]
    with pytest.raises(Gone):
        blobs.Reader(database, blob_id)
    blobs.erase(database, [blob_id])
    assert count_chunks(database) == 0
    with pytest.raises(Gone):
        opened.read(1)


def test_nothing_stays_when_the_owner_is_not_stored(database):
    with pytest.raises(LookupError), blobs.storing(database, [LARGE]):
        raise LookupError
    assert count_chunks(database) == 0


def test_only_a_blob_whose_writer_died_long_ago_is_abandoned(database, monkeypatch):
    with blobs.storing(database, [LARGE]):
        pass
    with pytest.raises(SystemExit), blobs.storing(database, [LARGE]) as (_, loose):
        raise SystemExit
    with database.read() as connection:
        assert blobs.abandoned(connection) == []
        monkeypatch.setattr(blobs, "ABANDONED_AFTER_SECONDS", -1)
        assert blobs.abandoned(connection) == [loose]
