"""A comparison is one build for each method, so each fails, retries and is scheduled alone."""

from typing import Any

import orjson

from asknext.jobs.build import new_build
from asknext.jobs.queue import Queue
from asknext.store import blobs, comparisons, datasets, jobs, models
from asknext.store.idempotency import Ticket
from asknext.store.paging import Record


def submit_comparison(
    queue: Queue,
    model: str,
    request: dict[str, Any],
    methods: list[dict[str, Any]],
    key_id: str,
    ticket: Ticket | None,
) -> Record:
    """Takes what `check_comparison` returned. All the builds are accepted, or none."""
    with blobs.storing(queue.database, [orjson.dumps(request["problem"])]) as (connection, blob_id):
        models.create_if_new(connection, model)
        if request["dataset"] is not None:
            datasets.hold(connection, request["dataset"])
        comparison_id = comparisons.add(connection, model, key_id, ticket)
        for method in methods:
            job = new_build(model, request | {"method": method}, key_id)
            job = job._replace(comparison_id=comparison_id)
            jobs.add(connection, job, blob_id, queue.settings.max_queued)
        comparison = comparisons.get(connection, comparison_id)
    for build in comparison["builds"]:
        queue.send(build["id"])
    return comparison
