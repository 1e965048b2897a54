"""Probes for load balancers. They need no key."""

from typing import Any

from flask import Response, current_app
from flask_smorest import Blueprint
from marshmallow import Schema, fields

from asknext.api.bodies import json_reply
from asknext.api.resource import content
from asknext.store import changes

OK = {"status": "ok"}


class HealthSchema(Schema):
    status = fields.String(required=True)


def check_alive() -> Response:
    """Whether the process answers"""
    return json_reply(OK)


def check_ready() -> Response:
    """Whether requests can be served, which needs the database"""
    with current_app.extensions["asknext"].database.read() as connection:
        changes.count(connection)
    return json_reply(OK)


blueprint: Any = Blueprint("health", __name__, description="Probes. They need no key.")
for rule, view in {"/healthz": check_alive, "/readyz": check_ready}.items():
    responses = {200: {"description": "OK"} | content(HealthSchema, OK)}
    describe = blueprint.doc(operationId=view.__name__, security=[], responses=responses)
    blueprint.add_url_rule(rule, view_func=describe(view))
