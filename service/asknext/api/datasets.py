"""Uploaded tables."""

from collections.abc import Iterator
from itertools import chain

from flask import Response, url_for
from marshmallow import Schema, fields
from werkzeug import Request

from asknext.api import examples
from asknext.api.bodies import MIB, body_pieces, json_reply, pieces
from asknext.api.call import Call
from asknext.api.dataset_access import fetch_dataset, shown
from asknext.api.jobs import JOB, JOB_CONTENT
from asknext.api.resource import WITH_LOCATION, Resource, content, reply
from asknext.api.shapes import PAGE_QUERY, CursorQuerySchema, Moment, VersionNameSchema, page_of
from asknext.errors import Fault, Refusal
from asknext.formats.schema import Name, about
from asknext.formats.tables import (
    MAX_BYTES,
    ColumnSchema,
    ProfileSchema,
    UploadOptionsSchema,
    profile,
)
from asknext.jobs.upload import submit_upload, upload_now
from asknext.store import access, blobs, datasets

MAX_READ_AT_ONCE = 5 * MIB
MULTIPART = "multipart/form-data"

resource = Resource("datasets", "Labelled rows to build from, or to evaluate on.")


class DatasetSummarySchema(Schema):
    id = fields.String(required=True)
    rows = fields.Integer(required=True)
    sha256 = fields.String(required=True, metadata=about("Of the file as it was sent."))
    notes = fields.List(fields.String(), required=True, metadata=about("How the file was read."))
    created_at = Moment(required=True)


class DatasetSchema(DatasetSummarySchema):
    columns = fields.List(fields.Nested(ColumnSchema), attribute="summaries", required=True)


class ProfileQuerySchema(CursorQuerySchema):
    target = Name(metadata=about("A column of classes, by which to split the counts."))


class DeletedDatasetSchema(Schema):
    id = fields.String(required=True)
    versions = fields.List(
        fields.Nested(VersionNameSchema),
        required=True,
        metadata=about("Built from it. They go on working, and keep data derived from its rows."),
    )
    stopped_jobs = fields.List(
        fields.String(),
        required=True,
        metadata=about("The ids of unfinished jobs that needed it. They have failed."),
    )


DatasetPageSchema = page_of(DatasetSummarySchema)
DATASET, DATASET_PAGE, OPTIONS = DatasetSchema(), DatasetPageSchema(), UploadOptionsSchema()
PROFILE_QUERY = ProfileQuerySchema()
DATASET_CONTENT = content(DatasetSchema, examples.DATASET)
FILE = {"type": "string", "format": "binary"}
UPLOAD_BODY = {
    "content": {
        MULTIPART: {
            "schema": {"type": "object", "properties": {"file": FILE}, "required": ["file"]}
        },
        "application/octet-stream": {"schema": FILE, "example": examples.CSV},
    }
}


@resource.operation(
    "POST",
    "/datasets",
    {201: DATASET_CONTENT | WITH_LOCATION, 202: JOB_CONTENT | WITH_LOCATION},
    errors=(429,),
    body=UPLOAD_BODY,
    query=OPTIONS,
    role="build",
)
def upload_dataset(call: Call) -> Response:
    """Upload a table

    Send the file as the body or as the multipart field `file`; the format is told from the content.
    Up to 5 MiB the reply is the dataset. A larger file gets a job to poll, and so does one that
    unpacks to more than 6,000,000 cells or 80 MB.
    """
    rest, charset = _file(call.request)
    options = call.query(OPTIONS, charset=charset) if charset else call.query(OPTIONS)
    head = b""
    for piece in rest:
        head += piece
        if len(head) > MAX_READ_AT_ONCE:
            break
    else:
        if dataset := upload_now(call.database, head, options, call.key.id):
            return reply(DATASET, dataset, 201, url_for(".get_dataset", dataset=dataset["id"]))
    job = submit_upload(call.queue, chain([head], rest), options, call.key.id)
    return reply(JOB, job, 202, url_for("jobs.get_job", job=job["id"]))


@resource.operation(
    "GET", "/datasets", {200: content(DatasetPageSchema)}, query=PAGE_QUERY, role="build"
)
def list_datasets(call: Call) -> Response:
    """List datasets, newest first"""
    query = call.query(PAGE_QUERY)
    with call.database.read() as connection:
        found = datasets.listing(connection, call.key, **query)
    return reply(DATASET_PAGE, found._replace(items=[shown(call, item) for item in found.items]))


@resource.operation(
    "GET", "/datasets/<dataset>", {200: DATASET_CONTENT}, errors=(404,), role="build"
)
def get_dataset(call: Call, dataset: str) -> Response:
    """Describe a dataset's columns"""
    return reply(DATASET, shown(call, fetch_dataset(call, dataset)))


@resource.operation(
    "GET",
    "/datasets/<dataset>/profile",
    {200: content(ProfileSchema, examples.PROFILE)},
    errors=(404, 410),
    query=PROFILE_QUERY,
    role="build",
)
def profile_dataset(call: Call, dataset: str) -> Response:
    """Get each column's histogram or outcome counts, and its gaps, by class

    A large table's columns come in several pages.
    """
    query = call.query(PROFILE_QUERY)
    found = fetch_dataset(call, dataset)
    file, start = blobs.Reader(call.database, found["blob_id"]), int(query.get("cursor", 0))
    return json_reply(profile(file, found["summaries"], query.get("target"), start))


@resource.operation(
    "DELETE",
    "/datasets/<dataset>",
    {200: content(DeletedDatasetSchema, examples.DELETED_DATASET)},
    errors=(404,),
)
def delete_dataset(call: Call, dataset: str) -> Response:
    """Erase a dataset's rows, and its evaluations' results for each row

    Versions built from it go on working. Unfinished jobs that need it fail.
    """
    call.forbid_if(access.shares_dataset, dataset, "That dataset also serves other models")
    return json_reply(datasets.erase(call.database, dataset, call.key.id))


def _file(request: Request) -> tuple[Iterator[bytes], str | None]:
    """The file's content, and the charset that its Content-Type names."""
    if request.mimetype != MULTIPART:
        return body_pieces(request, MAX_BYTES), request.mimetype_params.get("charset")
    request.max_content_length = MAX_BYTES + MIB
    sent = [*request.form, *(name for name, _ in request.files.items(multi=True))]
    if sent != ["file"] or "file" not in request.files:
        detail = (
            "Send one file, in the field `file`, as `curl -F file=@data.csv` does. "
            "Options go in the query string."
        )
        raise Refusal("invalid_request", detail, [Fault(("file",), detail)])
    file = request.files["file"]
    return pieces(file.stream, MAX_BYTES), file.mimetype_params.get("charset")
