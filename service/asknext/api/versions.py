"""A model's versions."""

from typing import Any

import orjson
from flask import Response
from marshmallow import Schema, fields, pre_dump

from asknext.api.bodies import empty_reply, json_bytes, json_reply, read_json
from asknext.api.call import Call
from asknext.api.models import LABELS_BODY, LABELS_EDIT, ONE_VERSION, number_or_alias
from asknext.api.resource import Resource, content, reply
from asknext.api.searches import AllVersionsQuerySchema, VersionQuerySchema, read_search
from asknext.api.shapes import Moment, Verbatim, page_of
from asknext.errors import Refusal
from asknext.formats.differences import DifferenceSchema, difference
from asknext.formats.lineage import LineageSchema, lineage_of
from asknext.formats.methods import MethodSchema
from asknext.formats.problem import ProblemSchema
from asknext.formats.report import ReportSchema
from asknext.formats.schema import Slug, Text, about, load
from asknext.store import catalogue, models, versions
from asknext.store.paging import Record

resource = Resource("versions", "Numbered from 1. A version's problem and policy never change.")


class VersionSummarySchema(Schema):
    model = fields.String(required=True)
    version = fields.Integer(attribute="number", required=True)
    description = fields.String(required=True)
    tags = fields.Dict(fields.String(), fields.String(), required=True)
    method = Verbatim(MethodSchema, required=True)
    dataset = fields.String(attribute="dataset_id", required=True, allow_none=True)
    report = Verbatim(ReportSchema, metadata=about("Left out for a key with the role `classify`."))
    build = fields.String(required=True, allow_none=True, metadata=about("Null if imported."))
    key = fields.String(attribute="key_id", required=True, metadata=about("The builder's key id."))
    lineage = Verbatim(LineageSchema, required=True)
    format = fields.Integer(required=True, metadata=about("The number of its storage format."))
    created_at = Moment(required=True)

    @pre_dump
    def _add_lineage(self, version: Record, **_: Any) -> Record:
        build = None if version["origin"]["imported_from"] else version["build_id"]
        return version | {"lineage": lineage_of(version), "build": build}


class VersionSchema(VersionSummarySchema):
    problem = Verbatim(
        ProblemSchema, required=True, metadata=about("Only an admin gets its `rows`.")
    )


class DifferenceQuerySchema(Schema):
    against = Text(required=True, metadata=about("The earlier version: a number or an alias.", "1"))
    against_model = Slug(metadata=about("Its model, if that is another."))


DIFFERENCE_QUERY = DifferenceQuerySchema()
VersionPageSchema = page_of(VersionSummarySchema)
VERSION, VERSION_PAGE = VersionSchema(), VersionPageSchema()
QUERY, QUERY_OF_ALL = VersionQuerySchema(), AllVersionsQuerySchema()
ONE, PAGE = {200: content(VersionSchema)}, {200: content(VersionPageSchema)}


@resource.operation("GET", "/versions", PAGE, role="build", query=QUERY_OF_ALL)
def search_versions(call: Call) -> Response:
    """List or search the versions of all models"""
    query = read_search(call, QUERY_OF_ALL)
    query.setdefault("model", None)
    with call.database.read() as connection:
        return reply(VERSION_PAGE, catalogue.listing(connection, call.key, **query))


@resource.operation(
    "GET", "/models/<model>/versions", PAGE, role="build", errors=(404,), query=QUERY
)
def list_versions(call: Call, model: str) -> Response:
    """List or search a model's versions"""
    query = read_search(call, QUERY)
    with call.database.read() as connection:
        models.last_number(connection, model)
        return reply(VERSION_PAGE, catalogue.listing(connection, call.key, model, **query))


@resource.operation("GET", ONE_VERSION, ONE, role="classify", errors=(404, 410))
def get_version(call: Call, model: str, version: str) -> Response:
    """Get a version, by number or alias, with its problem and report"""
    return json_reply(look_up_version(call, model, version))


def look_up_version(call: Call, model: str, version: str) -> orjson.Fragment:
    def describe() -> bytes:
        number = number_of(call, model, version)
        with call.database.read() as connection:
            return json_bytes(VERSION.dump(versions.describe(connection, call.key, model, number)))

    call.permit(model)
    return orjson.Fragment(call.cache.settled((call.key.role, model, version), describe))


@resource.operation("PATCH", ONE_VERSION, ONE, role="build", errors=(404, 410), body=LABELS_BODY)
def edit_version(call: Call, model: str, version: str) -> Response:
    """Change a version's description or tags"""
    edit = load(LABELS_EDIT, read_json(call.request))
    number = number_of(call, model, version)
    with call.database.write() as connection:
        versions.relabel(connection, model, number, edit, call.key.id)
        return reply(VERSION, versions.describe(connection, call.key, model, number))


@resource.operation(
    "GET",
    ONE_VERSION + "/diff",
    {200: content(DifferenceSchema)},
    role="build",
    errors=(404, 410),
    query=DIFFERENCE_QUERY,
)
def diff_versions(call: Call, model: str, version: str) -> Response:
    """Tell how a version differs from another

    In problem, method, data and report, and in what their trees ask and decide.
    """
    query = call.query(DIFFERENCE_QUERY)
    other = query.get("against_model", model)
    call.permit(other)
    old = other, number_of(call, other, query["against"])
    new = model, number_of(call, model, version)
    with call.database.read() as connection:
        before, after = (versions.get_with_origin(connection, *named) for named in (old, new))
    return json_reply(difference(before, after, call.cache.model(*old), call.cache.model(*new)))


@resource.operation("DELETE", ONE_VERSION, {204: {}}, role="admin", errors=(404, 409, 410))
def delete_version(call: Call, model: str, version: str) -> Response:
    """Delete a version, by number

    Refused while an alias or an open case holds it. Afterwards it answers 410, and its number is
    never reused.
    """
    number = number_or_alias(version)
    if isinstance(number, str):
        raise Refusal("invalid_request", "Delete a version by its number, not by an alias.")
    with call.database.write() as connection:
        versions.remove(connection, model, number, call.key.id)
    call.database.empty_log()
    return empty_reply()


def number_of(call: Call, model: str, version: str) -> int:
    """Of a version that a path names by its number or an alias."""
    return call.cache.number(model, number_or_alias(version))
