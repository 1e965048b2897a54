"""Request bodies, read within stated limits, and JSON replies."""

from collections.abc import Callable, Iterator
from typing import IO, Any

import orjson
from flask import Response
from werkzeug import Request
from werkzeug.exceptions import ClientDisconnected

from asknext.errors import TooLarge
from asknext.formats.json_text import parse_json
from asknext.store.paging import Page, Record

JSON = "application/json"
MIB = 2**20
MAX_JSON_BYTES = MIB
MAX_BUILD_BYTES = 64 * MIB
BROKEN_OFF = "The body ended early. Send it again."


def too_large(limit: int) -> TooLarge:
    return TooLarge(f"The body is larger than this request's limit of {limit // MIB:,} MiB.")


def pieces(stream: IO[bytes], limit: int) -> Iterator[bytes]:
    """Counts for itself: Flask's own limit cuts a chunked body short without an error."""
    size = 0
    while piece := stream.read(MIB):
        size += len(piece)
        if size > limit:
            raise too_large(limit)
        yield piece


def body_pieces(request: Request, limit: int) -> Iterator[bytes]:
    declared = request.content_length
    if declared is not None and declared > limit:
        raise too_large(limit)
    size = 0
    try:
        for piece in pieces(request.stream, limit):
            size += len(piece)
            yield piece
    except OSError:
        raise ClientDisconnected(BROKEN_OFF) from None
    # Half of a CSV file is still a CSV file.
    if declared is not None and size < declared:
        raise ClientDisconnected(BROKEN_OFF)


def read_json(request: Request, limit: int = MAX_JSON_BYTES) -> Any:
    """Whatever the Content-Type, since curl's default is wrong. An empty body is {}."""
    return parse_json(b"".join(body_pieces(request, limit)) or b"{}")


def json_bytes(document: object) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY)


def json_reply(document: object, content_type: str = JSON) -> Response:
    return Response(json_bytes(document), content_type=content_type)


def empty_reply() -> Response:
    return Response(status=204, content_type=JSON)


def page_reply(found: Page, show: Callable[[Record], Record] = dict) -> Response:
    """For items that need no schema to be shown."""
    return json_reply({"items": [*map(show, found.items)], "next": found.next and str(found.next)})
