"""Brings a database up to this program's schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from fcntl import LOCK_EX, flock
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import func, select

from asknext.errors import Refusal
from asknext.store.database import Database

PACKAGE = Path(__file__).parents[1]
# A wheel carries the migrations inside the package; a checkout has them at its top.
SCRIPTS = next(p / "migrations" for p in (PACKAGE, *PACKAGE.parents) if (p / "migrations").is_dir())
ADVISORY_LOCK = int.from_bytes(b"asknext")


@contextmanager
def starting_alone(database: Database) -> Iterator[None]:
    """Makes processes that start together prepare the database one after another."""
    if database.is_sqlite:
        with Path(f"{database.url.database}-lock").open("w") as file:
            flock(file, LOCK_EX)
            yield
    else:
        with database.write() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
            yield


def migrate(database: Database) -> None:
    """All in one transaction, so an interrupted run leaves nothing half done."""
    if database.is_sqlite:
        with database.read() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    config = Config()
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with database.write() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
        if current is not None and current not in known:
            raise Refusal(
                "database_too_new",
                f"The database has schema {current}, which this asknext does not know. "
                "Upgrade asknext.",
            )
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
