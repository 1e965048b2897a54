"""Metrics for Prometheus. They name no model, key or feature."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from flask import Response, current_app
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from asknext.api.call import Call
from asknext.api.observe import operation_of
from asknext.api.resource import Resource
from asknext.api.tally import BOUNDS, Tally
from asknext.formats.lineage import PROGRAM
from asknext.jobs.runner import KINDS
from asknext.store import job_counts, jobs
from asknext.store.job_counts import JobCounts

TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"
EXAMPLE = 'asknext_requests_total{operation="classify_case",status="200"} 1042.0\n'

resource = Resource("metrics", "For Prometheus.")


@resource.operation(
    "GET",
    "/metrics",
    {200: {"content": {"text/plain": {"schema": {"type": "string"}, "example": EXAMPLE}}}},
    role="classify",
    outwait=False,
)
def get_metrics(call: Call) -> Response:
    """Get the metrics in Prometheus's text format

    Requests are counted for all processes of this server, and jobs for the whole database.
    """
    with call.database.read() as connection:
        counts = job_counts.by_kind_and_status(connection)
    scrape = _Scrape(current_app.extensions["tally"], counts)
    return Response(generate_latest(scrape), content_type=TEXT_FORMAT)


class _Scrape(NamedTuple):
    tally: Tally
    jobs: list[JobCounts]

    def collect(self) -> Iterator[Metric]:
        program = GaugeMetricFamily("asknext_info", "The program.", labels=["version"])
        program.add_metric([PROGRAM], 1)
        yield program
        yield from _of_requests(self.tally)
        yield from _of_jobs(self.jobs)


def _of_requests(tally: Tally) -> list[Metric]:
    requests = CounterMetricFamily(
        "asknext_requests", "Requests answered by this server.", labels=["operation", "status"]
    )
    seconds = HistogramMetricFamily(
        "asknext_request_seconds", "Time until a reply began.", labels=["operation"]
    )
    bounds = [*map(str, BOUNDS), "+Inf"]
    for counts in tally.totals():
        operation = operation_of(counts.endpoint)
        for status, number in counts.by_status.items():
            requests.add_metric([operation, str(status)], number)
        buckets = list(zip(bounds, counts.at_most, strict=True))
        seconds.add_metric([operation], buckets, counts.seconds)
    return [requests, seconds]


def _of_jobs(counts: list[JobCounts]) -> list[Metric]:
    def family(name: str, meaning: str) -> GaugeMetricFamily:
        return GaugeMetricFamily(f"asknext_{name}", meaning, labels=["kind", "status"])

    number = family("jobs", "Jobs in the database.")
    retries = family("job_retries", "Attempts after a job's first.")
    seconds = family("job_run_seconds", "Time taken by the last attempts of the ended jobs.")
    # With zeros, since an alert cannot compare a series that is absent.
    found = {pair: JobCounts(*pair, 0, 0, 0.0, 0.0) for pair in product(KINDS, jobs.STATUSES)}
    for pair, row in (found | {(row.kind, row.status): row for row in counts}).items():
        number.add_metric(pair, row.jobs)
        retries.add_metric(pair, row.retries)
        seconds.add_metric(pair, row.run_seconds)
    wait = max((row.oldest_seconds for row in counts if row.status == jobs.QUEUED), default=0.0)
    oldest = GaugeMetricFamily(
        "asknext_oldest_queued_seconds", "Age of the oldest queued job.", wait
    )
    return [number, retries, seconds, oldest]
