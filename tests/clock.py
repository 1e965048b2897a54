"""A clock for time limits that stands still while the machine runs something else.

What a search finds within its limit then does not depend on the load. Builds through the API keep
the real clock.
"""

import threading
import time
from contextlib import contextmanager
from unittest.mock import patch


class _Timer(threading.Timer):
    def start(self):
        self.end = time.process_time() + self.interval
        super().start()

    def run(self):
        while (left := self.end - time.process_time()) > 0:
            if self.finished.wait(max(left, 0.001)):
                return
        self.function(*self.args, **self.kwargs)


@contextmanager
def counting_cpu_time():
    with patch("time.monotonic", time.process_time), patch("threading.Timer", _Timer):
        yield
