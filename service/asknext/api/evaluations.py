"""Evaluations of versions on datasets."""

from functools import partial

from flask import Response, url_for
from marshmallow import fields

from asknext.api import examples
from asknext.api.bodies import read_json
from asknext.api.call import Call
from asknext.api.dataset_access import columns_of, fetch_dataset, require_rows
from asknext.api.idempotency import IDEMPOTENCY_KEY, once
from asknext.api.jobs import JobStateSchema, fetch_job, stop_job
from asknext.api.models import ONE_VERSION, number_or_alias
from asknext.api.resource import WITH_LOCATION, Resource, content, reply
from asknext.api.shapes import JobQuerySchema, Verbatim, VersionNameSchema, page_of
from asknext.formats.evaluations import (
    EvaluationRequestSchema,
    EvaluationResultSchema,
    check_evaluation,
)
from asknext.formats.schema import Json
from asknext.jobs.evaluation import EVALUATION, submit_evaluation
from asknext.store import access, blobs, jobs, row_results, versions
from asknext.store.idempotency import Ticket
from asknext.store.paging import Record

resource = Resource("evaluations", "What a version costs on a dataset's rows, or against another.")


class EvaluationSummarySchema(JobStateSchema):
    model = fields.String(required=True)
    version = fields.Integer(attribute="options.version", required=True)
    against = Verbatim(
        VersionNameSchema, attribute="options.against", required=True, allow_none=True
    )
    dataset = fields.String(attribute="dataset_id", required=True)
    target = fields.String(attribute="options.target", required=True)
    weight = fields.String(attribute="options.weight", required=True, allow_none=True)


class EvaluationSchema(EvaluationSummarySchema):
    result = Verbatim(EvaluationResultSchema, required=True, allow_none=True)


EvaluationPageSchema = page_of(EvaluationSummarySchema)
ONE_EVALUATION, PAGE, QUERY = EvaluationSchema(), EvaluationPageSchema(), JobQuerySchema()
EVALUATION_CONTENT = content(EvaluationSchema, examples.EVALUATION)
CSV_CONTENT = {"content": {"text/csv": {"schema": {"type": "string"}, "example": examples.ROWS}}}


@resource.operation(
    "POST",
    ONE_VERSION + "/evaluations",
    {202: content(EvaluationSchema, examples.QUEUED_EVALUATION) | WITH_LOCATION},
    errors=(404, 410, 429),
    body=content(EvaluationRequestSchema, examples.EVALUATION_REQUEST),
    headers=[IDEMPOTENCY_KEY],
    role="build",
)
def create_evaluation(call: Call, model: str, version: str) -> Response:
    """Start an evaluation

    Bills every row of a dataset as classify would serve it. An alias is read now, and only once.
    """

    def version_of(name: str, wanted: int | str) -> Json:
        call.permit(name)
        with call.database.read() as connection:
            return versions.get(connection, name, versions.resolve(connection, name, wanted))

    def create(ticket: Ticket | None) -> Record:
        first = version_of(model, number_or_alias(version))
        request = check_evaluation(document, first, version_of, partial(columns_of, call))
        return submit_evaluation(call.queue, request, call.key.id, ticket)

    document = read_json(call.request)
    job = once(call, document, create, partial(fetch_job, call))
    return reply(ONE_EVALUATION, job, 202, url_for(".get_evaluation", evaluation=job["id"]))


@resource.operation(
    "GET", "/evaluations", {200: content(EvaluationPageSchema)}, query=QUERY, role="build"
)
def list_evaluations(call: Call) -> Response:
    """List evaluations, newest first"""
    query = call.query(QUERY)
    with call.database.read() as connection:
        found = jobs.listing(connection, call.key, kind=EVALUATION, **query)
    items = [job for job in found.items if not access.is_against_another(call.key, job["options"])]
    return reply(PAGE, found._replace(items=items))


@resource.operation(
    "GET", "/evaluations/<evaluation>", {200: EVALUATION_CONTENT}, errors=(404,), role="build"
)
def get_evaluation(call: Call, evaluation: str) -> Response:
    """Poll an evaluation, and get its result"""
    return reply(ONE_EVALUATION, fetch_job(call, evaluation, EVALUATION))


@resource.operation(
    "GET",
    "/evaluations/<evaluation>/rows",
    {200: CSV_CONTENT},
    errors=(404, 409, 410),
    role="build",
)
def get_evaluation_rows(call: Call, evaluation: str) -> Response:
    """Download the decision, the features asked and the bill of each row

    Only for the key that sent the dataset, or an admin's.
    """
    job = fetch_job(call, evaluation, EVALUATION)
    call.permit_dataset(job["dataset_id"])
    with call.database.read() as connection:
        blob_id = row_results.blob_of(connection, job)
    require_rows(call, fetch_dataset(call, job["dataset_id"]), "This download")
    file = blobs.Reader(call.database, blob_id)
    response = Response(file.pieces(), mimetype="text/csv")
    # With the length, a client can tell when a download was cut short.
    response.content_length = file.size
    response.headers.set("Content-Disposition", "attachment", filename=f"{evaluation}.csv")
    return response


@resource.operation(
    "POST",
    "/evaluations/<evaluation>/cancel",
    {200: EVALUATION_CONTENT},
    errors=(404, 409),
    role="build",
)
def cancel_evaluation(call: Call, evaluation: str) -> Response:
    """Cancel an evaluation"""
    return reply(ONE_EVALUATION, stop_job(call, evaluation, EVALUATION))
