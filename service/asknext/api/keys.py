"""API keys, their roles and their models."""

from flask import Response, url_for
from marshmallow import Schema, fields, validate
from werkzeug.exceptions import Forbidden

from asknext.api.bodies import empty_reply, read_json
from asknext.api.call import Call
from asknext.api.resource import WITH_LOCATION, Resource, content, reply
from asknext.api.shapes import Moment, PageQuerySchema, page_of
from asknext.formats.schema import Items, Name, Slug, Text, Whole, about, load
from asknext.formats.wording import listed
from asknext.store import access, keys
from asknext.store.paging import Record

MAX_MODELS = 1000
MAX_LIFETIME_SECONDS = 10 * 366 * 86_400
ABOUT_ROLE = about("`build` may do all that `classify` may, and `admin` everything.")

resource = Resource("keys", "Who may call, in what role, and for which models.")


class KeyRequestSchema(Schema):
    name = Name(load_default="unnamed", metadata=about("Who or what it is for."))
    role = Text(required=True, validate=validate.OneOf(keys.ROLES), metadata=ABOUT_ROLE)
    models = Items(
        Slug(),
        least=1,
        most=MAX_MODELS,
        load_default=None,
        metadata=about("Holds it to these, which need not exist yet. Null means every model."),
    )
    expires_in = Whole(
        load_default=None,
        validate=validate.Range(1, MAX_LIFETIME_SECONDS),
        metadata=about("Seconds until it stops working. Null means never."),
    )


class KeySchema(Schema):
    id = fields.String(required=True, metadata=about("Names it in histories. It is no secret."))
    name = fields.String(required=True)
    role = fields.String(required=True, validate=validate.OneOf(keys.ROLES), metadata=ABOUT_ROLE)
    models = fields.List(
        fields.String(), required=True, allow_none=True, metadata=about("Null means every model.")
    )
    in_force = fields.Boolean(required=True, metadata=about("Neither revoked nor expired."))
    created_at = Moment(required=True)
    expires_at = Moment(required=True, allow_none=True)
    revoked_at = Moment(required=True, allow_none=True)


class NewKeySchema(KeySchema):
    secret = fields.String(required=True, metadata=about("The bearer token. Shown only now."))


class KeyQuerySchema(PageQuerySchema):
    in_force = fields.Boolean(metadata=about("Only those that work, or only those that do not."))


KeyPageSchema = page_of(KeySchema)
REQUEST, QUERY = KeyRequestSchema(), KeyQuerySchema()
KEY, NEW_KEY, PAGE = KeySchema(), NewKeySchema(), KeyPageSchema()
EXAMPLE_REQUEST = {"name": "ward tablets", "role": "classify", "models": ["triage"]}
EXAMPLE = EXAMPLE_REQUEST | {
    "id": "5d0c6a1f3b7e4c28a9f1e6b2d4c87a30",
    "in_force": True,
    "created_at": "2027-01-04T09:30:00.000+00:00",
    "expires_at": None,
    "revoked_at": None,
}
KEY_CONTENT = content(KeySchema, EXAMPLE)


@resource.operation(
    "POST",
    "/keys",
    {201: content(NewKeySchema, EXAMPLE | {"secret": "ask_..."}) | WITH_LOCATION},
    body=content(KeyRequestSchema, EXAMPLE_REQUEST),
)
def create_key(call: Call) -> Response:
    """Create a key

    Keep the `secret`: only its hash is stored. A key that is held to models can create only keys
    that are held to some of them.
    """
    asked = load(REQUEST, read_json(call.request))
    if not call.key.covers(asked["models"]):
        own = listed(sorted(call.key.models or ()))
        raise Forbidden(f"This key is held to {own}. Give `models`, with none but those.")
    with call.database.write() as connection:
        key = keys.create(
            connection, call.key.id, lifetime_seconds=asked.pop("expires_in"), **asked
        )
    response = reply(NEW_KEY, key, 201, url_for(".get_key", key=key["id"]))
    response.cache_control.no_store = True
    return response


@resource.operation("GET", "/keys", {200: content(KeyPageSchema)}, query=QUERY)
def list_keys(call: Call) -> Response:
    """List keys, oldest first"""
    query = call.query(QUERY)
    with call.database.read() as connection:
        return reply(PAGE, keys.listing(connection, access.its_keys(connection, call.key), **query))


@resource.operation("GET", "/keys/current", {200: KEY_CONTENT}, role="classify")
def get_current_key(call: Call) -> Response:
    """Describe the key that this request is sent with"""
    return reply(KEY, _find(call, call.key.id))


@resource.operation("DELETE", "/keys/current", {204: {}}, role="classify")
def revoke_current_key(call: Call) -> Response:
    """Sign out: revoke the key that this request is sent with

    Only for a key that expires. A lasting one may be shared, so an admin revokes it, by its id.
    """
    if call.key.expires_at is None:
        raise Forbidden("A key that never expires is revoked by an admin: DELETE /v1/keys/ID.")
    return _revoke(call, call.key.id)


@resource.operation("GET", "/keys/<key>", {200: KEY_CONTENT}, errors=(404,))
def get_key(call: Call, key: str) -> Response:
    """Describe a key, by its id"""
    return reply(KEY, _find(call, key))


@resource.operation("DELETE", "/keys/<key>", {204: {}}, errors=(404, 409))
def revoke_key(call: Call, key: str) -> Response:
    """Revoke a key, by its id

    By the time this answers, every process refuses it. Safe to repeat. Refused for the last admin
    key that is for every model and never expires.
    """
    return _revoke(call, _find(call, key)["id"])


def _find(call: Call, key_id: str) -> Record:
    with call.database.read() as connection:
        key = keys.get(connection, key_id)
    if not call.key.covers(key["models"]):
        raise Forbidden("That key is for models that this one is not.")
    return key


def _revoke(call: Call, key_id: str) -> Response:
    with call.database.write() as connection:
        keys.revoke(connection, call.key.id, key_id)
    return empty_reply()
