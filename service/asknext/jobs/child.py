"""Computes a task in a process of its own, which can be limited in memory and killed."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import forkserver, resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from sqlalchemy.exc import OperationalError

from asknext.core.effort import Progress
from asknext.errors import Refusal
from asknext.jobs.failure import Failure
from asknext.jobs.memory import MemoryLimit
from asknext.jobs.task import Allowance, Product, Task
from asknext.logs import log_failure, start_logging
from asknext.settings import Settings
from asknext.signals import STOP_SIGNALS
from asknext.store.blobs import CHUNK_BYTES, Reader
from asknext.store.database import Database

REPORT_EVERY_SECONDS = 0.1

_context = multiprocessing.get_context("forkserver")
# Starting a process polls all the others, and only one thread may read a process's exit status.
_bookkeeping = threading.Lock()


@contextmanager
def warm_fork_server(preload: list[str]) -> Iterator[None]:
    """Children are forked from a process that has imported `preload`, so they start at once."""
    _context.set_forkserver_preload(preload)
    first = _context.Process()
    first.start()
    first.join()
    try:
        yield
    finally:
        # Left alone, these two would outlive their parent by a moment. Nothing public stops them.
        helpers: list[Any] = [forkserver._forkserver, resource_tracker._resource_tracker]
        for helper in helpers:
            helper._stop()


@contextmanager
def computing(task: Task, settings: Settings, spent: float) -> Iterator[Connection]:
    """Yields a pipe that carries any number of Progress, then a Product or a Failure.

    A Product comes without its blob, which `blob_pieces` then reads. The task's clock begins at
    `spent` seconds once its process runs, since replacing a dead fork server takes long.
    """
    ours, theirs = _context.Pipe()
    process = _context.Process(target=_main, args=(theirs, task, settings, spent))
    with ours:
        with theirs, _bookkeeping:
            process.start()
        try:
            yield ours
        finally:
            process.kill()
            with _bookkeeping:
                process.join()


def blob_pieces(pipe: Connection) -> Iterator[bytes]:
    return iter(pipe.recv_bytes, b"")


def _main(pipe: Connection, task: Task, settings: Settings, spent: float) -> None:
    started = time.monotonic() - spent
    # Ctrl-C reaches the whole process group, but it is the parent that hands the job back.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    start_logging(settings.log_level, settings.log_format)
    parent = _Parent(pipe)
    memory = settings.memory_per_job
    database = cache(lambda: Database(settings))
    allowance = Allowance(
        settings.job_threads,
        started,
        MemoryLimit(memory).left,
        parent.note,
        lambda blob_id: Reader(database(), blob_id),
        database,
    )
    try:
        parent.deliver(task.compute(allowance))
        return
    except OperationalError as error:
        # With no outcome the job is tried again, as after a crash.
        log_failure("reading a job's data", error)
        return
    except Refusal as refusal:
        failure = Failure.of(refusal)
    except MemoryError:
        failure = Failure(
            "out_of_memory",
            f"The job needed more than its {memory / 2**20:,.0f} MiB of memory. "
            "Use fewer features or rows, or raise ASKNEXT_JOB_MEMORY.",
        )
    except Exception as error:
        log_failure("computing a job", error)
        failure = Failure("internal_error", "The job hit a fault in asknext. See the worker's log.")
    parent.send(failure)


class _Parent:
    """The child's end of the pipe. The child exits as soon as the other end closes."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._sending = threading.Lock()
        self._progress: Progress | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    def note(self, progress: Progress) -> None:
        self._progress = progress

    def send(self, message: Progress | Failure) -> None:
        with self._sending, suppress(ConnectionError):
            self._pipe.send(message)

    def deliver(self, product: Product) -> None:
        """The blob goes in pieces, so that it is not copied whole, nor held by the parent."""
        blob = memoryview(product.blob)
        with self._sending, suppress(ConnectionError):
            self._pipe.send(product._replace(blob=b""))
            for start in range(0, len(blob), CHUNK_BYTES):
                self._pipe.send_bytes(blob[start : start + CHUNK_BYTES])
            self._pipe.send_bytes(b"")

    def _watch(self) -> None:
        # The parent never writes, so the pipe becomes readable only by closing.
        while not self._pipe.poll(REPORT_EVERY_SECONDS):
            if self._progress is not None:
                self.send(self._progress)
        os._exit(1)
