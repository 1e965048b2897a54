"""Copies every table to a backup and back, whichever database is at either end.

Tables are read from the database and not from `store.tables`, so any earlier schema works too.
"""

from collections.abc import Iterator
from typing import IO, Any

from sqlalchemy import (
    Connection,
    LargeBinary,
    MetaData,
    Table,
    create_engine,
    delete,
    func,
    insert,
    select,
)

from asknext.errors import Refusal
from asknext.store import backup_file
from asknext.store.backup_file import Batch
from asknext.store.case_erasure import padded
from asknext.store.database import Database
from asknext.store.migrate import changing_schema, require_known, schema_of, starting_alone, upgrade
from asknext.store.tables.blobs import chunks
from asknext.store.tables.cases import cases

ALEMBIC_TABLE = "alembic_version"
BATCH_ROWS = 1000
BATCH_BYTES = 2**19
FETCHED_ROWS = 64
FETCHED_CHUNKS = 4


def back_up(database: Database, file: IO[bytes]) -> int:
    """Returns the number of rows, which are those of one moment. It does not migrate."""
    try:
        with database.snapshot() as connection:
            schema = schema_of(connection)
            if schema is None:
                raise no_database()
            tables = _reflected(connection, _when_new(schema))
            batches = (batch for table in tables for batch in _batches(connection, table))
            return backup_file.write(file, schema, batches)
    finally:
        database.empty_log()


def no_database() -> Refusal:
    detail = "There is no asknext database here. Check --data-dir or ASKNEXT_DATABASE_URL."
    return Refusal("no_database", detail)


def restore(database: Database, file: IO[bytes]) -> int:
    """Returns the number of rows. In one transaction, so it restores and migrates all or none."""
    schema, batches = backup_file.read(file)
    require_known(schema, "backup")
    with starting_alone(database), changing_schema(database) as connection:
        _drop_if_unused(connection)
        upgrade(connection, schema)
        tables = {table.name: table for table in _reflected(connection, _when_new(schema))}
        for table in reversed(tables.values()):
            connection.execute(delete(table))
        rows = sum(_insert(connection, tables, batch) for batch in batches)
        if not database.is_sqlite:
            for table in tables.values():
                _continue_numbering(connection, table)
        upgrade(connection)
    database.empty_log()
    return rows


def _when_new(schema: str) -> dict[str, int]:
    """The tables of a schema, with the number of rows that its migrations put in each."""
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        upgrade(connection, schema)
        found = MetaData()
        found.reflect(connection, only=lambda name, _: name != ALEMBIC_TABLE)
        counts = {table.name: _count(connection, table) for table in found.tables.values()}
    engine.dispose()
    return counts


def _reflected(connection: Connection, names: dict[str, int]) -> list[Table]:
    """Each comes after those that it refers to."""
    found = MetaData()
    found.reflect(connection, only=list(names))
    return found.sorted_tables


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()


def _batches(connection: Connection, table: Table) -> Iterator[Batch]:
    columns = table.c.keys()
    binary = [column.name for column in table.c if isinstance(column.type, LargeBinary)]
    query = select(table).order_by(*table.primary_key)
    rows: list[list[Any]] = []
    size = 0
    together = FETCHED_CHUNKS if table.name == chunks.name else FETCHED_ROWS
    for row in connection.execute(query.execution_options(yield_per=together)):
        rows.append(list(row))
        size += sum(len(value) for value in row if isinstance(value, str | bytes))
        if len(rows) == BATCH_ROWS or size > BATCH_BYTES:
            yield Batch(table.name, columns, binary, rows)
            rows, size = [], 0
    if rows:
        yield Batch(table.name, columns, binary, rows)


def _drop_if_unused(connection: Connection) -> None:
    """A database that was only migrated counts as empty."""
    schema = schema_of(connection)
    if schema is None:
        return
    when_new = _when_new(schema)
    tables = _reflected(connection, when_new)
    if used := [table.name for table in tables if _count(connection, table) > when_new[table.name]]:
        raise Refusal(
            "database_not_empty",
            f"The database is in use: it has rows in {', '.join(sorted(used))}. Nothing was "
            "changed. Restore into a new database or data folder, before `asknext serve` runs.",
        )
    for table in [*reversed(tables), Table(ALEMBIC_TABLE, MetaData())]:
        table.drop(connection)


def _insert(connection: Connection, tables: dict[str, Table], batch: Batch) -> int:
    table = tables.get(batch.table)
    if table is None or set(batch.columns) != set(table.c.keys()):
        raise backup_file.damaged()
    rows = [dict(zip(batch.columns, row, strict=True)) for row in batch.rows]
    if table.name == cases.name:
        # Erasing a case for good relies on padding that depends on the database.
        for row in rows:
            row |= padded(connection, row["state"].lstrip(b" "), row["history"].rstrip(b" "))
    connection.execute(insert(table), rows)
    return len(rows)


def _continue_numbering(connection: Connection, table: Table) -> None:
    """PostgreSQL's sequences take no notice of rows that bring their own numbers."""
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))
