"""Any background job. Builds also have a resource of their own."""

from flask import Response
from marshmallow import Schema, fields, validate

from asknext.api import examples
from asknext.api.call import Call
from asknext.api.resource import Resource, content, reply
from asknext.api.shapes import FailureSchema, Moment, Verbatim
from asknext.formats.schema import about
from asknext.jobs.runner import KINDS
from asknext.store import jobs
from asknext.store.paging import Record

resource = Resource("jobs", "Background work, such as reading a large upload.")


class ProgressSchema(Schema):
    stage = fields.String(required=True)
    fraction = fields.Float(required=True, metadata=about("From 0 to 1."))
    best_cost = fields.Float(required=True, allow_none=True)
    lower_bound = fields.Float(required=True, allow_none=True)


class JobStateSchema(Schema):
    id = fields.String(required=True)
    status = fields.String(required=True, validate=validate.OneOf(jobs.STATUSES))
    error = Verbatim(FailureSchema, required=True, allow_none=True)
    progress = Verbatim(ProgressSchema, required=True)
    attempts = fields.Integer(required=True, metadata=about("More than 1 after a crash."))
    created_at = Moment(required=True)
    started_at = Moment(required=True, allow_none=True)
    finished_at = Moment(required=True, allow_none=True)


class JobSchema(JobStateSchema):
    kind = fields.String(required=True, validate=validate.OneOf(list(KINDS)))
    dataset = fields.String(
        attribute="result.dataset",
        dump_default=None,
        allow_none=True,
        metadata=about("The dataset's id, once an upload has succeeded."),
    )


JOB = JobSchema()
JOB_CONTENT = content(JobSchema, examples.UPLOAD_JOB)


@resource.operation("GET", "/jobs/<job>", {200: JOB_CONTENT}, errors=(404,), role="build")
def get_job(call: Call, job: str) -> Response:
    """Poll a job"""
    return reply(JOB, fetch_job(call, job))


@resource.operation(
    "POST", "/jobs/<job>/cancel", {200: JOB_CONTENT}, errors=(404, 409), role="build"
)
def cancel_job(call: Call, job: str) -> Response:
    """Cancel a job"""
    cancelled = stop_job(call, job)
    call.database.empty_log()  # it may hold an uploaded file
    return reply(JOB, cancelled)


def stop_job(call: Call, job_id: str, kind: str | None = None) -> Record:
    with call.database.write() as connection:
        return jobs.cancel(connection, job_id, call.key.id, kind)


def fetch_job(call: Call, job_id: str, kind: str | None = None) -> Record:
    with call.database.read() as connection:
        return jobs.get(connection, job_id, kind)
