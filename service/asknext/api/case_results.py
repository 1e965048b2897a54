"""What cases with an actual class tell: how a version really does, and rows to learn from."""

from functools import partial

from flask import Response, url_for
from marshmallow import Schema, fields, validate

from asknext.api.bodies import json_reply, read_json
from asknext.api.call import Call
from asknext.api.idempotency import IDEMPOTENCY_KEY, once
from asknext.api.jobs import JobSchema, fetch_job
from asknext.api.models import ONE_VERSION
from asknext.api.resource import WITH_LOCATION, Resource, content, reply
from asknext.api.shapes import Verbatim
from asknext.api.versions import number_of
from asknext.formats.cases.performance import VersionPerformanceSchema, make_performance
from asknext.formats.cases.table import no_cases
from asknext.formats.classify import ClassifyRequestSchema
from asknext.formats.problem import ProblemSchema
from asknext.formats.schema import Slug, Whole, about, load
from asknext.formats.tables.limits import MAX_ROWS
from asknext.jobs.case_dataset import CASE_DATASET
from asknext.store import case_results, jobs, versions
from asknext.store.idempotency import Ticket
from asknext.store.paging import Record

resource = Resource("case-results", "Judge a version by its cases, and learn from them.")

_VERSION = ClassifyRequestSchema().fields["version"]


class CaseDatasetRequestSchema(Schema):
    model = Slug(required=True, metadata=about("The model's name.", "triage"))
    version = fields.Raw(
        validate=_VERSION.validators,
        metadata={**_VERSION.metadata, "description": "Only this version's. By default, all."},
    )
    newest = Whole(
        validate=validate.Range(1, MAX_ROWS), metadata=about("Only so many, the last opened.")
    )


class CaseDatasetSchema(JobSchema):
    model = fields.String(required=True)
    problem = Verbatim(
        ProblemSchema,
        attribute="result.problem",
        dump_default=None,
        allow_none=True,
        metadata=about("Once it has succeeded: the version's problem, fitted to the dataset."),
    )


REQUEST, CASE_DATASET_JOB = CaseDatasetRequestSchema(), CaseDatasetSchema()


@resource.operation(
    "GET",
    ONE_VERSION + "/performance",
    {200: content(VersionPerformanceSchema)},
    role="build",
    errors=(404, 410),
)
def get_performance(call: Call, model: str, version: str) -> Response:
    """Get a version's real cost and recall, beside what its report promised

    Counts the decided cases whose actual class was recorded.
    """
    number = number_of(call, model, version)
    problem = call.cache.model(model, number).policy.problem
    with call.database.read() as connection:
        report = versions.get(connection, model, number)["report"]
        tallies = case_results.tallies(connection, model, number)
        by_status = case_results.count_by_status(connection, model, number)
    performance = make_performance(problem, report, by_status, tallies)
    return json_reply({"model": model, "version": number, **performance})


@resource.operation(
    "POST",
    "/case-datasets",
    {202: content(CaseDatasetSchema) | WITH_LOCATION},
    role="build",
    errors=(404, 410, 429),
    body=content(CaseDatasetRequestSchema, {"model": "triage"}),
    headers=[IDEMPOTENCY_KEY],
)
def make_case_dataset(call: Call) -> Response:
    """Make a dataset of the decided cases whose actual class was recorded

    A feature that was not asked is a gap. The job ends with the dataset's id, and a problem with
    which to build from it: that of `version`, or else of `live`.
    """
    request = load(REQUEST, read_json(call.request))
    model = request["model"]
    call.permit(model)

    def create(ticket: Ticket | None) -> Record:
        number = call.cache.number(model, request.get("version", versions.LIVE))
        wanted = {"model": model} | ({"version": number} if "version" in request else {})
        with call.database.read() as connection:
            if not case_results.any_judged(connection, **wanted):
                raise no_cases()
        options = {"problem_of": number, "cases": wanted | {"newest": request.get("newest")}}
        new = jobs.NewJob(CASE_DATASET, call.key.id, options, model, ticket=ticket)
        return call.queue.submit(new, [])

    job = once(call, request, create, partial(fetch_job, call))
    return reply(CASE_DATASET_JOB, job, 202, url_for(".get_case_dataset", job=job["id"]))


@resource.operation(
    "GET", "/case-datasets/<job>", {200: content(CaseDatasetSchema)}, role="build", errors=(404,)
)
def get_case_dataset(call: Call, job: str) -> Response:
    """Poll the making of a dataset from cases"""
    return reply(CASE_DATASET_JOB, fetch_job(call, job, CASE_DATASET))
