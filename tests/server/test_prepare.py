from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import SecretStr
from sqlalchemy import select

from asknext.server.prepare import ensure_admin_key, open_queue
from asknext.store import changes, keys
from asknext.store.tables.keys import keys as key_table
from tests.client import KEY


def with_key(settings, secret):
    return settings.model_copy(update={"admin_key": secret and SecretStr(secret)})


@pytest.mark.settings(admin_key=None)
def test_a_generated_key_is_private_hashed_and_kept(database, settings):
    key = ensure_admin_key(database, settings)
    secret = key.file.read_text().strip()
    assert key.file.stat().st_mode & 0o777 == 0o600
    assert ensure_admin_key(database, settings) == key
    with database.read() as connection:
        assert keys.find(connection, secret) == keys.Key(key.id, "admin")
        assert secret not in str(connection.execute(select(key_table)).all())


def test_a_given_key_replaces_the_earlier_one_and_can_come_back(database, settings, key_id):
    ensure_admin_key(database, with_key(settings, "second"))
    with database.read() as connection:
        assert keys.find(connection, KEY) is None
        assert keys.find(connection, "second")
        assert changes.count(connection) == 1
    assert ensure_admin_key(database, settings).id == key_id


def test_a_start_without_the_setting_locks_nobody_out(database, settings, key_id):
    assert ensure_admin_key(database, with_key(settings, None)) == (key_id, None)


@pytest.mark.settings(admin_key=None)
def test_an_outdated_key_file_is_not_mistaken_for_the_key(database, settings):
    ensure_admin_key(database, settings).file.write_text("something else")
    assert ensure_admin_key(database, settings).file is None


@pytest.mark.settings(admin_key=None)
def test_simultaneous_first_starts_agree(settings):
    def start(_):
        queue = open_queue(settings)
        key = ensure_admin_key(queue.database, settings)
        queue.close()
        return key

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, range(4)))) == 1
