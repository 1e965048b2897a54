"""Models: a name, a description and tags, a counter of versions, and aliases."""

from sqlalchemy import Connection, select

from asknext.store import access, audit, search
from asknext.store.database import insert_or
from asknext.store.keys import Key
from asknext.store.paging import Page, Record
from asknext.store.refusals import NotFound
from asknext.store.tables.registry import aliases, model_terms, models

INDEX = search.Index(models, model_terms)


def create_if_new(connection: Connection, name: str) -> None:
    connection.execute(
        insert_or(connection, models).values(name=name, words=name).on_conflict_do_nothing()
    )


def exists(connection: Connection, name: str) -> bool:
    return connection.scalar(select(models.c.serial).where(models.c.name == name)) is not None


def last_number(connection: Connection, name: str, *, lock: bool = False) -> int:
    """With `lock`, other changes to the model wait until this transaction ends."""
    query = select(models.c.last_number).where(models.c.name == name)
    number: int | None = connection.scalar(query.with_for_update(key_share=True) if lock else query)
    if number is None:
        raise _not_found(name)
    return number


def get(connection: Connection, name: str) -> Record:
    row = connection.execute(select(models).where(models.c.name == name)).first()
    if row is None:
        raise _not_found(name)
    return _with_aliases(connection, [row._asdict()])[0]


def relabel(connection: Connection, name: str, edit: Record, key_id: str) -> None:
    last_number(connection, name, lock=True)
    INDEX.relabel(connection, get(connection, name), edit, name, {})
    audit.record(connection, key_id, "model.update", name, {})


def listing(connection: Connection, key: Key, wanted: search.Search) -> Page:
    found = INDEX.find(connection, wanted, access.its_models(key, models.c.name), *models.c)
    return Page(_with_aliases(connection, found.items), found.next)


def _with_aliases(connection: Connection, records: list[Record]) -> list[Record]:
    by_name = {record["name"]: {**record, "aliases": {}} for record in records}
    rows = connection.execute(select(aliases).where(aliases.c.model.in_(by_name)))
    for model, alias, number in sorted(rows):
        by_name[model]["aliases"][alias] = number
    return list(by_name.values())


def _not_found(name: str) -> NotFound:
    return NotFound("model_not_found", f"There is no model {name!r}. GET /v1/models lists them.")
