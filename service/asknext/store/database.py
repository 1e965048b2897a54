"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import errno
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Double, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from asknext.errors import Refusal
from asknext.settings import Settings

SQLITE_FILE = "asknext.db"
SQLITE_BUSY_SECONDS = 30
EMPTY_LOG_WITHIN_SECONDS = 2
EMPTY_LOG_WAIT_MILLISECONDS = 50
# Left to themselves, both ends wait hours for a machine that has vanished, and its locks stay.
POSTGRESQL_OPTIONS = {
    "application_name": "asknext",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "15000",
}
POSTGRESQL_SESSION = (
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 5;"
    "SET default_transaction_isolation = 'read committed'"
)


class Now(FunctionElement[float]):
    """Seconds since 1970 on the database's clock, the only one that all machines share."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _now_on_sqlite(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _now_on_postgresql(*_: Any, **__: Any) -> str:
    return "CAST(extract(epoch FROM clock_timestamp()) AS double precision)"


def insert_or(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return (sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert)(table)


class Database:
    def __init__(self, settings: Settings) -> None:
        self.url = _url(settings)
        self.is_sqlite = self.url.drivername == "sqlite"
        self.engine = create_engine(
            self.url,
            hide_parameters=True,
            pool_pre_ping=not self.is_sqlite,
            pool_size=max(settings.threads, 2 * settings.job_slots + 1),
            # Threads bound the connections already: each holds one at a time.
            max_overflow=-1,
            connect_args={"timeout": SQLITE_BUSY_SECONDS} if self.is_sqlite else {},
        )
        if self.is_sqlite:
            Path(str(self.url.database)).touch(mode=0o600)
        configure = _configure_sqlite if self.is_sqlite else _configure_postgresql
        event.listen(self.engine, "connect", configure)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement sees all that was committed before it began."""
        with self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, durable once the block ends."""
        with self.engine.begin() as connection:
            if self.is_sqlite:
                # A transaction that first reads and then wants the lock fails instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every statement sees the same moment, and writers go on meanwhile."""
        with self.engine.begin() as connection:
            repeatable = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else repeatable)
            yield connection

    def empty_log(self) -> None:
        """SQLite's write-ahead log keeps old copies of deleted pages until it is truncated.

        Gives up while a snapshot is open, so whoever takes one calls this afterwards.
        """
        if not self.is_sqlite:
            return
        deadline = time.monotonic() + EMPTY_LOG_WITHIN_SECONDS
        with self.read() as connection:
            run = connection.exec_driver_sql
            # Briefly each time, since it holds up all writers while it waits for a reader.
            run(f"PRAGMA busy_timeout = {EMPTY_LOG_WAIT_MILLISECONDS}")
            try:
                while (
                    run("PRAGMA wal_checkpoint(TRUNCATE)").scalar() and time.monotonic() < deadline
                ):
                    time.sleep(EMPTY_LOG_WAIT_MILLISECONDS / 1000)
            finally:
                run(f"PRAGMA busy_timeout = {SQLITE_BUSY_SECONDS * 1000}")

    def require_room(self, size: int) -> None:
        """Raises as a full disk would. PostgreSQL's disk cannot be seen from here."""
        if self.is_sqlite and (free := shutil.disk_usage(str(self.url.database)).free) < size:
            with self.read() as connection:
                unused = (
                    "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
                )
                if free + connection.exec_driver_sql(unused).scalar_one() < size:
                    raise OSError(errno.ENOSPC, "The database's disk is nearly full")

    def close(self) -> None:
        """Drops the open connections, as must be done before a fork. Later use opens new ones."""
        self.engine.dispose()


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # The driver's own BEGIN would leave schema changes outside the transaction.
    connection.isolation_level = None
    connection.executescript(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
    )


def _configure_postgresql(connection: Any, _: object) -> None:
    connection.execute(POSTGRESQL_SESSION)
    connection.commit()


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_file(SQLITE_FILE)))
    unusable = Refusal(
        "bad_setting",
        "ASKNEXT_DATABASE_URL must look like postgresql://user:password@host/name "
        "or sqlite:///path/to/file.",
    )
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        raise unusable from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg", query=POSTGRESQL_OPTIONS | dict(url.query))
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise unusable
