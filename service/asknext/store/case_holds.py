"""An open case holds its version, which cannot be deleted meanwhile.

Both sides lock the version's row, so whichever comes second sees what the first has done.
"""

from sqlalchemy import Connection, bindparam, func, select

from asknext.store.refusals import Conflict, version_deleted
from asknext.store.tables.cases import cases
from asknext.store.tables.registry import versions

OPEN = "ask"

_VERSION = select(versions.c.number).where(
    versions.c.model == bindparam("model"), versions.c.number == bindparam("number")
)
_SHARE = _VERSION.with_for_update(read=True, key_share=True)


def hold(connection: Connection, model: str, number: int) -> None:
    """Call in the transaction that opens a case, or opens it again."""
    if connection.scalar(_SHARE, {"model": model, "number": number}) is None:
        raise version_deleted(model, number)


def check_released(connection: Connection, model: str, number: int) -> None:
    """Call in the transaction that deletes a version."""
    connection.execute(_VERSION.with_for_update(), {"model": model, "number": number})
    holders = select(func.count()).select_from(cases)
    if count := connection.scalar(holders.filter_by(model=model, version=number, status=OPEN)):
        raise Conflict(
            "version_in_use",
            f"Version {number} of {model!r} is held by open cases: {count:,}. Finish or delete "
            f"them first. GET /v1/cases?model={model}&version={number}&status={OPEN} lists them.",
        )
