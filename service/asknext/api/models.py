"""Models: what versions and aliases belong to."""

import re

from flask import Response
from marshmallow import Schema, fields

from asknext.api import examples
from asknext.api.bodies import read_json
from asknext.api.call import Call
from asknext.api.resource import Resource, content, reply
from asknext.api.searches import SearchQuerySchema, read_search
from asknext.api.shapes import Moment, page_of
from asknext.formats.labels import LabelsEditSchema
from asknext.formats.schema import about, load
from asknext.store import models

resource = Resource("models", "The registry. A model has numbered versions, and aliases for them.")


class ModelSchema(Schema):
    name = fields.String(required=True)
    description = fields.String(required=True)
    tags = fields.Dict(fields.String(), fields.String(), required=True)
    aliases = fields.Dict(fields.String(), fields.Integer(), required=True)
    last_version = fields.Integer(
        attribute="last_number",
        required=True,
        metadata=about("The highest number given out, even if since deleted. 0 before the first."),
    )
    created_at = Moment(required=True)


ModelPageSchema = page_of(ModelSchema)
MODEL, MODEL_PAGE, QUERY = ModelSchema(), ModelPageSchema(), SearchQuerySchema()
LABELS = {"description": "Sorts new arrivals.", "tags": {"team": "triage"}}
LABELS_EDIT, LABELS_BODY = LabelsEditSchema(), content(LabelsEditSchema, LABELS)
MODEL_CONTENT = content(ModelSchema, examples.MODEL | LABELS)
ONE_VERSION = "/models/<model>/versions/<version>"


@resource.operation("GET", "/models", {200: content(ModelPageSchema)}, role="classify", query=QUERY)
def list_models(call: Call) -> Response:
    """List or search models"""
    wanted = read_search(call, QUERY)["wanted"]
    with call.database.read() as connection:
        return reply(MODEL_PAGE, models.listing(connection, call.key, wanted))


@resource.operation("GET", "/models/<model>", {200: MODEL_CONTENT}, role="classify", errors=(404,))
def get_model(call: Call, model: str) -> Response:
    """Get a model and its aliases"""
    with call.database.read() as connection:
        return reply(MODEL, models.get(connection, model))


@resource.operation(
    "PATCH", "/models/<model>", {200: MODEL_CONTENT}, role="build", errors=(404,), body=LABELS_BODY
)
def edit_model(call: Call, model: str) -> Response:
    """Change a model's description or tags"""
    edit = load(LABELS_EDIT, read_json(call.request))
    with call.database.write() as connection:
        models.relabel(connection, model, edit, call.key.id)
        return reply(MODEL, models.get(connection, model))


def number_or_alias(text: str) -> int | str:
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else text
