"""Starting a process that imports much and then forks."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_RARELY = 100_000  # new objects; not never, since compiling the kernels does leave garbage


@contextmanager
def loading() -> Iterator[None]:
    """Keeps the collector from walking, again and again, all that is imported within."""
    usual = gc.get_threshold()
    gc.set_threshold(_RARELY)
    try:
        yield
    finally:
        # In a fork, walking them would also copy them.
        gc.freeze()
        gc.set_threshold(*usual)
