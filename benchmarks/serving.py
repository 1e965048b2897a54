"""A real `asknext serve` on loopback, with a database of its own."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from asknext.formats.schema import Json
from benchmarks.random_definitions import random_definition

HOST = "127.0.0.1"
WARM_MODEL = "warm"
POLL_SECONDS = 0.003
START_SECONDS = 300
REPLY_SECONDS = 600


@dataclass(frozen=True)
class Service:
    process_group: int
    port: int
    key: str

    def call(self, method: str, path: str, body: Json | bytes | None = None) -> Json:
        is_file = isinstance(body, bytes)
        headers = {
            "Authorization": f"Bearer {self.key}",
            "Content-Type": "text/csv" if is_file else "application/json",
        }
        content = body if is_file or body is None else json.dumps(body).encode()
        with closing(HTTPConnection(HOST, self.port, REPLY_SECONDS)) as connection:
            connection.request(method, f"/v1{path}", content, headers)
            response = connection.getresponse()
            reply = json.load(response)
        if response.status >= 400:
            raise RuntimeError(f"{method} {path}: {reply}")
        return reply

    def upload(self, csv: bytes) -> str:
        reply = self.call("POST", "/datasets", csv)
        return self._succeeded(reply)["dataset"] if "status" in reply else reply["id"]

    def build(self, model: str = "measured", **request: object) -> tuple[float, Json]:
        """The seconds from POST to `succeeded`, and the version's report."""
        started = time.perf_counter()
        job = self._succeeded(self.call("POST", f"/models/{model}/builds", request), "builds")
        seconds = time.perf_counter() - started
        return seconds, self.call("GET", f"/models/{model}/versions/{job['version']}")["report"]

    def build_all(self, requests: dict[str, Json]) -> None:
        """By model. They are queued together, so that the worker is never idle."""
        jobs = [self.call("POST", f"/models/{m}/builds", each) for m, each in requests.items()]
        for job in jobs:
            self._succeeded(job, "builds")

    def _succeeded(self, job: Json, resource: str = "jobs") -> Json:
        started = time.perf_counter()
        while job["status"] in ("queued", "running"):
            # Long jobs are polled less often, so that polling does not take their processor.
            time.sleep(max(POLL_SECONDS, (time.perf_counter() - started) / 200))
            job = self.call("GET", f"/{resource}/{job['id']}")
        if job["status"] != "succeeded":
            raise RuntimeError(f"A job ended as {job['status']}: {job['error']}")
        return job


@contextmanager
def warm_service(**settings: str) -> Iterator[Service]:
    """Its other settings are the defaults, and it has already built WARM_MODEL."""
    key = secrets.token_urlsafe()
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("ASKNEXT_")}
    chosen = {f"ASKNEXT_{name.upper()}": text for name, text in settings.items()}
    with TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        options = ["--host", HOST, "--port", "0", "--data-dir", str(Path(folder, "data"))]
        with subprocess.Popen(
            [sys.executable, "-m", "asknext", "serve", *options],
            env=inherited | chosen | {"ASKNEXT_ADMIN_KEY": key},
            stdout=log,
            stderr=log,
            start_new_session=True,
        ) as process:
            try:
                service = Service(process.pid, _announced_port(process, Path(log.name)), key)
                service.build(WARM_MODEL, problem=random_definition(6, 3, seed=0).document())
                yield service
            finally:
                process.terminate()


def _announced_port(process: subprocess.Popen[bytes], log: Path) -> int:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if announced := re.search(r"serving at \S+:(\d+)", log.read_text()):
            return int(announced[1])
        time.sleep(0.05)
    raise RuntimeError(f"The service did not start:\n{log.read_text()}")
