"""What must be in place before any process starts: the schema and the first key."""

from pathlib import Path
from typing import NamedTuple

from asknext.jobs.queue import Queue
from asknext.server.files import private_file
from asknext.settings import Settings
from asknext.store import keys
from asknext.store.database import Database
from asknext.store.migrate import migrate, starting_alone

KEY_FILE = "admin.key"


class AdminKey(NamedTuple):
    id: str
    file: Path | None  # None if it came from ASKNEXT_ADMIN_KEY


def open_queue(settings: Settings) -> Queue:
    """Migrates first."""
    queue = Queue(Database(settings), settings)
    with starting_alone(queue.database):
        migrate(queue.database)
        queue.create_tables()
    return queue


def ensure_admin_key(database: Database, settings: Settings) -> AdminKey:
    with starting_alone(database), database.write() as connection:
        if settings.admin_key is not None:
            secret = settings.admin_key.get_secret_value()
            return AdminKey(keys.set_bootstrap_key(connection, secret).id, None)
        file = settings.data_file(KEY_FILE)
        key = keys.bootstrap_key(connection)
        if key is None:
            return AdminKey(keys.set_bootstrap_key(connection, _generate(file)).id, file)
        # A key that is in force stays: a machine that lacks the setting must not lock others out.
        in_file = file.exists() and keys.find(connection, file.read_text().strip()) == key
        return AdminKey(key.id, file if in_file else None)


def _generate(path: Path) -> str:
    secret = keys.new_secret()
    with private_file(path) as file:
        file.write(f"{secret}\n".encode())
    return secret
