"""What each request with an Idempotency-Key created, so that a repeat creates nothing."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from asknext.errors import Refusal
from asknext.store.database import insert_or
from asknext.store.tables.keys import idempotency

OUTCOME = idempotency.c.fingerprint, idempotency.c.created_id


class Ticket(NamedTuple):
    token: bytes  # the same for the same API key, operation and Idempotency-Key
    fingerprint: bytes  # the same if the path and the body are too


class Repeated(Exception):
    """A simultaneous repeat came first. Raised to roll this one's transaction back."""

    def __init__(self, created_id: str) -> None:
        super().__init__()
        self.created_id = created_id


def earlier(connection: Connection, ticket: Ticket) -> str | None:
    """The id of what this request created when it was sent before."""
    row = connection.execute(select(*OUTCOME).where(idempotency.c.token == ticket.token)).first()
    return _created_by(ticket, *row) if row else None


def claim(connection: Connection, ticket: Ticket | None, created_id: str) -> None:
    """Call inside the creating transaction. Raises Repeated."""
    if ticket is None:
        return
    claiming = insert_or(connection, idempotency).values(created_id=created_id, **ticket._asdict())
    # An update that changes nothing waits for a simultaneous claim, and returns the winner's row.
    claiming = claiming.on_conflict_do_update(
        index_elements=["token"], set_={"token": ticket.token}
    )
    winner = _created_by(ticket, *connection.execute(claiming.returning(*OUTCOME)).one())
    if winner != created_id:
        raise Repeated(winner)


def forget(connection: Connection, created_id: str) -> None:
    """Call inside the transaction that erases what was created."""
    connection.execute(delete(idempotency).where(idempotency.c.created_id == created_id))


def _created_by(ticket: Ticket, fingerprint: bytes, created_id: str) -> str:
    if fingerprint != ticket.fingerprint:
        raise Refusal(
            "idempotency_key_reused",
            "This Idempotency-Key was sent before with another request. Use a new one for each.",
        )
    return created_id
