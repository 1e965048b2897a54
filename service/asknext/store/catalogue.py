"""What is known about each version: its description and tags, and where it came from."""

from typing import Any, NamedTuple

import orjson
from sqlalchemy import (
    Connection,
    Dialect,
    Text,
    TypeDecorator,
    bindparam,
    insert,
    select,
    type_coerce,
)

from asknext.store import access, search
from asknext.store.keys import Key
from asknext.store.paging import Page, Record
from asknext.store.tables.registry import catalogue, version_terms, versions

INDEX = search.Index(catalogue, version_terms)


class Origin(NamedTuple):
    problem_sha256: str | None = None
    data_sha256: str | None = None
    program: str | None = None
    comparison: str | None = None
    rebuilt_from: Record | None = None
    imported_from: Record | None = None
    inferred: Record | None = None  # see `formats.rebuilds.inferred_parts`


class _Unparsed(TypeDecorator[Any]):
    """Stored JSON that goes into a reply as it is. Parsing it would cost more than all the rest."""

    impl = Text
    cache_ok = True

    def process_result_value(self, value: Any, dialect: Dialect) -> orjson.Fragment:
        return orjson.Fragment(value)


_REPORT = type_coerce(versions.c.report, _Unparsed).label("report")
_PROBLEM = type_coerce(versions.c.problem, Text).label("problem")
_ENTRY = select(*catalogue.c["serial", "description", "tags", "origin"])
_BRIEF = _ENTRY.join(versions).add_columns(
    *versions.c["model", "number", "key_id", "created_at", "build_id", "dataset_id"],
    *versions.c["format", "method"],
)
_IS_NAMED = (catalogue.c.model == bindparam("model")) & (catalogue.c.number == bindparam("number"))
_WHOLE = _BRIEF.add_columns(_REPORT, _PROBLEM).where(_IS_NAMED)


def add(connection: Connection, version: Record) -> None:
    values = {name: version[name] for name in ("model", "number", "description", "tags", "origin")}
    values["words"] = search.words_of(version["model"], version)
    serial = connection.execute(
        insert(catalogue).returning(catalogue.c.serial), values
    ).scalar_one()
    INDEX.add_terms(connection, serial, version, facts_of(version))


def find(connection: Connection, model: str, number: int) -> Record | None:
    row = connection.execute(_ENTRY.where(_IS_NAMED), {"model": model, "number": number}).first()
    return row._asdict() if row else None


def describe(connection: Connection, key: Key, model: str, number: int) -> Record | None:
    """What that key may see of the version, with its problem and report unparsed if it can be."""
    row = connection.execute(_WHOLE, {"model": model, "number": number}).first()
    if row is None:
        return None
    version = row._asdict() | {"problem": orjson.Fragment(row.problem)}
    if not key.has_role("build"):
        del version["report"]
    # Any small dataset can be built from as a table, and then these are its very rows.
    if not key.has_role("admin") and '"rows":' in row.problem:
        version["problem"] = {k: v for k, v in orjson.loads(row.problem).items() if k != "rows"}
    return version


def relabel(connection: Connection, model: str, number: int, edit: Record) -> None:
    named = {"model": model, "number": number}
    version = connection.execute(_BRIEF.where(_IS_NAMED), named).one()._asdict()
    INDEX.relabel(connection, version, edit, model, facts_of(version))


def listing(
    connection: Connection, key: Key, model: str | None, wanted: search.Search, *, report: bool
) -> Page:
    """The page is chosen first, so that only its versions' rows are read."""
    its = access.its_models(key, catalogue.c.model)
    if model is not None:
        its &= catalogue.c.model == model
    found = INDEX.find(connection, wanted, its, catalogue.c.serial)
    query = _BRIEF.add_columns(_REPORT) if report else _BRIEF
    query = query.where(catalogue.c.serial.in_([item["serial"] for item in found.items]))
    query = query.order_by(catalogue.c.serial.desc() if wanted.newest_first else catalogue.c.serial)
    return Page([row._asdict() for row in connection.execute(query)], found.next)


def facts_of(version: Record) -> search.Facts:
    origin = version["origin"]
    return {
        "problem_sha256": origin["problem_sha256"],
        "data_sha256": origin["data_sha256"],
        "dataset": version["dataset_id"],
        "method": version["method"].get("name"),
    }
