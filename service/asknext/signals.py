"""SIGINT and SIGTERM as something to wait for, so that they never interrupt work half done."""

import os
import signal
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
