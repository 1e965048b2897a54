"""The `Idempotency-Key` header, which makes a request that creates something safe to repeat."""

import hmac
from collections.abc import Callable
from typing import TypeVar

import orjson

from asknext.api.call import Call, bearer
from asknext.errors import Refusal
from asknext.store.idempotency import Repeated, Ticket, earlier

HEADER = "Idempotency-Key"
MAX_LENGTH = 255
IDEMPOTENCY_KEY = {
    "in": "header",
    "name": HEADER,
    "description": "Any text that is new for each request, such as a UUID. A repeat with the same "
    "text creates nothing, and gets what the first request created. With another body it is 422.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_LENGTH},
}

T = TypeVar("T")


def once(
    call: Call, body: object, create: Callable[[Ticket | None], T], fetch: Callable[[str], T]
) -> T:
    """Calls `create`, which must `claim` its ticket, or for a repeat `fetch` with the first id."""
    ticket = _ticket(call, body)
    if ticket is None:
        return create(None)
    with call.database.read() as connection:
        created_id = earlier(connection, ticket)
    if created_id is not None:
        return fetch(created_id)
    try:
        return create(ticket)
    except Repeated as repeat:
        return fetch(repeat.created_id)


def _ticket(call: Call, body: object) -> Ticket | None:
    text = call.request.headers.get(HEADER)
    if text is None:
        return None
    if not 0 < len(text) <= MAX_LENGTH:
        detail = f"An {HEADER} has 1 to {MAX_LENGTH} characters. A UUID will do."
        raise Refusal("invalid_request", detail)
    # Keyed by the API key, which the database lacks: it cannot be used to test guesses at a body.
    secret = bearer(call.request).encode()

    def digest(*parts: object) -> bytes:
        scoped = orjson.dumps([call.operation, text, *parts], option=orjson.OPT_SORT_KEYS)
        return hmac.digest(secret, scoped, "sha256")

    return Ticket(digest(), digest(call.request.path, body))
