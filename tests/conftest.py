"""Fixtures on a real database: SQLite, or PostgreSQL when TEST_POSTGRESQL_URL names a server."""

import os
import uuid

import pytest
from sqlalchemy import NullPool, create_engine, make_url

from asknext.server.prepare import ensure_admin_key, open_queue
from asknext.settings import Settings
from tests.client import KEY, Client


@pytest.fixture
def database_url():
    server = os.environ.get("TEST_POSTGRESQL_URL")
    if not server:
        yield None
        return
    name = f"asknext_test_{uuid.uuid4().hex}"
    engine = create_engine(server, isolation_level="AUTOCOMMIT", poolclass=NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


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
