"""One attempt at a job, from the claim to the row that says how it ended."""

import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection as Pipe

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from asknext.core.effort import Progress
from asknext.errors import Refusal
from asknext.jobs.build import BUILD, Build
from asknext.jobs.case_dataset import CASE_DATASET, CaseDataset
from asknext.jobs.child import blob_pieces, computing
from asknext.jobs.evaluation import EVALUATION, Evaluate
from asknext.jobs.failure import DISK_FULL, Failure
from asknext.jobs.lease import Lease
from asknext.jobs.task import Product, Task
from asknext.jobs.upload import UPLOAD, Upload
from asknext.logs import fields, log, log_failure
from asknext.settings import Settings
from asknext.store import blobs, jobs
from asknext.store.database import Database
from asknext.store.outages import is_disk_full
from asknext.store.paging import Record

KINDS: dict[str, Callable[[Connection, Record], Task]] = {
    BUILD: Build,
    CASE_DATASET: CaseDataset,
    EVALUATION: Evaluate,
    UPLOAD: Upload,
}
CHECK_EVERY_SECONDS = 0.1


class _Stopping(Exception):
    """The worker is shutting down."""


class Runner:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.settings = settings
        self.stopping = threading.Event()

    def run(self, job_id: str) -> None:
        """Never raises. If the database fails, the lease runs out and a sweep retries the job."""
        try:
            with self.database.write() as connection:
                job = jobs.claim(connection, job_id, self.settings.lease_seconds)
            if job is not None:
                about = fields(job=job_id, kind=job["kind"], attempt=job["attempts"])
                log.info("Job %s (%s) %s", job_id, job["kind"], self._attempt(job), extra=about)
        except Exception as error:
            log_failure(f"running job {job_id}", error)

    def retry(self, attempt: jobs.Attempt) -> None:
        """For an attempt whose process vanished."""
        if attempt.number < self.settings.max_attempts:
            with self.database.write() as connection:
                jobs.requeue(connection, attempt, counted=True)
        else:
            detail = (
                f"The job's process died, or lost its database, on each of {attempt.number} "
                "attempts. The usual cause is too little memory: check ASKNEXT_JOB_MEMORY and "
                "the worker's log."
            )
            self._fail(attempt, Failure("too_many_attempts", detail))

    def _attempt(self, job: Record) -> str:
        """Says for the log how it ended."""
        attempt = jobs.Attempt(job["id"], job["attempts"])
        try:
            with Lease(self.database, attempt, self.settings.lease_seconds) as lease:
                return self._carry_out(job, attempt, lease)
        except Refusal as refusal:
            return self._fail(attempt, Failure.of(refusal))
        except jobs.Superseded:
            return "was cancelled or taken over"
        except _Stopping:
            with self.database.write() as connection:
                jobs.requeue(connection, attempt, counted=False)
            return "was handed back"
        except (EOFError, OSError, OperationalError) as error:
            if is_disk_full(error):
                log_failure(f"storing what job {attempt.job_id} made", error)
                return self._fail(attempt, DISK_FULL)
            if isinstance(error, OperationalError):
                raise
            self.retry(attempt)
            return "lost its process"

    def _carry_out(self, job: Record, attempt: jobs.Attempt, lease: Lease) -> str:
        started = time.monotonic()
        with self.database.read() as connection:
            task = KINDS[job["kind"]](connection, job)
        with computing(task, self.settings, time.monotonic() - started) as pipe:
            outcome = self._await(pipe, lease, task.most_seconds)
            if isinstance(outcome, Failure):
                return self._fail(attempt, outcome)
            with blobs.storing(self.database, blob_pieces(pipe)) as (connection, blob_id):
                done = outcome.progress._asdict()
                jobs.renew(connection, attempt, self.settings.lease_seconds, done)
                jobs.succeed(connection, attempt, task.record(connection, outcome.facts, blob_id))
            return f"succeeded in {time.monotonic() - started:.2f} s"

    def _fail(self, attempt: jobs.Attempt, failure: Failure) -> str:
        with self.database.write() as connection:
            jobs.fail(connection, attempt, failure._asdict())
        self.database.empty_log()  # it may hold an uploaded file, and there is no dataset to delete
        return f"failed: {failure.code}"

    def _await(self, pipe: Pipe, lease: Lease, seconds: float) -> Product | Failure:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if lease.lost:
                raise jobs.Superseded
            if self.stopping.is_set():
                raise _Stopping
            if pipe.poll(CHECK_EVERY_SECONDS):
                message: Progress | Product | Failure = pipe.recv()
                if not isinstance(message, Progress):
                    return message
                lease.progress = message._asdict()
        return Failure(
            "timed_out",
            f"The job was stopped after {seconds:,.0f} s, far past its time limit. "
            "Use fewer features or rows, or give it a longer `time_limit`.",
        )
