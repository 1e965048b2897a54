"""What every kind of job provides."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from sqlalchemy import Connection

from asknext.core.effort import Progress
from asknext.store.blobs import Reader
from asknext.store.database import Database

DONE = Progress("done", 1.0, None, None)
# A task keeps its own time limit. These are for one that hangs, so they allow for a busy machine.
OVERRUN_FACTOR = 2
OVERRUN_SECONDS = 30


def with_overrun(time_limit: float) -> float:
    return time_limit * OVERRUN_FACTOR + OVERRUN_SECONDS


class Allowance(NamedTuple):
    threads: int
    started: float  # time.monotonic() when the attempt began
    memory_left: Callable[[], int]
    on_progress: Callable[[Progress], None]
    open_blob: Callable[[str], Reader]
    database: Callable[[], Database]


class Product(NamedTuple):
    blob: bytes
    facts: Any
    progress: Progress = DONE


class Task(Protocol):
    """A job with its small inputs loaded. It is copied to the child, which opens the large ones."""

    @property
    def most_seconds(self) -> float:
        """Past this, `compute` is taken to hang and is killed."""

    def compute(self, allowance: Allowance) -> Product:
        """Runs in a child process, and writes nothing. Raises a Refusal to fail the job."""

    def record(self, connection: Connection, facts: Any, blob_id: str) -> dict[str, Any]:
        """Stores the product in the transaction that ends the job. Returns the job's result."""
