"""Builds, and the methods that they can use."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Response, url_for
from marshmallow import fields

from asknext.api import examples
from asknext.api.bodies import MAX_BUILD_BYTES, page_reply, read_json
from asknext.api.call import Call
from asknext.api.dataset_access import cells_of, columns_of, permit_problem
from asknext.api.idempotency import IDEMPOTENCY_KEY, once
from asknext.api.jobs import JobStateSchema, fetch_job, stop_job
from asknext.api.models import ONE_VERSION
from asknext.api.resource import WITH_LOCATION, Resource, content, reply
from asknext.api.shapes import PAGE_QUERY, JobQuerySchema, check_name, page_of
from asknext.api.versions import number_of
from asknext.formats.builds import BuildRequestSchema, check_build
from asknext.formats.cases.fitting import fit_to_cases
from asknext.formats.methods import MethodListSchema, describe_methods
from asknext.formats.rebuilds import RebuildRequestSchema, check_rebuild, inferred_parts
from asknext.formats.schema import Json, about
from asknext.jobs.build import BUILD, submit_build
from asknext.jobs.case_dataset import target_of
from asknext.store import datasets, jobs, versions
from asknext.store.idempotency import Ticket
from asknext.store.paging import Record, page_from

resource = Resource("builds", "Turn a problem into a new version of a model, in the background.")


class BuildSchema(JobStateSchema):
    model = fields.String(required=True)
    version = fields.Integer(
        attribute="result.version",
        dump_default=None,
        allow_none=True,
        metadata=about("The new version's number, once the build has succeeded."),
    )


BuildPageSchema = page_of(BuildSchema)
ONE_BUILD, BUILD_PAGE, BUILD_QUERY = BuildSchema(), BuildPageSchema(), JobQuerySchema()
BUILD_CONTENT = content(BuildSchema, examples.BUILD)
ACCEPTED = {202: content(BuildSchema, examples.QUEUED_BUILD) | WITH_LOCATION}


@resource.operation(
    "POST",
    "/models/<model>/builds",
    ACCEPTED,
    role="build",
    errors=(429,),
    body=content(BuildRequestSchema, examples.BUILD_REQUEST),
    headers=[IDEMPOTENCY_KEY],
)
def create_build(call: Call, model: str) -> Response:
    """Start a build

    Creates the model if it is new. The request is checked in full first, and every fault is listed.
    """
    check_name("model", model)
    return _submit(call, model, partial(checked_build, call))


@resource.operation(
    "POST",
    ONE_VERSION + "/rebuild",
    ACCEPTED,
    role="build",
    errors=(404, 410, 429),
    body=content(RebuildRequestSchema, {"loss": {"default": 200}}) | {"required": False},
    headers=[IDEMPOTENCY_KEY],
)
def rebuild_version(call: Call, model: str, version: str) -> Response:
    """Start a build from a version, with changed prices, method or data

    What is left out is as in that version, except its description and tags.
    """

    def fitted(problem: Json, dataset_id: str) -> Json | None:
        with call.database.read() as connection:
            target = target_of(connection, dataset_id)
        columns = columns_of(call, dataset_id) if target else None
        return fit_to_cases(problem, columns, target) if target and columns else None

    def check(body: Any) -> Json:
        number = number_of(call, model, version)
        with call.database.read() as connection:
            source = versions.get_with_origin(connection, model, number)
            if source["dataset_id"] and not datasets.find(connection, source["dataset_id"]):
                source["dataset_id"] = None
        return check_rebuild(body, source, partial(checked_build, call), fitted)

    return _submit(call, model, check)


def checked_build(call: Call, body: Any) -> Json:
    request = check_build(body, partial(columns_of, call), partial(cells_of, call))
    if request["dataset"] is not None:
        permit_problem(call, request["dataset"], request["problem"])
    return request | {"inferred": inferred_parts(body)}


def _submit(call: Call, model: str, check: Callable[[Any], Json]) -> Response:
    body = read_json(call.request, MAX_BUILD_BYTES)

    def create(ticket: Ticket | None) -> Record:
        request = check(body)
        if request["alias"] is not None:
            call.require("admin", "Moving an alias")
        return submit_build(call.queue, model, request, call.key.id, ticket)

    job = once(call, body, create, partial(fetch_job, call))
    return reply(ONE_BUILD, job, 202, url_for(".get_build", build=job["id"]))


@resource.operation(
    "GET", "/builds", {200: content(BuildPageSchema)}, role="build", query=BUILD_QUERY
)
def list_builds(call: Call) -> Response:
    """List builds, newest first"""
    query = call.query(BUILD_QUERY)
    with call.database.read() as connection:
        return reply(BUILD_PAGE, jobs.listing(connection, call.key, kind=BUILD, **query))


@resource.operation("GET", "/builds/<build>", {200: BUILD_CONTENT}, role="build", errors=(404,))
def get_build(call: Call, build: str) -> Response:
    """Poll a build"""
    return reply(ONE_BUILD, fetch_job(call, build, BUILD))


@resource.operation(
    "POST", "/builds/<build>/cancel", {200: BUILD_CONTENT}, role="build", errors=(404, 409)
)
def cancel_build(call: Call, build: str) -> Response:
    """Cancel a build

    Safe to repeat. A cancelled build never makes a version.
    """
    return reply(ONE_BUILD, stop_job(call, build, BUILD))


@resource.operation(
    "GET", "/methods", {200: content(MethodListSchema)}, role="build", query=PAGE_QUERY
)
def list_methods(call: Call) -> Response:
    """List the methods and their options"""
    return page_reply(page_from(describe_methods(), **call.query(PAGE_QUERY)))
