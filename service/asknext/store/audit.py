"""The log of every change. Entries are only ever added."""

from sqlalchemy import Connection, insert

from asknext.store.paging import Record
from asknext.store.tables.keys import audit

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
