"""The next step for one case."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response
from werkzeug import Request

from asknext.api import examples
from asknext.api.bodies import JSON, json_bytes, json_reply, read_json
from asknext.api.cache import Cache
from asknext.api.call import Call, authenticate
from asknext.api.resource import Resource, content
from asknext.formats.classify import (
    ClassifyReplySchema,
    ClassifyRequestSchema,
    classify,
    read_request,
)
from asknext.formats.schema import Json

USUAL_PATH = re.compile("/v1/models/([a-z0-9_-]+)/classify")

resource = Resource("classify", "Ask for one feature at a time, then decide.")


@resource.operation(
    "POST",
    "/models/<model>/classify",
    {200: content(ClassifyReplySchema, examples.CLASSIFY_REPLY)},
    errors=(404, 410),
    body=content(ClassifyRequestSchema, examples.CLASSIFY_REQUEST) | {"required": False},
)
def classify_case(call: Call, model: str) -> Response:
    """Get the next feature to measure, or the decision

    Keeps no state: send all that is known so far.
    """
    return json_reply(_step(call.cache, call.request, model))


def with_shortcut(app: Flask, cache: Cache) -> WSGIApplication:
    """Answers classify ahead of Flask, whose dispatch costs about as much as the step itself."""
    flask = app.wsgi_app

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = USUAL_PATH.fullmatch(environ["PATH_INFO"])
        if path is None or environ["REQUEST_METHOD"] != "POST":
            return flask(environ, start_response)
        try:
            request = Request(environ, populate_request=False)
            authenticate(cache, request)
            body = json_bytes(_step(cache, request, path[1]))
        except Exception as error:
            with app.request_context(environ):
                return app.make_response(app.handle_user_exception(error))(environ, start_response)
        start_response("200 OK", [("Content-Type", JSON), ("Content-Length", str(len(body)))])
        return [body]

    return application


def _step(cache: Cache, request: Request, model: str) -> Json:
    asked = read_request(read_json(request))
    number = cache.number(model, asked["version"])
    return {"model": model, "version": number, **classify(cache.model(model, number), asked)}
