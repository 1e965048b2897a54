"""Erasing cases, so that nothing of their values is left in SQLite's files.

`secure_delete` is not enough: when SQLite moves rows between the pages of a table, it leaves stale
copies that no deletion reaches. Overflow pages never move, and are zeroed when freed. So a case
is padded to a size at which SQLite keeps only blanks in the table's page, and the rest in overflow
pages. With 4 KiB pages, that is a row of a multiple of 4092 bytes and up to 489 more.
"""

from sqlalchemy import ColumnElement, Connection, Engine, delete, select

from asknext.store import audit, idempotency
from asknext.store.database import Database, Now
from asknext.store.tables.cases import cases

KEPT_IN_PAGE = 489  # bytes, if the other columns together take no more than this
OVERFLOW_PAGE = 4092
ERASED_TOGETHER = 100
BATCHES = 20
SECONDS_A_DAY = 86_400


def padded(bind: Connection | Engine, state: bytes, history: bytes) -> dict[str, bytes]:
    """The two columns, with spaces that JSON ignores."""
    if bind.dialect.name == "sqlite":
        state = b" " * KEPT_IN_PAGE + state
        history += b" " * (-(len(state) + len(history)) % OVERFLOW_PAGE)
    return {"state": state, "history": history}


def erase(database: Database, case_id: str, key_id: str) -> None:
    with database.write() as connection:
        _remove(connection, cases.c.id == case_id, key_id, "case.delete")
    database.empty_log()


def erase_expired(database: Database, days: float) -> int:
    """Erases a bounded number of the cases unchanged for that long, and returns how many."""
    with database.read() as connection:
        now = connection.execute(select(Now())).scalar_one()
        expired = cases.c.updated_at < now - days * SECONDS_A_DAY
        oldest = select(cases.c.serial).where(expired).order_by(cases.c.updated_at)
        serials = connection.scalars(oldest.limit(BATCHES * ERASED_TOGETHER)).all()
    erased = 0
    for start in range(0, len(serials), ERASED_TOGETHER):
        # One that has changed since it was found is kept.
        batch = cases.c.serial.in_(serials[start : start + ERASED_TOGETHER]) & expired
        with database.write() as connection:
            erased += _remove(connection, batch, audit.SERVICE, "case.expire")
    if erased:
        database.empty_log()
    return erased


def _remove(connection: Connection, which: ColumnElement[bool], key_id: str, action: str) -> int:
    deletion = delete(cases).where(which).returning(cases.c.id, cases.c.model)
    removed = connection.execute(deletion).all()
    for case_id, model in removed:
        idempotency.forget(connection, case_id)
        audit.record(connection, key_id, action, model, {"case": case_id})
    return len(removed)
