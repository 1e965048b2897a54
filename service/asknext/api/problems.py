"""Every error as RFC 9457 problem+json."""

from http import HTTPStatus

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from asknext.api.bodies import json_reply
from asknext.errors import Refusal, TooLarge
from asknext.formats.json_text import Unreadable
from asknext.jobs.failure import DISK_FULL, Failure
from asknext.logs import log_failure
from asknext.store.outages import is_database_away, is_disk_full
from asknext.store.refusals import Conflict, Gone, NotFound, QueueFull

PROBLEM_JSON = "application/problem+json"
STATUS_OF = {
    Unreadable: 400,
    NotFound: 404,
    Conflict: 409,
    Gone: 410,
    TooLarge: 413,
    QueueFull: 429,
    Refusal: 422,
}
HEADERS_OF = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "5"},
    503: {"Retry-After": "1"},
}


def handle_errors(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Exception, _fault)


def refusal_by_server(status: int, detail: str) -> Response:
    """For a request that never reaches the app: it is not valid HTTP, or its head is too long."""
    code = {414: "too_large", 431: "too_large", 500: "internal_error"}.get(status, "bad_request")
    return _problem(status, Failure(code, detail or HTTPStatus(status).description))


def _problem(status: int, failure: Failure) -> Response:
    head = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    response = json_reply(head | failure._asdict(), PROBLEM_JSON)
    response.status_code = status
    response.headers.update(HEADERS_OF.get(status, {}))
    return response


def _refused(refusal: Refusal) -> Response:
    status = next(status for kind, status in STATUS_OF.items() if isinstance(refusal, kind))
    return _problem(status, Failure.of(refusal))


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    code = "too_large" if status == 413 else error.name.lower().replace(" ", "_")
    detail = error.description or error.name
    if error is request.routing_exception:
        detail = f"There is no {request.method} at this path. /docs lists every operation."
    response = _problem(status, Failure(code, detail))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(sorted(error.valid_methods or ()))
    return response


def _fault(error: Exception) -> Response:
    log_failure(f"answering {request.endpoint}", error)
    if is_disk_full(error):
        return _problem(507, DISK_FULL)
    if isinstance(error, MemoryError):
        detail = "The service ran out of memory for this request. Send less, or try again later."
        return _problem(503, Failure("out_of_memory", detail))
    if is_database_away(error):
        detail = "The database is away or busy. Try again; the service's log has the cause."
        return _problem(503, Failure("database_unavailable", detail))
    detail = "The request hit a fault in asknext. The service's log says where."
    return _problem(500, Failure("internal_error", detail))
