"""SIGINT and SIGTERM as something to wait for, so that they never interrupt work half done."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class StopSignal:
    def __init__(self) -> None:
        self._reader, self._writer = os.pipe()
        self.listen()

    def listen(self) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: os.write(self._writer, b"."))

    def wait(self, seconds: float | None, *others: int) -> bool:
        """Whether a signal has come. Also returns when one of the `others` becomes readable."""
        return self._reader in wait([self._reader, *others], seconds)


@contextmanager
def stop_signals_held() -> Iterator[None]:
    """Around a fork, so that a signal waits until the child has handlers and releases it."""
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        release_stop_signals()


def release_stop_signals() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
