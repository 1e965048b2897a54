"""The registry, in the running service."""

import re
import subprocess
from pathlib import Path

import pytest

from asknext.methods import METHODS
from tests.client import RASH

pytestmark = pytest.mark.service

PAGE = Path(__file__).parents[2] / "docs" / "registry.md"


@pytest.mark.settings(database_url=None)
def test_the_guide_works_and_its_export_serves_in_another_installation(start, tmp_path):
    first = start("serve", "--example", "--workers", "2", admin_key="", data_dir="asknext-data")
    second = start("serve", "--no-worker", "--workers", "1", data_dir="other", database_url="")
    address = first.said(r"serving at (\S+)")[1]
    [commands] = re.findall(r"(?ms)^```sh\n(.*?)^```", PAGE.read_text())
    script = commands.replace("http://127.0.0.1:8000", address)
    subprocess.run(["bash", "-euc", script], cwd=tmp_path, check=True, timeout=120)

    here = first.client((tmp_path / "asknext-data" / "admin.key").read_text().strip())
    moves = here.fetch("/v1/models/triage/aliases/live/history")["items"]
    assert [move["version"] for move in moves] == [1, 2, 1]
    there = second.client()
    there.post("/v1/models/triage/imports", content=(tmp_path / "triage-2.zip").read_bytes())
    for request in ({}, {"answers": {"crackles": "yes"}, "explain": True}, {"budget": 3}):
        expected = here.classify("triage", version=2, **request).raise_for_status().json()
        assert there.classify("triage", **request).json() == expected | {"version": 1}

    for number in (2, 1, 2):
        here.put("/v1/models/triage/aliases/live", json={"version": number})
        # A new connection for each, so that both web workers answer.
        for _ in range(8):
            looked_up = here.get("/v1/models/triage/aliases/live", headers={"Connection": "close"})
            assert looked_up.json()["version"] == number

    started = here.post("/v1/models/m/comparisons", json={"problem": RASH, "time_limit": 5})
    done = here.wait(started.json()["id"], "comparisons")
    assert {result["status"] for result in done["results"]} == {"succeeded"}
    assert len(done["results"]) > len(METHODS) / 2
    assert min(result["total"] for result in done["results"]) == pytest.approx(16)
    assert here.fetch("/v1/models/m")["aliases"] == {}
