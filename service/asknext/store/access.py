"""Which stored things a key that is held to models may see, as conditions for queries.

An upload has no model, so it belongs to the models of the key that sent it. A key sees it only if
it holds all of them.
"""

from typing import Any

from sqlalchemy import ColumnElement, Connection, select, true

from asknext.store.keys import Key
from asknext.store.tables.jobs import jobs
from asknext.store.tables.keys import keys
from asknext.store.tables.registry import datasets, versions

Condition = ColumnElement[bool]


def its_models(key: Key, model: ColumnElement[Any]) -> Condition:
    """For a list whose rows name a model in that column."""
    return true() if key.models is None else model.in_(key.models)


def its_keys(connection: Connection, key: Key, key_id: ColumnElement[Any]) -> Condition:
    """For rows that name a key: those whose key is held to no model beyond this one's."""
    if key.models is None:
        return true()
    held = connection.execute(select(keys.c.id, keys.c.models).where(keys.c.models.is_not(None)))
    return key_id.in_([other.id for other in held if key.models.issuperset(other.models)])


def its_jobs(connection: Connection, key: Key) -> Condition:
    if key.models is None:
        return true()
    uploads = jobs.c.model.is_(None) & its_keys(connection, key, jobs.c.key_id)
    return its_models(key, jobs.c.model) | uploads


def its_datasets(connection: Connection, key: Key) -> Condition:
    """Also those that its models' versions were built from, or it could not rebuild them."""
    if key.models is None:
        return true()
    built_from = select(versions.c.dataset_id).where(its_models(key, versions.c.model))
    return its_keys(connection, key, datasets.c.key_id) | datasets.c.id.in_(built_from)
