"""Brings a database up to this program's schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from fcntl import LOCK_EX, flock
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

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
    with changing_schema(database) as connection:
        upgrade(connection)


@contextmanager
def changing_schema(database: Database) -> Iterator[Connection]:
    with database.read() as connection:
        if database.is_sqlite:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        else:
            _require_unicode(connection)
    with database.write() as connection:
        yield connection


def upgrade(connection: Connection, revision: str = "head") -> None:
    schema_of(connection)
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def schema_of(connection: Connection) -> str | None:
    """The last migration that has run. Refuses one that came with a later program."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None:
        require_known(revision, "database")
    return revision


def require_known(revision: str, holder: str) -> None:
    known = [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]
    if revision not in known:
        raise Refusal(
            f"{holder}_too_new",
            f"The {holder} has schema {revision}, which a later asknext wrote. This one knows "
            f"schemas up to {known[0]}. Upgrade asknext.",
        )


def _require_unicode(connection: Connection) -> None:
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
    # SQL_ASCII keeps whatever bytes it is given.
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise Refusal(
            "bad_database",
            f"The database's encoding is {encoding}, which cannot hold every name. "
            "Make one with `createdb --encoding UTF8 --template template0`.",
        )


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    return config
