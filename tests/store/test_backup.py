import gzip
import io
import tracemalloc
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner
from sqlalchemy import inspect, select

from asknext.api.app import create_app
from asknext.cli import main
from asknext.errors import Refusal
from asknext.jobs.runner import Runner
from asknext.server.prepare import open_queue
from asknext.settings import Settings
from asknext.store import blobs, models
from asknext.store.backup import back_up, restore
from asknext.store.case_erasure import KEPT_IN_PAGE
from asknext.store.database import Database
from asknext.store.migrate import changing_schema, migrate, upgrade
from asknext.store.tables import metadata
from asknext.store.tables.cases import cases
from tests.client import GLUCOSE, Client, glucose_csv


@pytest.fixture
def another(new_database, tmp_path_factory):
    """Gives the settings of an empty database: of the kind under test, or SQLite."""
    with ExitStack() as stack:

        def another(sqlite=False):
            url = None if sqlite else stack.enter_context(new_database())
            return Settings(data_dir=tmp_path_factory.mktemp("another"), database_url=url)

        yield another


def backup_of(database):
    file = io.BytesIO()
    back_up(database, file)
    return file.getvalue()


def restored(data, settings):
    database = Database(settings)
    restore(database, io.BytesIO(data))
    return database


def contents(database):
    with database.read() as connection:
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in metadata.tables.items()
        }


def test_everything_survives_the_way_through_sqlite_and_back(api, database, another):
    dataset = api.upload(glucose_csv())
    api.build(description="\N{SNOWMAN} and\nlines", tags={"a": "b"})
    api.build(problem=GLUCOSE, dataset=dataset, alias="next", method={"folds": 0})
    case = api.post("/v1/cases", json={"model": "m", "reference": "r"}).headers["location"]
    api.patch(case, json={"answers": {"rash": "yes"}}).raise_for_status()
    waiting = api.submit()

    between = restored(backup_of(database), another(sqlite=True))
    with between.read() as connection:
        assert connection.scalar(select(cases.c.state)).startswith(b" " * KEPT_IN_PAGE)
    settings = another()
    assert contents(restored(backup_of(between), settings)) == contents(database)

    queue = open_queue(settings)
    again = Client.in_process(create_app(queue), Runner(queue.database, settings).run)
    request = {"version": "next", "answers": {"glucose": 150}}
    assert again.classify(**request).json() == api.classify(**request).json()
    assert again.fetch(f"{case}/events") == api.fetch(f"{case}/events")
    assert again.wait(waiting)["version"] == 3
    assert again.build() == 4


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(api, database, another):
    api.build()
    before = contents(database)
    written = []

    class Meddling(io.BytesIO):
        def write(self, data):
            if not written:
                written.append(api.build())
            return super().write(data)

    file = Meddling()
    back_up(database, file)
    assert written == [2]
    assert contents(restored(file.getvalue(), another())) == before


def test_memory_does_not_grow_with_the_data(database, another, tmp_path):
    with blobs.storing(database, (bytes(2**20) for _ in range(24))):
        pass
    target = Database(another())
    tracemalloc.start()
    with (tmp_path / "backup").open("w+b") as file:
        back_up(database, file)
        file.seek(0)
        restore(target, file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20


def test_a_backup_of_the_first_schema_restores_into_this_one(another):
    old = Database(another())
    with changing_schema(old) as connection:
        upgrade(connection, "0001")
        connection.exec_driver_sql("INSERT INTO keys VALUES ('k', 'hash', 'admin', true, 1, NULL)")
    data = backup_of(old)
    assert "audit" not in inspect(old.engine).get_table_names()

    settings = another()
    open_queue(settings).close()
    migrate(old)
    assert contents(restored(data, settings)) == contents(old)


def test_a_database_in_use_is_not_overwritten(database, settings):
    data = backup_of(database)
    with database.write() as connection:
        models.create_if_new(connection, "m")
    before = contents(database)
    with pytest.raises(Refusal, match="has rows in models"):
        restored(data, settings)
    assert contents(database) == before


def test_a_bad_file_restores_nothing(database, key_id, another):
    data = backup_of(database)
    lines = gzip.decompress(data).splitlines(keepends=True)

    def edited(old, new):
        return gzip.compress(b"".join(lines).replace(old, new, 1))

    target = Database(another())
    for file, words in [
        (b"", "not a file from"),
        (b"SQLite format 3\0", "not a file from"),
        (gzip.compress(b"[1]"), "not a file from"),
        (edited(b'"schema":"', b'"schema":"9'), "Upgrade asknext"),
        (edited(b'backup":1', b'backup":2'), "Upgrade asknext"),
        (data[:-1], "damaged"),
        (data[:-8] + bytes(4) + data[-4:], "damaged"),
        (data + data, "damaged"),
        (edited(lines[-1], b""), "damaged"),
        (edited(lines[1], b""), "damaged"),
        (edited(b'"table":"', b'"table":"x'), "damaged"),
    ]:
        with pytest.raises(Refusal, match=words):
            restore(target, io.BytesIO(file))
        assert inspect(target.engine).get_table_names() == []


def test_the_commands(database, key_id, settings, another, tmp_path):
    def run(settings, *arguments, **options):
        url = settings.database_url and settings.database_url.get_secret_value()
        environment = {"ASKNEXT_DATABASE_URL": url, "ASKNEXT_DATA_DIR": str(settings.data_dir)}
        return CliRunner().invoke(main, list(map(str, arguments)), env=environment, **options)

    folder = tmp_path / "backups"
    file = folder / "today"
    assert "no folder" in run(settings, "backup", file).output
    folder.mkdir()
    assert "no asknext database" in run(another(), "backup", file).output
    assert list(folder.iterdir()) == []
    assert run(settings, "backup", file).exit_code == 0
    assert file.stat().st_mode & 0o777 == 0o600
    assert "exists already" in run(settings, "backup", file).output

    piped = run(settings, "backup", "-").stdout_bytes
    for source, options in ((file, {}), ("-", {"input": piped})):
        target = another()
        assert run(target, "restore", source, **options).exit_code == 0
        assert contents(Database(target)) == contents(database)
    assert run(target, "restore", file).exit_code == 1


@pytest.mark.settings(database_url=None)
def test_what_was_erased_during_a_backup_leaves_the_log_after_it(database, monkeypatch):
    monkeypatch.setattr("asknext.store.database.EMPTY_LOG_WITHIN_SECONDS", 0.1)
    log = Path(f"{database.url.database}-wal")

    class Meddling(io.BytesIO):
        def write(self, data):
            if not self.tell():
                with blobs.storing(database, [b"private"]) as (_, blob_id):
                    pass
                blobs.erase(database, [blob_id])
                assert b"private" in log.read_bytes()
            return super().write(data)

    back_up(database, Meddling())
    assert b"private" not in log.read_bytes()
