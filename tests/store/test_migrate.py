import os
import signal

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, inspect

from asknext.store.database import Database
from asknext.store.migrate import changing_schema, migrate, upgrade
from asknext.store.tables import metadata


def test_the_migrations_make_the_declared_tables(settings):
    database = Database(settings)
    migrate(database)
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_an_interrupted_migration_leaves_nothing_and_then_completes(settings):
    database = Database(settings)

    def interrupt(connection, cursor, statement, *_):
        if "CREATE TABLE jobs" in statement:
            raise KeyboardInterrupt

    event.listen(database.engine, "before_cursor_execute", interrupt)
    with pytest.raises(KeyboardInterrupt):
        migrate(database)
    assert inspect(database.engine).get_table_names() == []
    event.remove(database.engine, "before_cursor_execute", interrupt)
    migrate(database)
    assert "jobs" in inspect(database.engine).get_table_names()


def test_an_upgrade_that_is_killed_at_its_last_step_leaves_the_old_schema(settings):
    database = Database(settings)
    with changing_schema(database) as connection:
        upgrade(connection, "0001")
    before = inspect(database.engine).get_table_names()
    database.close()
    if not (child := os.fork()):
        try:
            event.listen(database.engine, "commit", lambda _: signal.raise_signal(signal.SIGKILL))
            migrate(database)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert inspect(database.engine).get_table_names() == before
    migrate(database)
    assert set(inspect(database.engine).get_table_names()) > set(metadata.tables)


@pytest.mark.settings(database_url=None)
def test_sqlite_is_durable_and_checks_references(database):
    with database.read() as connection:
        names = ("journal_mode", "synchronous", "foreign_keys")
        pragmas = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names]
    assert pragmas == ["wal", 2, 1]
