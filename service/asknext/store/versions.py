"""Numbered versions, whose policy never changes, and the moves of aliases between them."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from asknext.store import aliases, audit, blobs, case_holds, catalogue, changes, models
from asknext.store.keys import Key
from asknext.store.paging import Record
from asknext.store.refusals import Conflict, Gone, NotFound, version_deleted
from asknext.store.tables import registry
from asknext.store.tables.registry import versions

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
    origin: catalogue.Origin = catalogue.Origin()


def add(connection: Connection, version: NewVersion) -> int:
    """Returns its number."""
    model, key_id = version.model, version.key_id
    number = models.last_number(connection, model, lock=True) + 1
    its_model = registry.models.c.name == model
    connection.execute(update(registry.models).where(its_model).values(last_number=number))
    values = version._asdict() | {"number": number}
    connection.execute(insert(versions), {k: v for k, v in values.items() if k in versions.c})
    catalogue.add(connection, values | {"origin": version.origin._asdict()})
    action = "version.import" if version.origin.imported_from else "version.create"
    audit.record(connection, key_id, action, model, {"version": number})
    # Once there has been a `live`, only a person moves it, or brings it back.
    if version.origin.comparison is None and not aliases.has_existed(connection, model, LIVE):
        aliases.move(connection, model, LIVE, number, key_id)
    return number


def resolve(connection: Connection, model: str, version: int | str) -> int:
    """The number of a version that exists, from its number or an alias."""
    last = models.last_number(connection, model)
    if isinstance(version, str):
        number = aliases.held_by(connection, model, version)
        if number is not None:
            return number
        missing = aliases.not_found(model, version)
    elif 1 <= version <= last:
        if connection.scalar(select(versions.c.number).where(_is(model, version))) is None:
            raise version_deleted(model, version)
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
        raise version_deleted(model, number)
    return row._asdict()


def describe(connection: Connection, key: Key, model: str, number: int) -> Record:
    """For a reply: see `catalogue.describe`."""
    version = catalogue.describe(connection, key, model, number)
    if version is None:
        raise version_deleted(model, number)
    return version


def entry(connection: Connection, model: str, number: int) -> Record:
    """Its description, tags and origin."""
    found = catalogue.find(connection, model, number)
    if found is None:
        raise version_deleted(model, number)
    return found


def get_with_origin(connection: Connection, model: str, number: int) -> Record:
    return get(connection, model, number) | entry(connection, model, number)


def get_with_payload(connection: Connection, model: str, number: int) -> tuple[Record, bytes]:
    version = get(connection, model, number)
    payload = blobs.read(connection, version["blob_id"])
    if payload is None:
        raise version_deleted(model, number)
    return version, payload


def made_by(connection: Connection, build_id: str) -> int:
    """The number of the version that a build or an import has made."""
    number: int | None = connection.scalar(select(versions.c.number).filter_by(build_id=build_id))
    if number is None:
        raise Gone("version_deleted", "The version that this request made was deleted since.")
    return number


def built_from(connection: Connection, dataset_id: str) -> list[Record]:
    query = select(versions.c.model, versions.c.number)
    query = query.where(versions.c.dataset_id == dataset_id).order_by(*query.selected_columns)
    return [{"model": model, "version": number} for model, number in connection.execute(query)]


def relabel(connection: Connection, model: str, number: int, edit: Record, key_id: str) -> None:
    _hold(connection, model, number)
    catalogue.relabel(connection, model, number, edit)
    changes.announce(connection)
    audit.record(connection, key_id, "version.update", model, {"version": number})


def remove(connection: Connection, model: str, number: int, key_id: str) -> None:
    _hold(connection, model, number)
    if holders := aliases.pointing_at(connection, model, number):
        raise Conflict(
            "version_in_use",
            f"Version {number} of {model!r} is held by an alias: {', '.join(holders)}. "
            "Point that at another version first.",
        )
    case_holds.check_released(connection, model, number)
    deletion = delete(versions).where(_is(model, number)).returning(versions.c.blob_id)
    blobs.remove(connection, connection.execute(deletion).scalar_one())
    audit.record(connection, key_id, "version.delete", model, {"version": number})
    changes.announce(connection)


def set_alias(connection: Connection, model: str, alias: str, number: int, key_id: str) -> None:
    _hold(connection, model, number)
    aliases.move(connection, model, alias, number, key_id)


def roll_back_alias(connection: Connection, model: str, alias: str, key_id: str) -> int:
    """Returns the number that it points at now."""
    models.last_number(connection, model, lock=True)
    number = aliases.before_last_move(connection, model, alias)
    resolve(connection, model, number)
    aliases.move(connection, model, alias, number, key_id, aliases.ROLLBACK)
    return number


def _hold(connection: Connection, model: str, number: int) -> None:
    """The version exists, and no one else changes its model until this transaction ends."""
    models.last_number(connection, model, lock=True)
    resolve(connection, model, number)


def _is(model: str, number: int) -> ColumnElement[bool]:
    return (versions.c.model == model) & (versions.c.number == number)
