import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, inspect

from asknext.errors import Refusal
from asknext.store.database import Database
from asknext.store.migrate import migrate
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


def test_a_database_from_a_later_program_is_refused(database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="Upgrade asknext"):
        migrate(database)


@pytest.mark.settings(database_url=None)
def test_sqlite_is_durable_and_checks_references(database):
    with database.read() as connection:
        names = ("journal_mode", "synchronous", "foreign_keys")
        pragmas = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names]
    assert pragmas == ["wal", 2, 1]
