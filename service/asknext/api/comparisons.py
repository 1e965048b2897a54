"""One problem, built with several methods and shown side by side."""

from functools import partial
from typing import Any

from flask import Response, url_for
from marshmallow import Schema, fields, validate

from asknext.api import examples
from asknext.api.bodies import MAX_BUILD_BYTES, read_json
from asknext.api.builds import checked_build
from asknext.api.call import Call
from asknext.api.idempotency import IDEMPOTENCY_KEY, once
from asknext.api.resource import WITH_LOCATION, Resource, content, reply
from asknext.api.shapes import FailureSchema, Moment, PageQuerySchema, Verbatim, check_name, page_of
from asknext.formats.comparisons import ComparisonRequestSchema, check_comparison
from asknext.formats.methods import MethodSchema
from asknext.formats.schema import Slug, about
from asknext.jobs.comparison import submit_comparison
from asknext.store import comparisons, jobs
from asknext.store.idempotency import Ticket
from asknext.store.paging import Record

resource = Resource("comparisons", "Build one problem with several methods, side by side.")


def _figure(name: str, description: str) -> dict[str, Any]:
    """The arguments of a field that is null until its build has succeeded."""
    where = {"attribute": f"result.figures.{name}", "dump_default": None}
    return where | {"allow_none": True, "metadata": about(description)}


class ComparedBuildSchema(Schema):
    method = Verbatim(MethodSchema, attribute="options.method", required=True)
    build = fields.String(attribute="id", required=True, metadata=about("The id of its build."))
    status = fields.String(required=True, validate=validate.OneOf(jobs.STATUSES))
    error = Verbatim(FailureSchema, required=True, allow_none=True)
    version = fields.Integer(attribute="result.version", dump_default=None, allow_none=True)
    total = fields.Float(**_figure("total", "What a new case will cost on average."))
    measurement = fields.Float(**_figure("measurement", "The part that is paid for features."))
    loss = fields.Float(**_figure("loss", "The part that is lost by deciding."))
    basis = fields.String(**_figure("basis", "As in the report's `expected`."))
    interval = fields.List(fields.Float(), **_figure("interval", "95%, if `total` is an estimate."))
    proven_optimal = fields.Boolean(**_figure("proven_optimal", "As in the report's `objective`."))
    tests_per_case = fields.Float(**_figure("tests_per_case", "Features asked, on average."))
    nodes = fields.Integer(**_figure("nodes", "The size of the stored tree."))
    leaves = fields.Integer(**_figure("leaves", "How many of the nodes ask nothing."))
    seconds = fields.Float(**_figure("seconds", "The time that the build took."))


class ComparisonProgressSchema(Schema):
    done = fields.Integer(required=True, metadata=about("Builds that have ended."))
    total = fields.Integer(required=True)


class ComparisonSchema(Schema):
    id = fields.String(required=True)
    model = fields.String(required=True)
    dataset = fields.String(required=True, allow_none=True)
    status = fields.String(
        required=True,
        validate=validate.OneOf(jobs.STATUSES),
        metadata=about("`failed` only if every build failed."),
    )
    progress = fields.Nested(ComparisonProgressSchema, required=True)
    best = fields.Integer(
        required=True,
        allow_none=True,
        metadata=about("The version with the least `total` so far. A `training` total ranks last."),
    )
    results = fields.List(fields.Nested(ComparedBuildSchema), attribute="builds", required=True)
    created_at = Moment(required=True)
    finished_at = Moment(required=True, allow_none=True)


class ComparisonQuerySchema(PageQuerySchema):
    model = Slug(metadata=about("Only this model's."))


ComparisonPageSchema = page_of(ComparisonSchema)
COMPARISON, PAGE, QUERY = ComparisonSchema(), ComparisonPageSchema(), ComparisonQuerySchema()
CONTENT = content(ComparisonSchema)
EXAMPLE = {"problem": examples.BUILD_REQUEST["problem"], "time_limit": 10}


@resource.operation(
    "POST",
    "/models/<model>/comparisons",
    {202: CONTENT | WITH_LOCATION},
    role="build",
    errors=(429,),
    body=content(ComparisonRequestSchema, EXAMPLE),
    headers=[IDEMPOTENCY_KEY],
)
def create_comparison(call: Call, model: str) -> Response:
    """Start a comparison of methods

    Creates the model if it is new. Each method makes a version of its own, and none gets an alias.
    """
    check_name("model", model)
    body = read_json(call.request, MAX_BUILD_BYTES)

    def create(ticket: Ticket | None) -> Record:
        request, entrants = check_comparison(body, partial(checked_build, call))
        return submit_comparison(call.queue, model, request, entrants, call.key.id, ticket)

    comparison = once(call, body, create, partial(_permitted, call))
    location = url_for(".get_comparison", comparison=comparison["id"])
    return reply(COMPARISON, comparison, 202, location)


@resource.operation(
    "GET", "/comparisons", {200: content(ComparisonPageSchema)}, role="build", query=QUERY
)
def list_comparisons(call: Call) -> Response:
    """List comparisons, newest first"""
    query = call.query(QUERY)
    with call.database.read() as connection:
        return reply(PAGE, comparisons.listing(connection, call.key, **query))


@resource.operation("GET", "/comparisons/<comparison>", {200: CONTENT}, role="build", errors=(404,))
def get_comparison(call: Call, comparison: str) -> Response:
    """Poll a comparison"""
    return reply(COMPARISON, _permitted(call, comparison))


@resource.operation(
    "POST", "/comparisons/<comparison>/cancel", {200: CONTENT}, role="build", errors=(404, 409)
)
def cancel_comparison(call: Call, comparison: str) -> Response:
    """Cancel a comparison

    Safe to repeat. The versions of the builds that have already succeeded stay.
    """
    _permitted(call, comparison)
    with call.database.write() as connection:
        return reply(COMPARISON, comparisons.cancel(connection, comparison, call.key.id))


def _permitted(call: Call, comparison_id: str) -> Record:
    with call.database.read() as connection:
        comparison = comparisons.get(connection, comparison_id)
    call.permit(comparison["model"])
    return comparison
