"""The worker: runs jobs, and puts back those whose worker or message was lost."""

from collections.abc import Callable

from asknext.jobs.child import warm_fork_server
from asknext.jobs.queue import Queue
from asknext.jobs.runner import Runner
from asknext.logs import fields, log, log_failure
from asknext.signals import StopSignal
from asknext.store import blobs, case_erasure, changes, jobs
from asknext.store.database import Database
from asknext.store.outages import is_database_away

SWEEP_EVERY_SECONDS = 1
PRELOAD = "asknext.jobs.preload"


def work(queue: Queue, on_ready: Callable[[], None]) -> None:
    """Runs until SIGINT or SIGTERM, and then hands its running jobs back."""
    stop = StopSignal()
    runner = Runner(queue.database, queue.settings)
    dialect = queue.database.engine.dialect
    # Importing psycopg in each child would take 0.2 s out of every build's time limit.
    with warm_fork_server([PRELOAD, dialect.__module__, dialect.loaded_dbapi.__name__]):
        consumer = queue.consumer(runner.run)
        consumer.start()
        stop.listen()  # Huey has just put in handlers of its own.
        on_ready()
        try:
            in_touch = True
            while not stop.wait(0):
                # After an outage every lease has run out, so their holders get a turn to renew.
                in_touch = sweep(queue, runner) if in_touch else _reaches(queue.database)
                if in_touch and (heartbeat := queue.settings.heartbeat_file):
                    heartbeat.touch()
                stop.wait(SWEEP_EVERY_SECONDS)
        finally:
            consumer.stop_flag.set()
            runner.stopping.set()
            consumer.stop(graceful=True)


def sweep(queue: Queue, runner: Runner) -> bool:
    """Whether the database was there."""
    try:
        with queue.database.read() as connection:
            expired, abandoned = jobs.expired(connection), blobs.abandoned(connection)
        for attempt in expired:
            log.warning("Job %s lost its worker", attempt.job_id, extra=fields(job=attempt.job_id))
            runner.retry(attempt)
        queue.resend_lost()
        blobs.erase(queue.database, abandoned)
        if days := queue.settings.case_retention_days:
            case_erasure.erase_expired(queue.database, days)
    except Exception as error:
        log_failure("sweeping for lost jobs", error)
        return not is_database_away(error)
    return True


def _reaches(database: Database) -> bool:
    try:
        with database.read() as connection:
            changes.count(connection)
    except Exception as error:
        log_failure("waiting for it", error)
        return False
    return True
