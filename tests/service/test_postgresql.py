"""What only a server of the test's own can show."""

import time

import pytest

from chaos.postgresql import own_postgresql
from tests.client import eventually, refused
from tests.service.test_failures import start_long_build

pytestmark = [pytest.mark.service, pytest.mark.settings(database_url=None)]


@pytest.fixture
def server():
    with own_postgresql() as server:
        yield server


def test_a_running_build_outlasts_an_outage_longer_than_its_lease(server, start):
    service = start("serve", database_url=server.url, lease_seconds=2)
    api = service.client()
    build = start_long_build(api)
    server.crash()
    time.sleep(2.5)
    server.start()
    assert api.build() == 1
    time.sleep(2.5)
    job = api.fetch(f"/v1/builds/{build}")
    assert (job["status"], job["attempts"]) == ("running", 1)

    # As during a failover.
    server.run("ALTER SYSTEM SET default_transaction_read_only = on")
    server.run("SELECT pg_reload_conf()")
    # The server tells its open connections of a change before it accepts a new one that shows it.
    eventually(lambda: server.run("SHOW default_transaction_read_only") == ("on",))
    refused(api.post(f"/v1/builds/{build}/cancel"), 503, "database_unavailable")
    server.run("ALTER SYSTEM RESET default_transaction_read_only")
    server.run("SELECT pg_reload_conf()")
    eventually(lambda: api.post(f"/v1/builds/{build}/cancel").status_code == 200)


def test_a_database_that_cannot_hold_unicode_is_refused(server, start):
    server.run("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    service = start("migrate", database_url=server.url.removesuffix("postgres") + "latin")
    assert service.process.wait(60) == 1
    assert "encoding is LATIN1" in service.log.read_text()
