"""Models, their versions and their aliases."""

import re

from flask import Response
from marshmallow import Schema, fields, validate

from asknext.api import examples
from asknext.api.bodies import json_reply, read_json
from asknext.api.call import Call
from asknext.api.resource import Resource, content, reply
from asknext.api.shapes import PAGE_QUERY, Moment, Verbatim, check_name, page_of
from asknext.errors import Refusal
from asknext.formats.methods import MethodSchema
from asknext.formats.problem import ProblemSchema
from asknext.formats.schema import Whole, about, load
from asknext.formats.versions import ReportSchema
from asknext.store import models, versions

resource = Resource("models", "The registry: numbered versions, and aliases that point at them.")


class ModelSchema(Schema):
    name = fields.String(required=True)
    aliases = fields.Dict(fields.String(), fields.Integer(), required=True)
    last_version = fields.Integer(
        attribute="last_number",
        required=True,
        metadata=about("The highest number given out, even if since deleted. 0 before the first."),
    )
    created_at = Moment(required=True)


class VersionSummarySchema(Schema):
    model = fields.String(required=True)
    version = fields.Integer(attribute="number", required=True)
    description = fields.String(required=True)
    tags = fields.Dict(fields.String(), fields.String(), required=True)
    method = Verbatim(MethodSchema, required=True)
    dataset = fields.String(attribute="dataset_id", required=True, allow_none=True)
    report = Verbatim(ReportSchema, required=True)
    build = fields.String(attribute="build_id", required=True)
    key = fields.String(attribute="key_id", required=True, metadata=about("The builder's key id."))
    format = fields.Integer(required=True, metadata=about("The number of its storage format."))
    created_at = Moment(required=True)


class VersionSchema(VersionSummarySchema):
    problem = Verbatim(ProblemSchema, required=True)


class AliasRequestSchema(Schema):
    version = Whole(required=True, validate=validate.Range(min=1))


class AliasSchema(Schema):
    model = fields.String(required=True)
    alias = fields.String(required=True)
    version = fields.Integer(required=True)


ModelPageSchema, VersionPageSchema = page_of(ModelSchema), page_of(VersionSummarySchema)
MODEL, MODEL_PAGE = ModelSchema(), ModelPageSchema()
VERSION, VERSION_PAGE = VersionSchema(), VersionPageSchema()
ALIAS_REQUEST = AliasRequestSchema()
ONE_VERSION = "/models/<model>/versions/<version>"


@resource.operation("GET", "/models", {200: content(ModelPageSchema)}, query=PAGE_QUERY)
def list_models(call: Call) -> Response:
    """List models, oldest first"""
    query = call.query(PAGE_QUERY)
    with call.database.read() as connection:
        return reply(MODEL_PAGE, models.listing(connection, **query))


@resource.operation(
    "GET", "/models/<model>", {200: content(ModelSchema, examples.MODEL)}, errors=(404,)
)
def get_model(call: Call, model: str) -> Response:
    """Get a model and its aliases"""
    with call.database.read() as connection:
        return reply(MODEL, models.get(connection, model))


@resource.operation(
    "GET",
    "/models/<model>/versions",
    {200: content(VersionPageSchema)},
    errors=(404,),
    query=PAGE_QUERY,
)
def list_versions(call: Call, model: str) -> Response:
    """List a model's versions, oldest first"""
    query = call.query(PAGE_QUERY)
    with call.database.read() as connection:
        return reply(VERSION_PAGE, versions.listing(connection, model, **query))


@resource.operation("GET", ONE_VERSION, {200: content(VersionSchema)}, errors=(404, 410))
def get_version(call: Call, model: str, version: str) -> Response:
    """Get a version, by number or alias, with its problem and report"""
    with call.database.read() as connection:
        number = versions.resolve(connection, model, number_or_alias(version))
        return reply(VERSION, versions.get(connection, model, number))


@resource.operation("DELETE", ONE_VERSION, {204: {}}, errors=(404, 409, 410, 422))
def delete_version(call: Call, model: str, version: str) -> Response:
    """Delete a version, by number

    Refused while an alias points at it. Afterwards it answers 410, and its number is never reused.
    """
    number = number_or_alias(version)
    if isinstance(number, str):
        raise Refusal("invalid_request", "Delete a version by its number, not by an alias.")
    with call.database.write() as connection:
        versions.remove(connection, model, number)
    return Response(status=204, content_type="application/json")


@resource.operation(
    "PUT",
    "/models/<model>/aliases/<alias>",
    {200: content(AliasSchema, {"model": "triage", "alias": "live", "version": 1})},
    errors=(404, 410),
    body=content(AliasRequestSchema, {"version": 1}),
)
def set_alias(call: Call, model: str, alias: str) -> Response:
    """Point an alias at a version

    By the time this answers, every process serves the new version.
    """
    check_name("alias", alias)
    number = load(ALIAS_REQUEST, read_json(call.request))["version"]
    with call.database.write() as connection:
        versions.set_alias(connection, model, alias, number, call.key.id)
    return json_reply({"model": model, "alias": alias, "version": number})


def number_or_alias(text: str) -> int | str:
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else text
