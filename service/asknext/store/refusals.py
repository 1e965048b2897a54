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
