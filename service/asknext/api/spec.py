"""The OpenAPI document, made from the routes and their schemas, and the pages that show it."""

from functools import cache
from typing import Any

import yaml
from apispec_oneofschema import MarshmallowPlugin
from flask import Flask, Response
from flask_smorest import Api
from flask_swagger_ui import get_swaggerui_blueprint

from asknext.api.bodies import json_reply
from asknext.api.problems import PROBLEM_JSON
from asknext.api.routes import blueprints
from asknext.api.shapes import ProblemDetailsSchema

YAML = "application/yaml"
DESCRIPTION = (
    "Builds the decision tree with the least expected total of test costs and losses, "
    "and asks its caller for one feature at a time."
)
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


@cache
def document() -> dict[str, Any]:
    """Made when first asked for, on an app of its own, since it would slow every start."""
    api = Api(
        Flask(__name__),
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
    for blueprint in blueprints():
        api.register_blueprint(blueprint)
    return dict(api.spec.to_dict())


@cache
def as_yaml() -> str:
    # Through JSON, so that objects used twice are written out and not as YAML anchors.
    return yaml.safe_dump(json_reply(document()).get_json(), sort_keys=False, width=100)


def add_documentation(app: Flask) -> None:
    app.add_url_rule("/openapi.json", "json", lambda: json_reply(document()))
    app.add_url_rule("/openapi.yaml", "yaml", lambda: Response(as_yaml(), mimetype=YAML))
    # With no validator, the page calls no other host.
    config = {"app_name": "asknext", "validatorUrl": None, "layout": "BaseLayout"}
    app.register_blueprint(get_swaggerui_blueprint("/docs", "/openapi.json", config))


if __name__ == "__main__":
    print(as_yaml(), end="")
