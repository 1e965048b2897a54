"""One line for each event, as JSON or as text, that cannot leak what callers sent."""

import logging
import math
import os
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson
from sqlalchemy.exc import OperationalError

REPEAT_AFTER_SECONDS = 10

log = logging.getLogger("asknext")
request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def start_logging(level: str, form: str) -> None:
    as_text = form == "text" or (form == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(TextLines() if as_text else JsonLines())
    handler.addFilter(WithoutRepeats())
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    log.setLevel(level.upper())


def fields(**values: object) -> dict[str, object]:
    """For a logging call's `extra`. Give only ids, numbers and names that the program chose."""
    return {"fields": values}


def log_failure(doing: str, error: BaseException) -> None:
    """Logs where an exception came from but not its text, which may quote an answer or a row."""
    if isinstance(error, OperationalError):
        # The driver's words on a connection, a lock or a full disk quote no data.
        log.error("The database failed while %s: %s", doing, error.orig)
    elif isinstance(error, OSError) and error.errno:
        about = fields(stack=_stack(error))
        log.error("The system failed while %s: %s", doing, os.strerror(error.errno), extra=about)
    else:
        log.error("%s while %s", type(error).__name__, doing, extra=fields(stack=_stack(error)))


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return orjson.dumps(_event(record), default=str).decode()


class TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        event = _event(record)
        line = "{time} {level} [{process}] {message}".format_map(event)
        if "request_id" in event:
            line += f" (request {event['request_id']})"
        return "\n".join([line, *(event[name] for name in ("stack", "error") if name in event)])


class WithoutRepeats(logging.Filter):
    """While the database is away, each background loop fails alike several times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._since = -math.inf
        self._seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.ERROR or request_id.get():
            return True
        if abs(record.created - self._since) > REPEAT_AFTER_SECONDS:
            self._since, self._seen = record.created, set()
        message = record.getMessage()
        is_new = message not in self._seen
        self._seen.add(message)
        return is_new


def _event(record: logging.LogRecord) -> dict[str, Any]:
    event: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "process": record.process,
        "message": record.getMessage().encode(errors="backslashreplace").decode(),
    }
    if current := request_id.get():
        event["request_id"] = current
    # A library's exception loses its text too.
    if record.exc_info and (error := record.exc_info[1]):
        event |= {"error": type(error).__name__, "stack": _stack(error)}
    return event | getattr(record, "fields", {})


def _stack(error: BaseException) -> str:
    return "".join(traceback.format_tb(error.__traceback__)).rstrip()
