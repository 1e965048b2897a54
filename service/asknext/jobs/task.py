"""What every kind of job provides."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from sqlalchemy import Connection

from asknext.core.effort import Progress

DONE = Progress("done", 1.0, None, None)


class Allowance(NamedTuple):
    threads: int
    started: float  # time.monotonic() when the attempt began
    memory_left: Callable[[], int]
    on_progress: Callable[[Progress], None]


class Product(NamedTuple):
    blob: bytes
    facts: Any
    progress: Progress = DONE


class Task(Protocol):
    """A job with all its inputs loaded."""

    @property
    def most_seconds(self) -> float:
        """Past this, `compute` is taken to hang and is killed."""

    def compute(self, allowance: Allowance) -> Product:
        """Runs in a child process, with no database. Raises a Refusal to fail the job."""

    def record(self, connection: Connection, facts: Any, blob_id: str) -> dict[str, Any]:
        """Stores the product in the transaction that ends the job. Returns the job's result."""
