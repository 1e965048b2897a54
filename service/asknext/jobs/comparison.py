"""A comparison is one build for each method, so each fails, retries and is scheduled alone."""

from typing import Any

import orjson

from asknext.formats.comparisons import Entrant
from asknext.jobs.build import new_build
from asknext.jobs.failure import Failure
from asknext.jobs.queue import Queue
from asknext.store import blobs, comparisons, datasets, jobs, models
from asknext.store.idempotency import Ticket
from asknext.store.paging import Record


def submit_comparison(
    queue: Queue,
    model: str,
    request: dict[str, Any],
    entrants: list[Entrant],
    key_id: str,
    ticket: Ticket | None,
) -> Record:
    """Takes what `check_comparison` returned. All the builds are accepted, or none."""
    with blobs.storing(queue.database, [orjson.dumps(request["problem"])]) as (connection, blob_id):
        models.create_if_new(connection, model)
        if request["dataset"] is not None:
            datasets.hold(connection, request["dataset"])
        comparison_id = comparisons.add(connection, model, key_id, ticket)
        ids = []
        for method, _ in entrants:
            job = new_build(model, request | {"method": method}, key_id)
            job = job._replace(comparison_id=comparison_id)
            ids.append(jobs.add(connection, job, blob_id, queue.settings.max_queued)["id"])
        for job_id, (_, misfit) in zip(ids, entrants, strict=True):
            if misfit:
                jobs.fail_unstarted(connection, job_id, Failure.of(misfit)._asdict())
        comparison = comparisons.get(connection, comparison_id)
    for job_id in ids:
        queue.send(job_id)
    return comparison
