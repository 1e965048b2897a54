"""Gives every request an id, counts it and logs it. Classify pays for each step taken here."""

import logging
import re
from collections.abc import Iterable
from random import getrandbits
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from asknext.api.tally import UNMATCHED, Tally
from asknext.logs import fields, log, request_id

USABLE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:=+/-]{0,127}")
# So frequent that they are logged only at the debug level, unless they fail.
QUIET = {
    "classify.classify_case",
    "cases.update_case",
    "health.check_alive",
    "health.check_ready",
    "metrics.get_metrics",
}


def observed(inner: WSGIApplication, tally: Tally) -> WSGIApplication:
    quiet = set() if log.isEnabledFor(logging.DEBUG) else QUIET
    count = tally.add

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = perf_counter()
        its_id = environ.get("HTTP_X_REQUEST_ID")
        if its_id is None or not USABLE_ID.fullmatch(its_id):
            its_id = getrandbits(96).to_bytes(12).hex()
        earlier = request_id.set(its_id)

        def start(status_line: str, headers: "Any", error: "Any" = None) -> "Any":
            seconds, status = perf_counter() - started, status_line[:3]
            # Flask leaves its request here. A shortcut is answered without it.
            request = environ.get("werkzeug.request")
            endpoint = (request.endpoint or UNMATCHED) if request else environ["asknext.endpoint"]
            count(endpoint, status, seconds)
            if status != "200" or endpoint not in quiet:
                _log_request(environ, endpoint, int(status), seconds)
            headers.append(("X-Request-Id", its_id))
            return start_response(status_line, headers, error)

        try:
            return inner(environ, start)
        finally:
            request_id.reset(earlier)

    return application


def operation_of(endpoint: str) -> str:
    """The operationId, or a page's name."""
    blueprint, _, view = endpoint.rpartition(".")
    return endpoint if blueprint in ("console", "swagger_ui") else view


def _log_request(environ: WSGIEnvironment, endpoint: str, status: int, seconds: float) -> None:
    operation, milliseconds = operation_of(endpoint), round(seconds * 1000, 2)
    about = {"operation": operation, "status": status, "milliseconds": milliseconds}
    # A path that was refused may hold anything. One that was served holds ids and model names.
    if status < 400 and environ["PATH_INFO"].startswith("/v1/"):
        about |= {"method": environ["REQUEST_METHOD"], "path": environ["PATH_INFO"]}
    if key := environ.get("asknext.key"):
        about["key"] = key
    level = logging.DEBUG if status == 200 and endpoint in QUIET else logging.INFO
    log.log(level, "%s: %d in %s ms", operation, status, milliseconds, extra=fields(**about))
