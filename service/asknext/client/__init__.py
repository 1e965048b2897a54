"""A Python client of the service. It needs only httpx; docs/client.md is its manual."""

from asknext.client.errors import (
    AsknextError,
    Conflict,
    Denied,
    Gone,
    Invalid,
    JobFailed,
    NotConfigured,
    NotFound,
    Unreachable,
)
from asknext.client.interview import UNAVAILABLE, Answer, Asked, Decision, Interview
from asknext.client.jobs import Job
from asknext.client.main import Client
from asknext.client.shapes import Ask, Step

__all__ = [
    "UNAVAILABLE",
    "Answer",
    "Ask",
    "Asked",
    "AsknextError",
    "Client",
    "Conflict",
    "Decision",
    "Denied",
    "Gone",
    "Interview",
    "Invalid",
    "Job",
    "JobFailed",
    "NotConfigured",
    "NotFound",
    "Step",
    "Unreachable",
]
