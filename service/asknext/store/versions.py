"""Numbered versions, which never change, and the aliases that point at them."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from asknext.store import blobs, changes, models
from asknext.store.paging import Page, Record, Window, page
from asknext.store.refusals import Conflict, Gone, NotFound
from asknext.store.tables import registry
from asknext.store.tables.registry import alias_history, aliases, versions

LIVE = "live"


class NewVersion(NamedTuple):
    model: str
    key_id: str
    build_id: str
    dataset_id: str | None
    format: int
    blob_id: str
    description: str
    tags: dict[str, str]
    method: dict[str, Any]
    report: dict[str, Any]
    problem: dict[str, Any]


def add(connection: Connection, version: NewVersion) -> int:
    """Returns its number."""
    number = models.last_number(connection, version.model, lock=True) + 1
    its_model = registry.models.c.name == version.model
    connection.execute(update(registry.models).where(its_model).values(last_number=number))
    connection.execute(insert(versions), {"number": number, **version._asdict()})
    if number == 1:
        set_alias(connection, version.model, LIVE, number, version.key_id)
    return number


def resolve(connection: Connection, model: str, version: int | str) -> int:
    """The number of a version that exists, from its number or an alias."""
    last = models.last_number(connection, model)
    if isinstance(version, str):
        number = _held_by(connection, model, version)
        if number is not None:
            return number
        missing = NotFound(
            "alias_not_found",
            f"Model {model!r} has no alias {version!r}. GET /v1/models/{model} lists its aliases.",
        )
    elif 1 <= version <= last:
        if connection.scalar(select(versions.c.number).where(_is(model, version))) is None:
            raise _gone(model, version)
        return version
    else:
        missing = NotFound(
            "version_not_found", f"Model {model!r} has no version {version}. Its last is {last}."
        )
    if last == 0:
        detail = f"Model {model!r} has no version yet. Wait for a build of it to succeed."
        raise NotFound(missing.code, detail)
    raise missing


def get(connection: Connection, model: str, number: int) -> Record:
    """Takes a number from `resolve`."""
    row = connection.execute(select(versions).where(_is(model, number))).first()
    if row is None:
        raise _gone(model, number)
    return row._asdict()


def get_with_payload(connection: Connection, model: str, number: int) -> tuple[Record, bytes]:
    version = get(connection, model, number)
    payload = blobs.read(connection, version["blob_id"])
    if payload is None:
        raise _gone(model, number)
    return version, payload


def listing(connection: Connection, model: str, window: Window) -> Page:
    models.last_number(connection, model)
    query = select(*(column for column in versions.c if column is not versions.c.problem))
    return page(connection, query.where(versions.c.model == model), versions.c.number, window)


def built_from(connection: Connection, dataset_id: str) -> list[Record]:
    query = select(versions.c.model, versions.c.number)
    query = query.where(versions.c.dataset_id == dataset_id).order_by(*query.selected_columns)
    return [{"model": model, "version": number} for model, number in connection.execute(query)]


def remove(connection: Connection, model: str, number: int) -> None:
    models.last_number(connection, model, lock=True)
    resolve(connection, model, number)
    holding = select(aliases.c.name).where(aliases.c.model == model, aliases.c.number == number)
    if holders := sorted(connection.scalars(holding)):
        raise Conflict(
            "version_in_use",
            f"Version {number} of {model!r} is held by an alias: {', '.join(holders)}. "
            "Point that at another version first.",
        )
    deletion = delete(versions).where(_is(model, number)).returning(versions.c.blob_id)
    blobs.remove(connection, connection.execute(deletion).scalar_one())
    changes.announce(connection)


def set_alias(connection: Connection, model: str, alias: str, number: int, key_id: str) -> None:
    models.last_number(connection, model, lock=True)
    resolve(connection, model, number)
    before = _held_by(connection, model, alias)
    if before == number:
        return
    values = {"model": model, "name": alias, "number": number}
    connection.execute(insert(alias_history), {"key_id": key_id, **values})
    if before is None:
        # Nothing to announce: no process remembers that an alias was missing.
        connection.execute(insert(aliases), values)
    else:
        connection.execute(update(aliases).where(_is_alias(model, alias)).values(number=number))
        changes.announce(connection)


def _held_by(connection: Connection, model: str, alias: str) -> int | None:
    number: int | None = connection.scalar(select(aliases.c.number).where(_is_alias(model, alias)))
    return number


def _is(model: str, number: int) -> ColumnElement[bool]:
    return (versions.c.model == model) & (versions.c.number == number)


def _is_alias(model: str, alias: str) -> ColumnElement[bool]:
    return (aliases.c.model == model) & (aliases.c.name == alias)


def _gone(model: str, number: int) -> Gone:
    return Gone("version_deleted", f"Version {number} of {model!r} was deleted. Use another one.")
