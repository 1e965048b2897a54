"""Fixtures on a real database: SQLite, or PostgreSQL when TEST_POSTGRESQL_URL names a server."""

import gc
import os
import shutil
import uuid
from contextlib import contextmanager

import pytest
from sqlalchemy import NullPool, create_engine, make_url

from asknext.server.prepare import ensure_admin_key, open_queue
from asknext.settings import Settings
from tests.client import KEY, Client

POSTGRESQL = os.environ.get("TEST_POSTGRESQL_URL")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="A test that is skipped fails.")


def pytest_configure(config):
    config.addinivalue_line("markers", "database: given to each test that has a database")


def pytest_collection_finish():
    # The collector would otherwise walk all that was imported, again and again.
    gc.freeze()


def pytest_itemcollected(item):
    """A test that sets `database_url` itself is not run again on PostgreSQL."""
    marker = item.get_closest_marker("settings")
    sqlite_only = marker and "database_url" in marker.kwargs
    if "new_database" in item.fixturenames and not sqlite_only:
        item.add_marker("database")


def refuse_skip(config, report):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return refuse_skip(item.config, (yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return refuse_skip(collector.config, (yield))


@pytest.fixture(scope="session")
def new_database():
    """A context manager that gives a new database's URL, or None for SQLite."""

    @contextmanager
    def new_database(copy_of=None):
        if not POSTGRESQL:
            yield None
            return
        name = f"asknext_test_{uuid.uuid4().hex}"
        template = make_url(copy_of).database if copy_of else "template1"
        engine = create_engine(POSTGRESQL, isolation_level="AUTOCOMMIT", poolclass=NullPool)
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
            try:
                yield make_url(POSTGRESQL).set(database=name).render_as_string(hide_password=False)
            finally:
                connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")

    return new_database


@pytest.fixture(scope="session")
def migrated(new_database, tmp_path_factory):
    """The folder and URL of a database to copy, which is quicker than migrating for each test."""
    with new_database() as url:
        settings = Settings(data_dir=tmp_path_factory.mktemp("migrated"), database_url=url)
        open_queue(settings).close()
        yield settings.data_dir, url


@pytest.fixture
def database_url(request, new_database, tmp_path):
    """Of an empty database, or of a migrated one if the test would migrate it anyway."""
    url = None
    if "queue" in request.fixturenames:
        folder, url = request.getfixturevalue("migrated")
        shutil.copytree(folder, tmp_path / "data")
    with new_database(url) as url:
        yield url


@pytest.fixture
def settings(request, tmp_path, database_url, monkeypatch):
    """A test changes them with `@pytest.mark.settings(name=value)`."""
    for name in [name for name in os.environ if name.startswith("ASKNEXT_")]:
        monkeypatch.delenv(name)
    marker = request.node.get_closest_marker("settings")
    usual = {"data_dir": tmp_path / "data", "database_url": database_url, "admin_key": KEY}
    return Settings(**usual | (marker.kwargs if marker else {}))


@pytest.fixture
def queue(settings):
    queue = open_queue(settings)
    yield queue
    queue.close()


@pytest.fixture
def database(queue):
    return queue.database


@pytest.fixture
def key_id(database, settings):
    return ensure_admin_key(database, settings).id


# The fixtures below import late, so that tests which need no kernels do not wait for them.


@pytest.fixture(scope="session")
def fork_server():
    from asknext.jobs.child import warm_fork_server

    with warm_fork_server(["asknext.jobs.runner"]):
        yield


@pytest.fixture
def runner(database, settings, fork_server):
    from asknext.jobs.runner import Runner

    return Runner(database, settings)


@pytest.fixture
def app(queue, key_id):
    from asknext.api.app import create_app

    return create_app(queue)


@pytest.fixture
def api(app, runner):
    """A client of the app in this process. A job is run when the test waits for it."""
    return Client.in_process(app, runner.run)
