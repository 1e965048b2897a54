"""Huey carries the ids of jobs to the workers. A message may be lost, or come twice."""

from collections.abc import Callable, Iterable

from huey import Huey, PostgresHuey, SqliteHuey
from huey.consumer import Consumer
from huey.serializer import JSONSerializer

from asknext.logs import fields, log, log_failure
from asknext.settings import Settings
from asknext.store import blobs, datasets, jobs, models
from asknext.store.database import Database
from asknext.store.paging import Record

SQLITE_POLL_SECONDS = 0.02
# PostgreSQL wakes a waiting worker itself. This only paces shutdown and retries after an error.
POSTGRESQL_WAIT_SECONDS = 0.5


class Queue:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.settings = settings
        self._huey = _huey(database)
        self._run: Callable[[str], None]
        self._task = self._huey.task(name="run_job")(lambda job_id: self._run(job_id))

    def create_tables(self) -> None:
        self._huey.storage.initialize_schema()

    def submit(self, job: jobs.NewJob, pieces: Iterable[bytes]) -> Record:
        """Once this returns, the job will end, whatever crashes."""
        with blobs.storing(self.database, pieces) as (connection, blob_id):
            if job.model is not None:
                models.create_if_new(connection, job.model)
            if job.dataset_id is not None:
                datasets.hold(connection, job.dataset_id)
            record = jobs.add(connection, job, blob_id, self.settings.max_queued)
        self.send(record["id"])
        return record

    def send(self, job_id: str) -> None:
        """Call once the job's row is committed. Never raises."""
        # Leads from a request's id to the worker's lines.
        log.info("Job %s was queued", job_id, extra=fields(job=job_id))
        try:
            self._task(job_id)
        except Exception as error:
            log_failure("sending a job to the queue; a worker's sweep will send it", error)

    def resend_lost(self) -> None:
        """Sends a message for each queued job that has none."""
        with self.database.read() as connection:
            waiting = jobs.queued(connection)
        if waiting:
            sent = {message.args[0] for message in self._huey.pending()}
            for job_id in waiting:
                if job_id not in sent:
                    self._task(job_id)

    def consumer(self, run: Callable[[str], None]) -> Consumer:
        """Once started, it calls `run` with each id, in one thread for each job slot."""
        self._run = run
        delay = SQLITE_POLL_SECONDS if self.database.is_sqlite else POSTGRESQL_WAIT_SECONDS
        slots = self.settings.job_slots
        return Consumer(self._huey, slots, periodic=False, initial_delay=delay, max_delay=delay)

    def close(self) -> None:
        """Drops the open connections, as must be done before a fork. Later use opens new ones."""
        self._huey.storage.close()
        self.database.close()


def _huey(database: Database) -> Huey:
    common = {"results": False, "serializer": JSONSerializer(), "create_tables": False}
    if database.is_sqlite:
        # A file of its own, so that polling never waits for the registry's writer.
        return SqliteHuey("asknext", filename=f"{database.url.database}-queue", **common)
    _, parameters = database.engine.dialect.create_connect_args(database.url)
    return PostgresHuey("asknext", read_timeout=POSTGRESQL_WAIT_SECONDS, **common, **parameters)
