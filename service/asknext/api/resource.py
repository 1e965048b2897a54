"""One declaration gives an operation its route, its key check and its place in the spec."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from http import HTTPStatus
from typing import Any

from flask import Response, current_app, request
from flask_smorest import Blueprint
from marshmallow import Schema

from asknext.api.bodies import json_reply
from asknext.api.call import Call, authenticate, refuse_conditions, refuse_query, require
from asknext.formats.schema import Json
from asknext.store.keys import ADMIN, Role

View = Callable[..., Response]

WITH_LOCATION = {
    "headers": {"Location": {"description": "Where to GET it.", "schema": {"type": "string"}}}
}


def content(schema: type[Schema], example: object = None) -> Json:
    """A JSON body, for the spec."""
    shown = {} if example is None else {"example": example}
    return {"content": {"application/json": {"schema": schema, **shown}}}


def reply(schema: Schema, record: object, status: int = 200, location: str = "") -> Response:
    response = json_reply(schema.dump(record))
    response.status_code = status
    if location:
        response.location = location
    return response


class Resource:
    def __init__(
        self,
        name: str,
        description: str,
        prefix: str = "/v1",
        error: Json | None = None,
        ignores_query: bool = False,
    ) -> None:
        """`error` describes its errors, if they are not problem+json."""
        self._error, self._ignores_query = error, ignores_query
        self.blueprint = Blueprint(name, __name__, url_prefix=prefix, description=description)

    def operation(
        self,
        method: str,
        rule: str,
        replies: Mapping[int, Json],
        *,
        role: Role = ADMIN,
        errors: tuple[int, ...] = (),
        body: Json | None = None,
        query: Schema | None = None,
        headers: Sequence[Json] = (),
        outwait: bool = True,
    ) -> Callable[[View], View]:
        """The view takes a Call, then the path's parameters. Its name is the operationId.

        `role` is the lowest that may call it. Without `outwait` it saves a query, which is right
        only if its reply cannot tell of a moved alias, a deleted version or a revoked key.
        """

        def register(view: View) -> View:
            @wraps(view)
            def guarded(**path: Any) -> Response:
                database, queue, cache = current_app.extensions["asknext"]
                key = authenticate(cache, request)
                request.environ["asknext.key"] = key.id  # for the request log
                require(key, role)
                call = Call(database, queue, cache, request, key, view.__name__)
                call.permit_path(path)
                refuse_conditions(request)
                if query is None and not self._ignores_query:
                    refuse_query(request)
                try:
                    return view(call, **path)
                finally:
                    if outwait:
                        cache.outwait_older_leases()

            described = _describe(view.__name__, replies, errors, body, query, headers, self._error)
            described["x-role"] = role
            documented = self.blueprint.doc(**described)(guarded)
            self.blueprint.add_url_rule(rule, view_func=documented, methods=[method])
            return view

        return register


def _describe(
    name: str,
    replies: Mapping[int, Json],
    errors: tuple[int, ...],
    body: Json | None,
    query: Schema | None,
    headers: Sequence[Json],
    error: Json | None,
) -> Json:
    statuses = {401, 403, 422, *errors}
    described: Json = {"operationId": name}
    if body is not None:
        described["requestBody"] = {"required": True} | body
        statuses |= {400, 413}
    in_query = [] if query is None else [{"in": "query", "schema": type(query)}]
    if parameters := [*in_query, *headers]:
        described["parameters"] = parameters
    if query is not None:
        statuses.add(414)
    responses: dict[int | str, object] = {
        status: {"description": HTTPStatus(status).phrase} | shape
        for status, shape in replies.items()
    }
    responses |= {status: error or f"Error{status}" for status in sorted(statuses)}
    responses["default"] = error or "OtherError"
    return described | {"responses": responses}
