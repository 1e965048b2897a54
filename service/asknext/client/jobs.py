"""Work that the service does in the background."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar, cast

from asknext.client.errors import AsknextError, Conflict, JobFailed
from asknext.client.session import Session, path
from asknext.client.shapes import JobState, Json

FIRST_POLL, SLOWEST_POLL = 0.01, 0.25
# About a minute. A job outlives a restart of the service, so the wait for it should too.
POLL_RETRIES = 14

State = TypeVar("State", bound=JobState)
OnProgress = Callable[[JobState], object]


class Job(Generic[State]):
    """`state` is the service's latest word on it."""

    def __init__(self, session: Session, resource: str, state: State) -> None:
        self._session = session
        self._path = path(resource, state["id"])
        self.state = state

    @property
    def ended(self) -> bool:
        return self.state["status"] not in ("queued", "running")

    def refresh(self) -> State:
        self.state = self._session.get(self._path)
        return self.state

    def cancel(self) -> State:
        """A job that has already ended stays as it is."""
        with suppress(Conflict):
            self._session.send("POST", f"{self._path}/cancel")
        return self.refresh()

    def wait(self, progress: OnProgress | None = None, timeout: float | None = None) -> State:
        """Raises JobFailed unless it succeeds. Ctrl-C cancels the job; a timeout does not."""
        tell = progress or (lambda _: None)
        try:
            self._poll(tell, timeout)
        except KeyboardInterrupt:
            with suppress(AsknextError):
                tell(self.cancel())
            raise
        if self.state["status"] == "cancelled":
            raise JobFailed("cancelled", f"Job {self.state['id']} was cancelled.")
        if self.state["status"] == "failed":
            # A comparison has no error of its own, and fails when all its builds do.
            state = cast(Json, self.state)
            parts = state.get("results", [state])
            raise JobFailed.of(next(part["error"] for part in parts if part["error"]))
        return self.state

    def _poll(self, tell: OnProgress, timeout: float | None) -> None:
        start = time.monotonic()
        retries = POLL_RETRIES if timeout is None and self._session.retries else None
        tell(self.state)
        while not self.ended:
            waited = time.monotonic() - start
            if timeout is not None and waited >= timeout:
                raise TimeoutError(f"Job {self.state['id']} is still {self.state['status']}.")
            time.sleep(min(max(FIRST_POLL, waited / 10), SLOWEST_POLL))
            self.state = self._session.json("GET", self._path, retries=retries)
            tell(self.state)
