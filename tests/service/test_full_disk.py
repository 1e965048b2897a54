"""The database lies on a small tmpfs, mounted where only its own processes see it."""

import os
import random
import shutil
from pathlib import Path

import pytest

from chaos.postgresql import own_postgresql
from tests.client import glucose_csv, refused

pytestmark = pytest.mark.service

MIB = 2**20
ON_A_SMALL_DISK = [
    *("unshare", "--map-current-user", "--keep-caps", "--mount", "sh", "-c"),
    "mkdir small && mount -t tmpfs -o size=64m small small && "
    'install -m 666 /dev/null small/ballast && exec "$@"',
    "sh",
]


@pytest.fixture
def small(start, database_url, tmp_path):
    """A service, and the path by which its database's disk is reached from outside."""
    if database_url is None:
        service = start("serve", through=ON_A_SMALL_DISK, data_dir="small/data")
        yield service, Path(f"/proc/{service.process.pid}/cwd/small")
        return
    # PostgreSQL stops altogether if it cannot write its log, so that lies elsewhere.
    with own_postgresql(through=ON_A_SMALL_DISK) as server:
        server.run(f"CREATE TABLESPACE small LOCATION '{server.folder}/small'")
        server.run("CREATE DATABASE small TABLESPACE small")
        service = start("serve", database_url=server.url.removesuffix("postgres") + "small")
        yield service, Path(f"/proc/{server.process.pid}/root{server.folder}/small")


def test_a_full_disk_gives_a_clear_error_and_damages_nothing(small):
    service, disk = small
    api = service.client()
    api.build()
    dataset = api.upload(glucose_csv())
    answer = api.classify(answers={"rash": "yes"}).json()

    with (disk / "ballast").open("r+b", buffering=0) as ballast:
        ballast.write(bytes(shutil.disk_usage(disk).free))
    # The files have some unused room of their own.
    opened = []
    while (response := api.post("/v1/cases", json={"model": "m"})).status_code == 201:
        opened.append(response.json()["id"])
        assert len(opened) < 1000
    problem = refused(response, 507, "disk_full")
    assert "disk is full" in problem["detail"]
    assert api.classify(answers={"rash": "yes"}).json() == answer
    assert api.fetch(f"/v1/datasets/{dataset}")["rows"] == 200

    os.truncate(disk / "ballast", 0)
    cases = api.fetch("/v1/cases", limit=1000)["items"]
    assert [case["id"] for case in cases] == opened[::-1]
    assert api.build() == 2

    # One upload that does not fit must not leave the disk full for everyone else.
    too_large = random.Random(0).randbytes(80 * MIB)
    refused(api.post("/v1/datasets", content=too_large), 507, "disk_full")
    assert api.build() == 3
    assert len(api.fetch("/v1/datasets")["items"]) == 1
