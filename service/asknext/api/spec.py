"""The OpenAPI document, made from the routes and their schemas, and the pages that show it."""

import importlib
import pkgutil
from functools import cache
from typing import Any

import yaml
from apispec_oneofschema import MarshmallowPlugin
from flask import Flask, Response
from flask_smorest import Api, Blueprint
from flask_swagger_ui import get_swaggerui_blueprint
from werkzeug.routing import BaseConverter

import asknext.api
from asknext.api.bodies import json_reply
from asknext.api.problems import PROBLEM_JSON
from asknext.api.shapes import ProblemDetailsSchema

DESCRIPTION = (
    "Builds the decision tree with the least expected total of test costs and losses, "
    "and asks its caller for one feature at a time."
)
SHOWN_FIRST = ("classify", "cases", "builds", "datasets", "models", "versions", "aliases")
ERRORS = {
    "Error400": "The body is not readable JSON, or ended early.",
    "Error401": "The key is missing, unknown, expired or revoked.",
    "Error403": "The key's role is too low, or it is held to other models.",
    "Error404": "There is no such thing.",
    "Error409": "Its present state does not allow this.",
    "Error410": "The version, or the dataset behind this, was deleted.",
    "Error413": "The request is past a size limit.",
    "Error414": "The path and query are longer than about 8,000 bytes.",
    "Error422": "The content is wrong. `errors` points at each fault.",
    "Error429": "The key has too many jobs queued.",
    "OtherError": "Any other error, such as 503 while the database is away.",
}
ERROR_EXAMPLE = {
    "type": "about:blank",
    "title": "Unprocessable Entity",
    "status": 422,
    "code": "invalid_request",
    "detail": "/version: Must be a whole number.",
    "errors": [{"pointer": "/version", "detail": "Must be a whole number."}],
}


class _Segment(BaseConverter):
    """No stored name holds a NUL, and PostgreSQL raises when asked to look for one."""

    regex = r"[^/\x00]+"
    part_isolating = True


def _blueprints() -> list[Blueprint]:
    """Of each module in this package: its `resource`, or its `blueprint`, which needs no key."""
    others = (module.name for module in pkgutil.iter_modules(asknext.api.__path__))
    names = dict.fromkeys([*SHOWN_FIRST, *others])
    modules = (importlib.import_module(f"asknext.api.{name}") for name in names)
    holders = (getattr(module, "resource", module) for module in modules)
    return [holder.blueprint for holder in holders if hasattr(holder, "blueprint")]


def add_routes(app: Flask) -> dict[str, Any]:
    """Adds every operation to the app, and returns the document that describes them."""
    app.url_map.converters["default"] = _Segment
    api = Api(
        app,
        spec_kwargs={
            "title": "asknext",
            "version": "1",
            "openapi_version": "3.1.0",
            "info": {"description": DESCRIPTION},
            "security": [{"key": []}],
            "marshmallow_plugin": MarshmallowPlugin(),
        },
    )
    api.DEFAULT_ERROR_RESPONSE_NAME = "OtherError"
    api.spec.components.security_scheme("key", {"type": "http", "scheme": "bearer"})
    for name, description in ERRORS.items():
        shape = {"schema": ProblemDetailsSchema} | (
            {"example": ERROR_EXAMPLE} if "422" in name else {}
        )
        response = {"description": description, "content": {PROBLEM_JSON: shape}}
        api.spec.components.response(name, response)
    for blueprint in _blueprints():
        api.register_blueprint(blueprint)
    document: dict[str, Any] = api.spec.to_dict()
    return document


def as_yaml(document: dict[str, Any]) -> str:
    # Through JSON, so that objects used twice are written out and not as YAML anchors.
    return yaml.safe_dump(json_reply(document).get_json(), sort_keys=False, width=100)


def add_documentation(app: Flask, document: dict[str, Any]) -> None:
    text = cache(lambda: as_yaml(document))
    app.add_url_rule("/openapi.json", "json", lambda: json_reply(document))
    app.add_url_rule("/openapi.yaml", "yaml", lambda: Response(text(), mimetype="application/yaml"))
    # With no validator, the page calls no other host.
    config = {"app_name": "asknext", "validatorUrl": None, "layout": "BaseLayout"}
    app.register_blueprint(get_swaggerui_blueprint("/docs", "/openapi.json", config))


if __name__ == "__main__":
    print(as_yaml(add_routes(Flask(__name__))), end="")
