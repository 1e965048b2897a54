"""A worker's hold on a job."""

import threading
from typing import Self

from asknext.logs import log_failure
from asknext.store import jobs
from asknext.store.database import Database

RENEW_EVERY_SECONDS = 0.25


class Lease:
    """Renews itself, and writes `progress`, from a thread: slow reads and writes cannot stop it."""

    def __init__(self, database: Database, attempt: jobs.Attempt, seconds: float) -> None:
        self.progress = jobs.STARTING
        self.lost = False
        self._database = database
        self._attempt = attempt
        self._seconds = seconds
        self._released = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._released.set()
        self._thread.join()

    def _keep(self) -> None:
        while not self.lost and not self._released.wait(RENEW_EVERY_SECONDS):
            try:
                with self._database.write() as connection:
                    jobs.renew(connection, self._attempt, self._seconds, self.progress)
            except jobs.Superseded:
                self.lost = True
            except Exception as error:
                log_failure("renewing a lease", error)
