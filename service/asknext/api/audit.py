"""The log of every change."""

from datetime import UTC

from flask import Response
from marshmallow import Schema, fields

from asknext.api.call import Call
from asknext.api.resource import Resource, content, reply
from asknext.api.shapes import Moment, PageQuerySchema, page_of
from asknext.formats.schema import Name, Slug, about
from asknext.store import access, audit

resource = Resource("audit", "Who changed what, and when. A case's steps are in its own events.")


class AuditEntrySchema(Schema):
    id = fields.Integer(attribute="serial", required=True)
    at = Moment(attribute="created_at", required=True)
    key = fields.String(attribute="key_id", required=True, metadata=about("The acting key's id."))
    key_name = fields.String(required=True)
    action = fields.String(required=True, metadata=about("A noun and a verb.", "alias.move"))
    model = fields.String(required=True, allow_none=True)
    details = fields.Dict(required=True, metadata=about("Ids, names and numbers; never answers."))


class AuditQuerySchema(PageQuerySchema):
    model = Slug(metadata=about("Only changes to this model."))
    key_id = Name(data_key="key", metadata=about("Only those made with the key of this id."))
    action = Name(metadata=about("Only this action, such as `alias.move`."))
    since = fields.AwareDateTime(default_timezone=UTC, metadata=about("From this moment on."))
    until = fields.AwareDateTime(default_timezone=UTC, metadata=about("Before this moment."))


AuditPageSchema = page_of(AuditEntrySchema)
PAGE, QUERY = AuditPageSchema(), AuditQuerySchema()
EXAMPLE = {
    "id": 41,
    "at": "2027-01-04T09:30:00.000+00:00",
    "key": "0b9e2f74c1d54a6f8e3a7c5d1f20b6e9",
    "key_name": "bootstrap",
    "action": "key.revoke",
    "model": None,
    "details": {"key": "5d0c6a1f3b7e4c28a9f1e6b2d4c87a30", "name": "ward tablets"},
}


@resource.operation(
    "GET",
    "/audit",
    {200: content(AuditPageSchema, {"items": [EXAMPLE], "next": None})},
    query=QUERY,
)
def list_audit_entries(call: Call) -> Response:
    """List changes, newest first"""
    query = call.query(QUERY)
    with call.database.read() as connection:
        visible = access.its_audit_entries(connection, call.key)
        return reply(PAGE, audit.listing(connection, visible, **query))
