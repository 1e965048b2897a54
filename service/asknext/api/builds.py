"""Builds, and the methods that they can use."""

from functools import partial

from flask import Response, url_for
from marshmallow import fields

from asknext.api import examples
from asknext.api.bodies import MAX_BUILD_BYTES, json_reply, read_json
from asknext.api.call import Call
from asknext.api.datasets import columns_of
from asknext.api.jobs import JobStateSchema
from asknext.api.resource import WITH_LOCATION, Resource, content, reply
from asknext.api.shapes import JobQuerySchema, check_name, page_of
from asknext.formats.builds import BuildRequestSchema, check_build
from asknext.formats.methods import MethodListSchema, describe_methods
from asknext.formats.schema import about
from asknext.jobs.build import BUILD, submit_build
from asknext.store import jobs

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


@resource.operation(
    "POST",
    "/models/<model>/builds",
    {202: content(BuildSchema, examples.QUEUED_BUILD) | WITH_LOCATION},
    errors=(429,),
    body=content(BuildRequestSchema, examples.BUILD_REQUEST),
)
def create_build(call: Call, model: str) -> Response:
    """Start a build

    Creates the model if it is new. The request is checked in full first, and every fault is listed.
    """
    check_name("model", model)
    request = check_build(read_json(call.request, MAX_BUILD_BYTES), partial(columns_of, call))
    job = submit_build(call.queue, model, request, call.key.id)
    return reply(ONE_BUILD, job, 202, url_for(".get_build", build=job["id"]))


@resource.operation("GET", "/builds", {200: content(BuildPageSchema)}, query=BUILD_QUERY)
def list_builds(call: Call) -> Response:
    """List builds, newest first"""
    query = call.query(BUILD_QUERY)
    with call.database.read() as connection:
        return reply(BUILD_PAGE, jobs.listing(connection, kind=BUILD, **query))


@resource.operation("GET", "/builds/<build>", {200: BUILD_CONTENT}, errors=(404,))
def get_build(call: Call, build: str) -> Response:
    """Poll a build"""
    with call.database.read() as connection:
        return reply(ONE_BUILD, jobs.get(connection, build, BUILD))


@resource.operation("POST", "/builds/<build>/cancel", {200: BUILD_CONTENT}, errors=(404, 409))
def cancel_build(call: Call, build: str) -> Response:
    """Cancel a build

    Safe to repeat. A cancelled build never makes a version.
    """
    with call.database.write() as connection:
        return reply(ONE_BUILD, jobs.cancel(connection, build, BUILD))


@resource.operation("GET", "/methods", {200: content(MethodListSchema)})
def list_methods(call: Call) -> Response:
    """List the methods and their options"""
    return json_reply({"items": describe_methods(), "next": None})
