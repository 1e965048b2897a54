"""Counts of requests, in memory that all web processes of one server share.

Each process adds to a row of its own, so no lock is taken and a killed process loses nothing.
prometheus_client's way to share counts costs several times as much, which classify cannot spare.
"""

import fcntl
import mmap
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

UNMATCHED = "unmatched"
BOUNDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0)

# An endpoint's cells: a count for each bucket, the total of seconds, and from 100 on a count for
# each status.
SECONDS = len(BOUNDS) + 1
STATUSES = range(100, 600)
CELLS = STATUSES.stop
STATUS_OF = {str(status): status for status in STATUSES}


class Counts(NamedTuple):
    endpoint: str
    by_status: dict[int, float]
    at_most: list[float]  # for each of BOUNDS, and then in all
    seconds: float


class Tally:
    """Make it before the processes are forked."""

    def __init__(self, endpoints: Iterable[str], processes: int) -> None:
        self._starts = {name: place * CELLS for place, name in enumerate([*endpoints, UNMATCHED])}
        # Processes that are stopping overlap with those that replace them.
        shape = 2 * processes + 2, len(self._starts) * CELLS
        self._rows = np.frombuffer(mmap.mmap(-1, 8 * shape[0] * shape[1])).reshape(shape)
        self._own: memoryview[float] = self._rows[0].data
        self._claims = TemporaryFile()  # noqa: SIM115

    def __del__(self) -> None:
        self._claims.close()

    def take_own_row(self) -> None:
        """Call after a fork. The system frees the row's lock when its process ends."""
        for row in count():
            with suppress(BlockingIOError, PermissionError):
                fcntl.lockf(self._claims, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, row)
                self._own = self._rows[row % len(self._rows)].data
                return

    def add(self, endpoint: str, status: str, seconds: float) -> None:
        # CPython changes threads only at calls and loops, so never within one of these additions.
        cells, start = self._own, self._starts[endpoint]
        cells[start + bisect_left(BOUNDS, seconds)] += 1.0
        cells[start + SECONDS] += seconds
        cells[start + STATUS_OF[status]] += 1.0

    def totals(self) -> Iterator[Counts]:
        """Of the endpoints that were called."""
        summed = self._rows.sum(axis=0).reshape(-1, CELLS)
        for endpoint, cells in zip(self._starts, summed.tolist(), strict=True):
            if by_status := {status: cells[status] for status in STATUSES if cells[status]}:
                at_most = np.cumsum(cells[:SECONDS]).tolist()
                yield Counts(endpoint, by_status, at_most, cells[SECONDS])
