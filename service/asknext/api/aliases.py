"""Aliases: names that point at a version, and can be moved."""

from flask import Response
from marshmallow import Schema, fields, validate
from sqlalchemy import Connection

from asknext.api.bodies import empty_reply, json_reply, read_json
from asknext.api.call import Call
from asknext.api.idempotency import IDEMPOTENCY_KEY, once
from asknext.api.resource import Resource, content, reply
from asknext.api.shapes import PAGE_QUERY, Moment, check_name, page_of
from asknext.formats.schema import Json, Whole, about, load
from asknext.store import aliases, idempotency, versions
from asknext.store.tables.base import new_id

resource = Resource("aliases", "Names that point at a version. Classify uses `live` by default.")
FROM_ONE = validate.Range(min=1)
CONDITION = "Answer 409 and change nothing, unless the alias points at this version now."


class AliasConditionSchema(Schema):
    if_version = Whole(
        allow_none=True, validate=FROM_ONE, metadata=about(f"{CONDITION} Null: it must not exist.")
    )


class AliasConditionQuerySchema(Schema):
    if_version = fields.Integer(validate=FROM_ONE, metadata=about(CONDITION))


class AliasRequestSchema(AliasConditionSchema):
    version = Whole(required=True, validate=FROM_ONE)


class AliasSchema(Schema):
    model = fields.String(required=True)
    alias = fields.String(required=True)
    version = fields.Integer(required=True)


class AliasMoveSchema(Schema):
    alias = fields.String(attribute="name", required=True)
    action = fields.String(required=True, validate=validate.OneOf(aliases.ACTIONS))
    version = fields.Integer(
        attribute="number",
        required=True,
        allow_none=True,
        metadata=about("Null after a deletion."),
    )
    previous = fields.Integer(required=True, allow_none=True, metadata=about("Null if it was new."))
    key = fields.String(attribute="key_id", required=True, metadata=about("The mover's key id."))
    created_at = Moment(required=True)


AliasMovePageSchema = page_of(AliasMoveSchema)
REQUEST, HISTORY = AliasRequestSchema(), AliasMovePageSchema()
IN_BODY, IN_QUERY = AliasConditionSchema(), AliasConditionQuerySchema()
ONE_ALIAS = "/models/<model>/aliases/<alias>"
ALIAS = {200: content(AliasSchema, {"model": "triage", "alias": "live", "version": 1})}


@resource.operation("GET", ONE_ALIAS, ALIAS, role="classify", errors=(404,), outwait=False)
def get_alias(call: Call, model: str, alias: str) -> Response:
    """Look up the version that an alias points at

    It is answered from memory, with the version that classify would use.
    """
    return json_reply(look_up_alias(call, model, alias))


def look_up_alias(call: Call, model: str, alias: str) -> Json:
    call.permit(model)
    return _pointing(model, alias, call.cache.number(model, alias))


@resource.operation(
    "PUT",
    ONE_ALIAS,
    ALIAS,
    role="admin",
    errors=(404, 409, 410),
    body=content(AliasRequestSchema, {"version": 1}),
)
def set_alias(call: Call, model: str, alias: str) -> Response:
    """Point an alias at a version

    By the time this answers, every process serves the new version.
    """
    check_name("alias", alias)
    request = load(REQUEST, read_json(call.request))
    with call.database.write() as connection:
        _check_condition(connection, model, alias, request)
        versions.set_alias(connection, model, alias, request["version"], call.key.id)
    return json_reply(_pointing(model, alias, request["version"]))


@resource.operation(
    "POST",
    ONE_ALIAS + "/rollback",
    ALIAS,
    role="admin",
    errors=(404, 409, 410),
    body=content(AliasConditionSchema, {"if_version": 2}) | {"required": False},
    headers=[IDEMPOTENCY_KEY],
)
def roll_back_alias(call: Call, model: str, alias: str) -> Response:
    """Undo an alias's last move, or its deletion

    Each call goes one move further back. With `if_version` or an `Idempotency-Key` it is safe
    to retry.
    """
    request = load(IN_BODY, read_json(call.request))

    def roll_back(ticket: idempotency.Ticket | None) -> int:
        with call.database.write() as connection:
            idempotency.claim(connection, ticket, new_id())
            _check_condition(connection, model, alias, request)
            return versions.roll_back_alias(connection, model, alias, call.key.id)

    def as_it_is(_: str) -> int:
        with call.database.read() as connection:
            return versions.resolve(connection, model, alias)

    return json_reply(_pointing(model, alias, once(call, request, roll_back, as_it_is)))


@resource.operation("DELETE", ONE_ALIAS, {204: {}}, role="admin", errors=(404, 409), query=IN_QUERY)
def delete_alias(call: Call, model: str, alias: str) -> Response:
    """Delete an alias

    Its history stays. Without `live`, classify must name a version.
    """
    request = call.query(IN_QUERY)
    with call.database.write() as connection:
        _check_condition(connection, model, alias, request)
        aliases.remove(connection, model, alias, call.key.id)
    return empty_reply()


@resource.operation(
    "GET",
    ONE_ALIAS + "/history",
    {200: content(AliasMovePageSchema)},
    role="build",
    errors=(404,),
    query=PAGE_QUERY,
)
def list_alias_history(call: Call, model: str, alias: str) -> Response:
    """List an alias's moves, newest first, with key and time"""
    query = call.query(PAGE_QUERY)
    with call.database.read() as connection:
        return reply(HISTORY, aliases.history(connection, model, alias, **query))


def _check_condition(connection: Connection, model: str, alias: str, request: Json) -> None:
    if "if_version" in request:
        aliases.expect(connection, model, alias, request["if_version"])


def _pointing(model: str, alias: str, number: int) -> Json:
    return {"model": model, "alias": alias, "version": number}
