import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.client import GLUCOSE, KEY, glucose_csv, refused

pytestmark = pytest.mark.service


def test_a_newcomer_gets_to_a_decision(start, settings):
    service = start("serve", "--example", admin_key="")
    curl = service.said(r"(?s)curl .*'\n")[0]
    tried = subprocess.run(curl, shell=True, capture_output=True, text=True, check=True)
    assert '"status":"ask"' in tried.stdout

    key = (settings.data_dir / "admin.key").read_text().strip()
    api = service.client(key)
    assert api.get("/docs/swagger-ui.css").status_code == 200
    dataset = api.post("/v1/datasets", files={"file": glucose_csv()}).json()["id"]
    api.build(problem=GLUCOSE, dataset=dataset)
    assert api.walk("m", {"glucose": 161.803}) == (["glucose"], "sick")
    assert api.classify(answers={"scan": "private"}).status_code == 422
    for secret in (key, "161.803", "private"):
        assert secret not in service.log.read_text()

    service.kill()
    again = start("serve", "--no-worker", "--example", admin_key="").client(key)
    assert len(again.fetch("/v1/builds", model="triage")["items"]) == 1


def test_twenty_builds_at_once_give_versions_1_to_20(start):
    api = start("serve").client()
    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(lambda _: api.build(), range(20))) == list(range(1, 21))


def test_separate_parts_share_the_database_and_see_every_change(start):
    webs = [start("serve", "--no-worker", "--workers", "2") for _ in range(2)]
    start("worker")
    one, other = (web.client() for web in webs)
    one.build(), one.build()

    def served(**request):
        # A new connection each time, so that every process gets some of the requests.
        closing = {"json": request, "headers": {"Connection": "close"}}
        replies = [api.post("/v1/models/m/classify", **closing) for api in (other, one) * 4]
        return {reply.json().get("version", reply.status_code) for reply in replies}

    for version in (2, 1) * 5:
        one.put("/v1/models/m/aliases/live", json={"version": version}).raise_for_status()
        assert served() == {version}
    assert served(version=2) == {2}
    one.delete("/v1/models/m/versions/2").raise_for_status()
    assert served(version=2) == {410}


@pytest.mark.settings(database_url=None)
def test_bodies_that_only_a_real_server_sees(start):
    api = start("serve").client()
    chunked = api.post("/v1/datasets", content=iter([glucose_csv(400_000)]))
    assert api.wait(chunked.json()["id"], "jobs")["status"] == "succeeded"
    for body in (b"{}".ljust(2**25), iter([b"{}".ljust(2**25)])):
        refused(api.post("/v1/models/m/classify", content=body), 413, "too_large")

    head = f"POST /v1/datasets HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {KEY}\r\n"
    for framing in ("Content-Length: 99999\r\n\r\n", "Transfer-Encoding: chunked\r\n\r\nffff\r\n"):
        with socket.create_connection((api.base_url.host, api.base_url.port)) as connection:
            connection.sendall((head + framing).encode() + glucose_csv())
            connection.shutdown(socket.SHUT_WR)
            assert connection.recv(12) == b"HTTP/1.1 400"
    assert len(api.fetch("/v1/datasets")["items"]) == 1
