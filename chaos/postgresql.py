"""A throwaway PostgreSQL server on loopback.

`python -m chaos.postgresql URL COMMAND...` runs a command with TEST_POSTGRESQL_URL set: to that
URL, or if it is empty to that of a throwaway server, which is quicker for never syncing.
"""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg

START_SECONDS = 120
# Each test makes and drops a database, and none needs it to survive a crash.
FOR_TESTS = ("fsync=off", "full_page_writes=off", "wal_level=minimal", "max_wal_senders=0")


def program(name: str) -> str:
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = shutil.which(name) or (debian and str(debian[-1]))
    if not found:
        raise SystemExit(f"Cannot find {name}. Install PostgreSQL's server.")
    return found


def answers(url: str) -> bool:
    try:
        psycopg.connect(url, connect_timeout=5).close()
    except psycopg.OperationalError:
        return False
    return True


def free_port() -> int:
    """It is left in TIME_WAIT, so that for a minute the system hands it to nobody else."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        with socket.create_connection(probe.getsockname()):
            probe.accept()[0].close()
        return probe.getsockname()[1]


class PostgreSQL:
    def __init__(self, folder: Path, options: Sequence[str]) -> None:
        self.folder = folder
        self.port, self._options = free_port(), options
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self._as_owner: dict[str, Any] = {"cwd": folder}
        # It refuses to run as root.
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self._as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        create = "--no-sync --no-locale --encoding UTF8 --auth trust --username postgres data"
        subprocess.run(
            [program("initdb"), *create.split()],
            check=True,
            stdout=subprocess.DEVNULL,
            **self._as_owner,
        )

    def start(self, through: Sequence[str] = ()) -> None:
        """`through` is a command that ends by becoming the one that follows it."""
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                [*through, program("postgres"), *place, *self._options],
                stdout=output,
                stderr=output,
                **self._as_owner,
            )
        deadline = time.monotonic() + START_SECONDS
        while not answers(self.url):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"PostgreSQL did not start:\n{log.read_text()}")
            time.sleep(0.05)

    def run(self, statement: str) -> tuple[Any, ...] | None:
        """Returns its first row, if it has any."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchone() if cursor.description else None

    def crash(self) -> None:
        """An immediate stop, with no checkpoint: the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()


@contextmanager
def own_postgresql(*options: str, through: Sequence[str] = ()) -> Iterator[PostgreSQL]:
    with TemporaryDirectory(prefix="asknext-postgresql-") as folder:
        server = PostgreSQL(Path(folder), options)
        try:
            server.start(through)
            yield server
        finally:
            server.crash()


def _run_with_a_server(url: str, *command: str) -> int:
    with ExitStack() as stack:
        if not url:
            url = stack.enter_context(own_postgresql(*(f"--{option}" for option in FOR_TESTS))).url
        return subprocess.run(command, env=os.environ | {"TEST_POSTGRESQL_URL": url}).returncode


if __name__ == "__main__":
    sys.exit(_run_with_a_server(*sys.argv[1:]))
