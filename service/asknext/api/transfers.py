"""Export a version as one file, and import such a file."""

from functools import partial

from flask import Response, url_for
from marshmallow import Schema

from asknext.api.bodies import body_pieces
from asknext.api.call import Call
from asknext.api.datasets import FILE
from asknext.api.idempotency import IDEMPOTENCY_KEY, once
from asknext.api.models import ONE_VERSION
from asknext.api.resource import WITH_LOCATION, Resource, content, reply
from asknext.api.shapes import check_name
from asknext.api.versions import VERSION, VersionSchema, number_of
from asknext.formats.bundles import MAX_FILE_BYTES
from asknext.formats.schema import Slug, about
from asknext.formats.transfer import Imported, export_version, import_version
from asknext.store import audit, blobs, idempotency, models, versions
from asknext.store.catalogue import Origin
from asknext.store.paging import Record
from asknext.store.tables.base import new_id

resource = Resource("transfers", "Carry a version to another installation, as one file.")


class ImportQuerySchema(Schema):
    alias = Slug(metadata=about("Moved to the new version."))


QUERY = ImportQuerySchema()
BINARY = "application/octet-stream"
THE_FILE = {"content": {BINARY: {"schema": FILE}}}


@resource.operation(
    "GET", ONE_VERSION + "/export", {200: THE_FILE}, role="admin", errors=(404, 410)
)
def export_version_file(call: Call, model: str, version: str) -> Response:
    """Export a version as one zip file

    A dataset's version holds data derived from its training rows. Guard the file like the dataset.
    """
    number = number_of(call, model, version)
    with call.database.read() as connection:
        stored, payload = versions.get_with_payload(connection, model, number)
        stored |= versions.entry(connection, model, number)
    response = Response(export_version(stored, payload), content_type=BINARY)
    with call.database.write() as connection:
        audit.record(connection, call.key.id, "version.export", model, {"version": number})
    response.headers.set("Content-Disposition", "attachment", filename=f"{model}-{number}.zip")
    response.cache_control.no_store = True
    return response


@resource.operation(
    "POST",
    "/models/<model>/imports",
    {201: content(VersionSchema) | WITH_LOCATION},
    role="admin",
    body=THE_FILE,
    query=QUERY,
    headers=[IDEMPOTENCY_KEY],
    errors=(410,),
)
def import_version_file(call: Call, model: str) -> Response:
    """Import an exported version

    Send the file as the body. It is checked in full, and becomes the model's next version. Creates
    the model if it is new.
    """
    check_name("model", model)
    alias = call.query(QUERY).get("alias")
    imported = import_version(b"".join(body_pieces(call.request, MAX_FILE_BYTES)))

    def fetch(import_id: str) -> Record:
        with call.database.read() as connection:
            number = versions.made_by(connection, import_id)
            return versions.describe(connection, call.key, model, number)

    sent = [imported.origin["imported_from"], alias]
    stored = once(call, sent, partial(_store, call, model, alias, imported), fetch)
    location = url_for("versions.get_version", model=model, version=stored["number"])
    return reply(VERSION, stored, 201, location)


def _store(
    call: Call, model: str, alias: str | None, imported: Imported, ticket: idempotency.Ticket | None
) -> Record:
    with blobs.storing(call.database, [imported.payload]) as (connection, blob_id):
        idempotency.claim(connection, ticket, import_id := new_id())
        models.create_if_new(connection, model)
        version = versions.NewVersion(
            model=model,
            key_id=call.key.id,
            build_id=import_id,
            dataset_id=None,
            blob_id=blob_id,
            origin=Origin(**imported.origin),
            **imported.version,
        )
        number = versions.add(connection, version)
        if alias:
            versions.set_alias(connection, model, alias, number, call.key.id)
        return versions.describe(connection, call.key, model, number)
