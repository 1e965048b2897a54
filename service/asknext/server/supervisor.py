"""Keeps forked processes running, and leaves none behind."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Self

from asknext.errors import Refusal
from asknext.logs import log
from asknext.signals import STOP_SIGNALS, StopSignal, release_stop_signals, stop_signals_held

STOP_WITHIN_SECONDS = 20

# Runs until SIGTERM, and calls its argument once it is ready.
Part = Callable[[Callable[[], None]], None]

# Forked, so that the kernels are loaded once and their memory is shared.
_context = multiprocessing.get_context("fork")


class Stopped(Exception):
    """SIGINT or SIGTERM came. It ends the supervisor's `with` block quietly."""


class Supervisor:
    def __init__(self) -> None:
        self._stop = StopSignal()
        self._running: dict[str, tuple[BaseProcess, Part]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        for process, _part in self._running.values():
            process.terminate()
        for process, _part in self._running.values():
            process.join(STOP_WITHIN_SECONDS)
            process.kill()
        return kind is Stopped

    def start(self, name: str, part: Part) -> None:
        """Returns once the part is ready."""
        ours, theirs = _context.Pipe(duplex=False)
        process = _context.Process(target=_run, args=(part, theirs), name=name)
        with ours:
            with theirs, stop_signals_held():
                process.start()
            self._running[name] = process, part
            self._wait(None, ours.fileno())
            try:
                ours.recv_bytes()
            except EOFError:
                detail = f"The {name} could not start. The log above says why."
                raise Refusal("cannot_start", detail) from None

    def watch(self, seconds: float) -> None:
        """Waits, and then starts again any part that has died."""
        self._wait(seconds)
        for name, (process, part) in list(self._running.items()):
            if not process.is_alive():
                log.warning("The %s ended with status %s. Restarting it.", name, process.exitcode)
                # If it dies again before it is ready, the next watch tries again.
                with suppress(Refusal):
                    self.start(name, part)

    def _wait(self, seconds: float | None, *readable: int) -> None:
        if self._stop.wait(seconds, *readable):
            raise Stopped


def _run(part: Part, ready: Connection) -> None:
    # The inherited handlers would stop the supervisor.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    release_stop_signals()
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()

    def on_ready() -> None:
        with ready, suppress(BrokenPipeError):
            ready.send_bytes(b"")

    part(on_ready)


def _stop_when_orphaned() -> None:
    supervisor = multiprocessing.parent_process()
    assert supervisor is not None
    supervisor.join()
    os.kill(os.getpid(), signal.SIGTERM)
