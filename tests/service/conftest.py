"""Starts the real command. TEST_ASKNEXT names another installation of it to test."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from tests.client import KEY, Client, eventually

FIRST_COMPILE_SECONDS = 300


class Service:
    def __init__(self, arguments, environment, log, through=()):
        program = os.environ.get("TEST_ASKNEXT")
        command = [program] if program else [sys.executable, "-m", "asknext"]
        self.log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*through, *command, *arguments],
                cwd=log.parent,
                env=os.environ | environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def said(self, pattern):
        def match():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(pattern, self.log.read_text())

        return eventually(match, FIRST_COMPILE_SECONDS)

    def client(self, key=KEY):
        return Client(self.said(r"serving at (\S+)")[1], key)

    def events(self):
        *lines, _unfinished = self.log.read_text().split("\n")
        return [json.loads(line) for line in lines if line.startswith("{")]

    def processes(self):
        """All that it started, orphans included."""
        found = []
        for process in psutil.process_iter():
            with suppress(ProcessLookupError, psutil.NoSuchProcess):
                ours = os.getpgid(process.pid) == self.process.pid
                if ours and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found

    def signal_all(self, number):
        os.killpg(self.process.pid, number)

    def kill(self):
        if self.processes():
            self.signal_all(signal.SIGKILL)
        self.process.wait()


@pytest.fixture
def start(settings, tmp_path):
    """Every service that a test starts shares one database."""
    services, url = [], settings.database_url.get_secret_value() if settings.database_url else ""

    def start(*arguments, through=(), **changes):
        """`through` is a command that ends by becoming the one that follows it."""
        usual = {"port": 0, "data_dir": settings.data_dir, "admin_key": KEY}
        values = usual | {"database_url": url} | changes
        environment = {f"ASKNEXT_{name.upper()}": str(value) for name, value in values.items()}
        log = tmp_path / f"{len(services)}.log"
        services.append(Service(arguments, environment, log, through))
        return services[-1]

    yield start
    for service in services:
        service.kill()
        print(service.log.read_text())
