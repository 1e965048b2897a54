"""What the client raises."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self


class Fault(NamedTuple):
    """What is wrong with the field at an RFC 6901 pointer into the request."""

    pointer: str
    detail: str


class AsknextError(Exception):
    """Test `code`, and show `detail`. `status` is the reply's, or None if there was no reply."""

    def __init__(
        self, code: str, detail: str, errors: Iterable[Fault] = (), status: int | None = None
    ) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.errors = list(errors)
        self.status = status

    def __str__(self) -> str:
        return self.detail

    @classmethod
    def of(cls, problem: Mapping[str, Any], status: int | None = None) -> Self:
        faults = (Fault(fault["pointer"], fault["detail"]) for fault in problem["errors"])
        return cls(problem["code"], problem["detail"], faults, status)


class NotConfigured(AsknextError):
    """There is no usable address or key. Nothing was sent."""


class Denied(AsknextError):
    """The key is unknown or revoked, or may not do this."""


class Invalid(AsknextError):
    """The request is wrong or too large. `errors` points at each fault."""


class NotFound(AsknextError):
    """There is no such thing."""


class Gone(NotFound):
    """It was deleted."""


class Conflict(AsknextError):
    """The present state does not allow this."""


class Unreachable(AsknextError):
    """The service did not answer, or was busy, on every try. A write may have been made."""


class JobFailed(AsknextError):
    """A job was accepted, and then failed or was cancelled."""


ERROR_OF_STATUS: dict[int, type[AsknextError]] = {
    **dict.fromkeys((400, 413, 422), Invalid),
    **dict.fromkeys((401, 403), Denied),
    404: NotFound,
    409: Conflict,
    410: Gone,
    **dict.fromkeys((429, 502, 503, 504), Unreachable),
}
