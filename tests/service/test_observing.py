import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.client import KEY, eventually, metrics_of

pytestmark = pytest.mark.service


def test_metrics_and_logs_of_several_processes(start):
    service = start("serve", "--workers", "3", log_level="debug")
    api = service.client()
    api.build()
    # A new connection each time, so that every process gets some of the requests.
    api.headers["Connection"] = "close"
    sent = 0

    def served_by():
        nonlocal sent
        with ThreadPoolExecutor(8) as pool:
            assert {reply.status_code for reply in pool.map(api.classify, "m" * 50)} == {200}
        sent += 50
        return {e["process"] for e in service.events() if e.get("operation") == "classify_case"}

    first = eventually(lambda: len(found := served_by()) > 1 and found)
    [victim] = [process for process in service.processes() if process.pid == min(first)]
    victim.kill()
    service.said(f"{victim.pid}.*SIGKILL")
    served_by()
    for _ in range(6):
        assert metrics_of(api)["asknext_requests_total", "classify_case", "200"] == sent
    ids = {e["request_id"] for e in service.events() if e.get("operation") == "classify_case"}
    assert len(ids) == sent

    # These never reach the application, and gunicorn would quote them.
    for head in (
        "GET /v1/cases?reference=private x HTTP/1.1",
        f"GET / HTTP/1.1\r\nHost: x\r\nAuthorization Bearer {KEY}",
    ):
        with socket.create_connection((api.base_url.host, api.base_url.port)) as connection:
            connection.sendall(f"{head}\r\n\r\n".encode())
            assert connection.recv(12) == b"HTTP/1.1 400"
    log = service.log.read_text()
    assert log.count("not valid HTTP") == 2
    assert KEY not in log
    assert "private" not in log
