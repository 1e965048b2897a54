"""Which stored things a key that is held to models may see, mostly as conditions for queries.

An upload has no model, so it belongs to the models of the key that sent it. A key sees it only if
it holds all of them.
"""

from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    Text,
    case,
    exists,
    select,
    true,
    type_coerce,
)

from asknext.store.keys import Key
from asknext.store.tables.jobs import jobs
from asknext.store.tables.keys import audit, keys
from asknext.store.tables.registry import datasets, versions

Condition = ColumnElement[bool]


def its_models(key: Key, model: ColumnElement[Any]) -> Condition:
    """For a list whose rows name a model in that column."""
    return true() if key.models is None else model.in_(key.models)


def its_keys(connection: Connection, key: Key, key_id: ColumnElement[Any] = keys.c.id) -> Condition:
    """For rows that name a key: those whose key is held to no model beyond this one's."""
    if key.models is None:
        return true()
    # Keys share a few lists of models, so this stays short however many keys there are.
    stored = type_coerce(keys.c.models, Text)
    lists = connection.scalars(select(stored).where(stored.is_not(None)).distinct())
    covered = [text for text in lists if key.covers(orjson.loads(text))]
    return key_id.in_(select(keys.c.id).where(stored.in_(covered)).correlate(None))


def its_jobs(connection: Connection, key: Key) -> Condition:
    return _its_own(connection, key, jobs)


def its_datasets(connection: Connection, key: Key) -> Condition:
    """Also those that its models' versions were built from, or it could not rebuild them."""
    if key.models is None:
        return true()
    # A null in the list would make the condition null where it should be false.
    built_from = select(versions.c.dataset_id).where(
        its_models(key, versions.c.model), versions.c.dataset_id.is_not(None)
    )
    return its_keys(connection, key, datasets.c.key_id) | datasets.c.id.in_(built_from)


def its_audit_entries(connection: Connection, key: Key) -> Condition:
    return _its_own(connection, key, audit)


def hides_dataset(connection: Connection, key: Key, dataset_id: str) -> bool:
    """False if there is no such dataset, which is for the caller to say."""
    return _any(connection, datasets.c.id == dataset_id, ~its_datasets(connection, key))


def shares_dataset(connection: Connection, key: Key, dataset_id: str) -> bool:
    """Whether it came from, or was read for, a model beyond the key's."""
    sent_by_other = ~its_keys(connection, key, datasets.c.key_id)
    return _any(connection, datasets.c.id == dataset_id, sent_by_other) or _any(
        connection, jobs.c.dataset_id == dataset_id, ~its_models(key, jobs.c.model)
    )


def hides_job(connection: Connection, key: Key, job_id: str) -> bool:
    """False if there is no such job."""
    query = select(jobs.c.options, its_jobs(connection, key).label("visible"))
    job = connection.execute(query.where(jobs.c.id == job_id)).first()
    return job is not None and (not job.visible or is_against_another(key, job.options))


def is_against_another(key: Key, options: dict[str, Any]) -> bool:
    """An evaluation shows the model that it is `against` too."""
    against = options.get("against")
    return against is not None and not key.may_use(against["model"])


def _its_own(connection: Connection, key: Key, table: Table) -> Condition:
    """A row belongs to its model or, if it has none, to its key's models."""
    if key.models is None:
        return true()
    # With OR in its place, SQLite would gather and sort all of a model's rows for each page.
    by_key = table.c.model.is_(None), its_keys(connection, key, table.c.key_id)
    return case(by_key, else_=its_models(key, table.c.model))


def _any(connection: Connection, *conditions: Condition) -> bool:
    return bool(connection.scalar(select(exists().where(*conditions))))
