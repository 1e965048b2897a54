"""One counter that tells every process when something it may have cached is no longer true."""

from sqlalchemy import Connection, select, update

from asknext.store.tables.registry import changes


def announce(connection: Connection) -> None:
    """Call in the transaction that moves an alias, changes a version or revokes a key."""
    connection.execute(update(changes).values(counter=changes.c.counter + 1))


def count(connection: Connection) -> int:
    counter: int = connection.execute(select(changes.c.counter)).scalar_one()
    return counter


def lock(connection: Connection) -> None:
    """Other transactions that lock or announce wait until this one ends."""
    connection.execute(select(changes.c.counter).with_for_update())
