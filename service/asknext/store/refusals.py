"""Refusals that depend on what is stored, not on the request alone."""

from asknext.errors import Refusal


class NotFound(Refusal):
    """Nothing of that name was ever stored."""


class Gone(Refusal):
    """It was deleted."""


class Conflict(Refusal):
    """Its present state does not allow this."""


class QueueFull(Refusal):
    """The key has too many jobs waiting."""


def version_deleted(model: str, number: int) -> Gone:
    return Gone("version_deleted", f"Version {number} of {model!r} was deleted. Use another one.")
