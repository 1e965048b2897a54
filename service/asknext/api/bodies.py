"""Request bodies, read within stated limits, and JSON replies."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

import orjson
from flask import Response
from werkzeug import Request
from werkzeug.exceptions import ClientDisconnected

from asknext.errors import Refusal, TooLarge
from asknext.formats.wording import quoted

JSON = "application/json"
MIB = 2**20
MAX_JSON_BYTES = MIB
MAX_BUILD_BYTES = 64 * MIB
BROKEN_OFF = "The body ended early. Send it again."


class Unreadable(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("unreadable_json", detail)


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
    data = b"".join(body_pieces(request, limit))
    try:
        document = json.loads(data or b"{}", object_pairs_hook=_without_duplicates)
        # The writer refuses just what could not be stored or sent back.
        orjson.dumps(document)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Unreadable(f"The body is not JSON. {error.msg}: {place}.") from None
    except UnicodeDecodeError:
        raise Unreadable("The body is not Unicode text. Send JSON in UTF-8.") from None
    except (RecursionError, ValueError, orjson.JSONEncodeError):
        raise Unreadable(
            "The body nests more than 250 deep, or has a whole number beyond 64 bits, or has half "
            "a surrogate pair in a string. Remove that."
        ) from None
    return document


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        printable = name.encode(errors="backslashreplace").decode()
        raise Unreadable(f"The key {quoted(printable)} is given twice in one object. Keep one.")
    return members


def json_bytes(document: object) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY)


def json_reply(document: object, content_type: str = JSON) -> Response:
    return Response(json_bytes(document), content_type=content_type)
