"""The bundled example, which gives a new installation something to classify with."""

import json
from importlib.resources import files
from typing import Any

from asknext.formats.builds import check_build
from asknext.jobs.build import submit_build
from asknext.jobs.queue import Queue
from asknext.store import models

EXAMPLE_MODEL = "triage"


def example_request() -> dict[str, Any]:
    problem = json.loads(files("asknext").joinpath("triage.json").read_bytes())
    return {"problem": problem, "description": "The bundled example."}


def submit_example_if_new(queue: Queue, key_id: str) -> str | None:
    """Returns the build's id, or None if there is a model of that name already."""
    with queue.database.read() as connection:
        if models.exists(connection, EXAMPLE_MODEL):
            return None
    request = check_build(example_request(), lambda _: None)
    job_id: str = submit_build(queue, EXAMPLE_MODEL, request, key_id)["id"]
    return job_id
