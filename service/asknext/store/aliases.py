"""Aliases and their history. Whoever changes one holds the lock on its model."""

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from asknext.store import audit, changes, models
from asknext.store.paging import Page, Window, page
from asknext.store.refusals import Conflict, NotFound
from asknext.store.tables.registry import alias_history, aliases

ACTIONS = SET, ROLLBACK, DELETE = "set", "rollback", "delete"


def held_by(connection: Connection, model: str, alias: str) -> int | None:
    number: int | None = connection.scalar(select(aliases.c.number).where(_is(model, alias)))
    return number


def pointing_at(connection: Connection, model: str, number: int) -> list[str]:
    return sorted(connection.scalars(select(aliases.c.name).filter_by(model=model, number=number)))


def has_existed(connection: Connection, model: str, alias: str) -> bool:
    moves = select(alias_history.c.serial).filter_by(model=model, name=alias)
    return connection.scalar(moves.limit(1)) is not None


def expect(connection: Connection, model: str, alias: str, number: int | None) -> None:
    """It points there, or for None does not exist, and stays so until this transaction ends."""
    models.last_number(connection, model, lock=True)
    now = held_by(connection, model, alias)
    if now != number:
        state = "does not exist" if now is None else f"points at version {now}"
        raise Conflict(
            "alias_moved",
            f"The alias {alias!r} {state}, unlike `if_version`. Nothing was changed.",
        )


def move(
    connection: Connection,
    model: str,
    alias: str,
    number: int | None,
    key_id: str,
    action: str = SET,
) -> None:
    previous = held_by(connection, model, alias)
    if previous == number:
        return
    values = {"model": model, "name": alias, "number": number}
    entry = {"previous": previous, "action": action, "key_id": key_id}
    connection.execute(insert(alias_history), values | entry)
    details = {"alias": alias, "version": number, "previous": previous}
    audit.record(connection, key_id, "alias.move" if number else "alias.delete", model, details)
    if previous is None:
        # Nothing to announce: no process remembers that an alias was missing.
        connection.execute(insert(aliases), values)
    else:
        change = update(aliases).values(number=number) if number else delete(aliases)
        connection.execute(change.where(_is(model, alias)))
        changes.announce(connection)


def remove(connection: Connection, model: str, alias: str, key_id: str) -> None:
    models.last_number(connection, model, lock=True)
    if held_by(connection, model, alias) is None:
        raise not_found(model, alias)
    move(connection, model, alias, None, key_id, DELETE)


def before_last_move(connection: Connection, model: str, alias: str) -> int:
    """Where it pointed before the last change that no rollback has undone."""
    _check_existed(connection, model, alias)
    moves = select(alias_history.c.action, alias_history.c.previous)
    moves = moves.filter_by(model=model, name=alias).order_by(alias_history.c.serial.desc())
    undone, number = 0, None
    with connection.execute(moves) as newest_first:
        for action, previous in newest_first:
            undone += 1 if action == ROLLBACK else -1
            if undone < 0:
                number = previous
                break
    if number is None:
        raise Conflict(
            "nothing_to_roll_back",
            f"The alias {alias!r} is where it was first set. Point it at a version with PUT.",
        )
    return int(number)


def history(connection: Connection, model: str, alias: str, window: Window) -> Page:
    models.last_number(connection, model)
    _check_existed(connection, model, alias)
    query = select(alias_history).filter_by(model=model, name=alias)
    return page(connection, query, alias_history.c.serial, window, newest_first=True)


def not_found(model: str, alias: str) -> NotFound:
    detail = f"Model {model!r} has no alias {alias!r}. GET /v1/models/{model} lists its aliases."
    return NotFound("alias_not_found", detail)


def _check_existed(connection: Connection, model: str, alias: str) -> None:
    if not has_existed(connection, model, alias):
        raise not_found(model, alias)


def _is(model: str, alias: str) -> ColumnElement[bool]:
    return (aliases.c.model == model) & (aliases.c.name == alias)
