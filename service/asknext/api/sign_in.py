"""Trades the code of a sign-in link for a key. It needs no key, so it is not under /v1."""

from typing import Any

from flask import Response, current_app, request
from flask_smorest import Blueprint
from marshmallow import Schema

from asknext.api.bodies import read_json
from asknext.api.keys import EXAMPLE, NewKeySchema
from asknext.api.resource import content, reply
from asknext.errors import Fault, Refusal
from asknext.formats.schema import Name, about, load
from asknext.store import sign_in as codes

SPENT = (
    f"This sign-in link has been used, or is more than {codes.CODE_MINUTES} minutes old. "
    "Sign in with a key, or restart the service for a new link."
)


class SignInSchema(Schema):
    code = Name(required=True, metadata=about("What follows `#code=` in the link."))


REQUEST, NEW_KEY = SignInSchema(), NewKeySchema()
EXAMPLE_KEY = EXAMPLE | {
    "name": codes.KEY_NAME,
    "role": "admin",
    "models": None,
    "expires_at": "2027-01-04T21:30:00.000+00:00",
    "secret": "ask_...",
}

blueprint: Any = Blueprint("sign-in", __name__, description="For the link that `serve` prints.")


def sign_in() -> Response:
    """Trade a sign-in link's code for a key that expires

    A code works once. One that is unknown, used or too old is refused with `code_not_valid`.
    """
    code = load(REQUEST, read_json(request))["code"]
    database, key = current_app.extensions["asknext"].database, None
    # Anyone can call this, and a wrong guess must not hold SQLite's only write lock.
    with database.read() as connection:
        usable = codes.is_usable(connection, code)
    if usable:
        with database.write() as connection:
            key = codes.redeem(connection, code)
    if key is None:
        raise Refusal("code_not_valid", SPENT, [Fault(("code",), SPENT)])
    response = reply(NEW_KEY, key)
    response.cache_control.no_store = True
    return response


describe = blueprint.doc(
    operationId=sign_in.__name__,
    security=[],
    requestBody={"required": True} | content(SignInSchema, {"code": "kq3X..."}),
    responses={200: {"description": "OK"} | content(NewKeySchema, EXAMPLE_KEY)}
    | {status: f"Error{status}" for status in (400, 413, 422)},
)
blueprint.add_url_rule("/sign-in", view_func=describe(sign_in), methods=["POST"])
