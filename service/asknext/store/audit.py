"""The log of every change. Entries are only ever added."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, insert, select

from asknext.store.paging import Page, Record, Window, page
from asknext.store.tables.keys import audit, keys

SERVICE = "service"  # stands for the key in a change that nobody requested
ADDING = insert(audit)


def record(
    connection: Connection, key_id: str, action: str, model: str | None, details: Record
) -> None:
    """Call inside the changing transaction, with an action such as `alias.move`.

    The entry outlives what it is about, so `details` holds ids and numbers, never a case's
    answers or reference, a row or a secret.
    """
    entry = {"key_id": key_id, "action": action, "model": model, "details": details}
    connection.execute(ADDING, entry)


def listing(
    connection: Connection,
    visible: ColumnElement[bool],
    window: Window,
    since: datetime | None = None,
    until: datetime | None = None,
    **equal_to: str,
) -> Page:
    key_name = select(keys.c.name).where(keys.c.id == audit.c.key_id).scalar_subquery()
    query = select(audit, func.coalesce(key_name, SERVICE).label("key_name")).where(visible)
    query = query.where(*(audit.c[name] == value for name, value in equal_to.items()))
    if since is not None:
        query = query.where(audit.c.created_at >= since.timestamp())
    if until is not None:
        query = query.where(audit.c.created_at < until.timestamp())
    return page(connection, query, audit.c.serial, window, newest_first=True)
