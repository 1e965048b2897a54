"""SQLAlchemy's statements, run on the driver's own cursor, which saves a sixth of a case's step."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import Any

from sqlalchemy import ClauseElement, Dialect
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import PoolProxiedConnection

from asknext.store.database import Database
from asknext.store.paging import Record


class Direct:
    """Only for columns of the types that both drivers know, and statements with no constants."""

    def __init__(self, connection: PoolProxiedConnection, dialect: Dialect) -> None:
        self._connection, self._dialect = connection, dialect

    def first(self, query: ClauseElement, values: Record) -> tuple[Any, ...] | None:
        rows = self._execute(query, values).fetchall()
        return tuple(rows[0]) if rows else None

    def commit(self, statement: ClauseElement, values: Record) -> int:
        """Runs one statement durably, and returns how many rows it changed."""
        count = self._execute(statement, values).rowcount
        self._connection.commit()
        return count

    def _execute(self, statement: ClauseElement, values: Record) -> DBAPICursor:
        text, order = _compiled(statement, self._dialect, tuple(values))
        cursor = self._connection.cursor()
        cursor.execute(text, values if order is None else [values[name] for name in order])
        return cursor


@contextmanager
def directly(database: Database) -> Iterator[Direct]:
    dialect = database.engine.dialect
    try:
        with closing(database.engine.raw_connection()) as connection:
            yield Direct(connection, dialect)
    except dialect.loaded_dbapi.Error as error:
        # As SQLAlchemy raises it, so that an outage or a full disk is known for what it is.
        raise DBAPIError.instance(None, None, error, dialect.loaded_dbapi.Error) from None


@lru_cache(256)
def _compiled(
    statement: ClauseElement, dialect: Dialect, names: tuple[str, ...]
) -> tuple[str, list[str] | None]:
    compiled: Any = statement.compile(dialect=dialect, column_keys=names)
    return compiled.string, compiled.positiontup
