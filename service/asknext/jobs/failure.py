"""An error as callers see it, whether in a reply or in a failed job."""

from typing import NamedTuple, Self

from asknext.errors import Refusal


class Failure(NamedTuple):
    code: str
    detail: str
    errors: tuple[dict[str, str], ...] = ()

    @classmethod
    def of(cls, refusal: Refusal) -> Self:
        errors = tuple({"pointer": f.pointer, "detail": f.detail} for f in refusal.faults)
        return cls(refusal.code, refusal.detail, errors)


DISK_FULL = Failure(
    "disk_full",
    "The service's disk is full, so this could not be stored. What was stored before is intact. "
    "Send it again once its operator has made room.",
)
