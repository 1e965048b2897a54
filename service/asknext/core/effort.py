"""The time, memory and threads that a piece of work may use, and where it reports progress."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from asknext.kernels.jit import Flags

Item = TypeVar("Item")
Result = TypeVar("Result")


class Progress(NamedTuple):
    stage: str
    fraction: float
    best_cost: float | None = None
    lower_bound: float | None = None


@dataclass(frozen=True)
class Effort:
    deadline: float = np.inf  # on the monotonic clock
    memory: int = 2**31
    threads: int = 1
    # Told the best cost so far, and a lower bound if there is one.
    improved: Callable[[float, float | None], None] = lambda cost, bound: None
    # Kernels cannot read the clock, so they poll this. `within` raises it at the deadline.
    stop: Flags = field(default_factory=lambda: np.zeros(1, dtype=np.bool_))
    parts: list["Effort"] = field(default_factory=list)
    # Given where the same search is run many times, so that its runs can share work.
    memo: dict[Hashable, Any] | None = None

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def spent(self) -> bool:
        return self.seconds_left <= 0

    def share(self, fraction: float) -> AbstractContextManager["Effort"]:
        """An effort that ends after a fraction of the time left."""
        return self.within(self.seconds_left * fraction)

    @contextmanager
    def within(self, seconds: float) -> Iterator["Effort"]:
        stop = np.array([seconds <= 0])
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), stop.fill, [True])
        timer.start()
        part = replace(self, deadline=time.monotonic() + seconds, stop=stop, parts=[])
        self.parts.append(part)
        stop |= self.stop
        try:
            yield part
        finally:
            timer.cancel()

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """Remembers the result if there is a `memo`. Work that gave None is tried again."""
        memo = {} if self.memo is None else self.memo
        if memo.get(key) is None:
            memo[key] = work()
        return cast(Result, memo[key])

    def call_off(self) -> None:
        """Stop now, and every share of this effort too."""
        self.stop[0] = True
        for part in self.parts:
            part.call_off()

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Work through independent items on the threads allowed. Results keep their order."""
        if self.threads == 1 or len(items) == 1:
            return [work(item) for item in items]
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(work, items))
