"""Web servers and workers that share one database, each started again when it dies."""

import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import psutil

WEB = ("serve", "--no-worker", "--workers", "1", "--port", "0")
WORKER = ("worker",)
READY = re.compile(r"serving at (\S+)|worker is ready")
PATIENCE_SECONDS = 600
SHARE_OF_WHOLE_MACHINES = 0.25


class Broken(Exception):
    """The service broke a promise."""


def wait_until(
    condition: Callable[[], object], what: str, seconds: float = PATIENCE_SECONDS
) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise Broken(f"Waited {seconds} s in vain until {what}.")
        time.sleep(0.05)


class Machine:
    """One command, with the processes that it starts."""

    def __init__(self, name: str, arguments: Iterable[str], folder: Path, env: dict[str, str]):
        self.name = name
        self._command = [sys.executable, "-m", "asknext", *arguments]
        self._env = env
        self.log = folder / f"{name}.log"
        self.boot()

    def boot(self) -> None:
        self.address: str | None = None
        self.was_killed = self._is_ready = False
        with self.log.open("ab") as log:
            self._booted_at = log.tell()
            self.leader = psutil.Popen(
                self._command, env=self._env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def is_ready(self) -> bool:
        if self.leader.poll() is not None:
            if not self.was_killed:
                raise Broken(f"{self.name} ended by itself, with status {self.leader.returncode}.")
            self.boot()
        if not self._is_ready:
            said = READY.search(self.log.read_bytes()[self._booted_at :].decode(errors="replace"))
            self.address, self._is_ready = said and said[1], bool(said)
        return self._is_ready and not self.was_killed

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return _alive([self.leader, *self.leader.children(recursive=True)])
        return []


class Cluster:
    def __init__(self, folder: Path, settings: dict[str, str]) -> None:
        env = {name: text for name, text in os.environ.items() if not name.startswith("ASKNEXT_")}
        env |= {f"ASKNEXT_{name.upper()}": text for name, text in settings.items()}
        # All at once, on a database that has no tables yet.
        self.webs = [Machine(f"web-{n}", WEB, folder, env) for n in (1, 2)]
        self.workers = [Machine(f"worker-{n}", WORKER, folder, env) for n in (1, 2, 3)]
        self.machines = self.webs + self.workers
        self._ever_seen: set[psutil.Process] = set()

    def addresses(self) -> list[str]:
        return [address for web in self.webs if (address := web.address)]

    def ready(self, machines: list[Machine]) -> list[Machine]:
        """Also starts again those that were killed."""
        return [machine for machine in machines if machine.is_ready()]

    def is_whole(self) -> bool:
        return self.ready(self.machines) == self.machines

    def can_work(self) -> bool:
        return all([self.ready(self.webs), self.ready(self.workers)])

    def kill_at_random(self, generator: random.Random) -> str | None:
        """Says what it killed, or None if its victim had just ended."""
        machine = generator.choice(self.ready(self.machines))
        victims = machine.processes()
        self._ever_seen.update(victims)
        if generator.random() < SHARE_OF_WHOLE_MACHINES:
            what = "every process"
        else:
            victims = [generator.choice(victims)]
            what = "the main process" if victims == [machine.leader] else "a child process"
        machine.was_killed = machine.leader in victims
        return f"{what} of a {machine.name.split('-')[0]} machine" if _kill(victims) else None

    def stop(self) -> None:
        """Gracefully, which must leave no process behind, not even of an earlier kill."""
        self._note_processes()
        for machine in self.machines:
            machine.leader.terminate()
        wait_until(lambda: not _alive(self._ever_seen), "every process had ended", 60)
        if failed := [machine.name for machine in self.machines if machine.leader.wait()]:
            raise Broken(f"{', '.join(failed)} did not stop with status 0.")

    def close(self) -> None:
        self._note_processes()
        _kill(self._ever_seen)

    def _note_processes(self) -> None:
        for machine in self.machines:
            self._ever_seen.update(machine.processes())


def _kill(processes: Iterable[psutil.Process]) -> int:
    """psutil does not signal an id that has passed to another process."""
    killed = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
            killed += 1
    return killed


def _alive(processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive
