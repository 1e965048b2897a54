"""Answers the most frequent requests ahead of Flask, whose dispatch costs as much as a step."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from werkzeug import Request

from asknext.api.aliases import look_up_alias
from asknext.api.bodies import JSON, json_bytes
from asknext.api.call import Call, authenticate, refuse_conditions, refuse_query
from asknext.api.cases import step_case
from asknext.api.classify import step_classify
from asknext.api.versions import look_up_version


class Shortcut(NamedTuple):
    """Of an operation that every role may call. `answer` checks the key's models."""

    path: re.Pattern[str]
    endpoint: str
    answer: Callable[..., object]  # takes a Call, then the path's groups


_MODEL, _NAME = "/v1/models/([a-z0-9_-]+)", "([a-z0-9_-]+)"
BY_METHOD = {
    "POST": [Shortcut(re.compile(f"{_MODEL}/classify"), "classify.classify_case", step_classify)],
    "PATCH": [Shortcut(re.compile("/v1/cases/([a-f0-9]+)"), "cases.update_case", step_case)],
    "GET": [
        Shortcut(re.compile(f"{_MODEL}/aliases/{_NAME}"), "aliases.get_alias", look_up_alias),
        Shortcut(re.compile(f"{_MODEL}/versions/{_NAME}"), "versions.get_version", look_up_version),
    ],
}


def with_shortcuts(app: Flask) -> WSGIApplication:
    flask = app.wsgi_app
    database, queue, cache = app.extensions["asknext"]

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        for shortcut in BY_METHOD.get(environ["REQUEST_METHOD"], ()):
            if path := shortcut.path.fullmatch(environ["PATH_INFO"]):
                break
        else:
            return flask(environ, start_response)
        _, endpoint, answer = shortcut
        environ["asknext.endpoint"] = endpoint
        try:
            request = Request(environ, populate_request=False)
            key = authenticate(cache, request)
            environ["asknext.key"] = key.id
            refuse_conditions(request)
            refuse_query(request)
            call = Call(database, queue, cache, request, key, endpoint)
            body = json_bytes(answer(call, *path.groups()))
        except Exception as error:
            with app.request_context(environ):
                return app.make_response(app.handle_user_exception(error))(environ, start_response)
        start_response("200 OK", [("Content-Type", JSON), ("Content-Length", str(len(body)))])
        return [body]

    return application
