"""One authenticated request, with what a view needs to answer it."""

from typing import Any, NamedTuple

from marshmallow import Schema
from werkzeug import Request
from werkzeug.exceptions import Unauthorized

from asknext.api.cache import Cache
from asknext.formats.schema import load
from asknext.jobs.queue import Queue
from asknext.store.database import Database
from asknext.store.keys import Key


class Services(NamedTuple):
    database: Database
    queue: Queue
    cache: Cache


class Call(NamedTuple):
    database: Database
    queue: Queue
    cache: Cache
    request: Request
    key: Key

    def query(self, schema: Schema) -> dict[str, Any]:
        return load(schema, self.request.args.to_dict())


def authenticate(cache: Cache, request: Request) -> Key:
    scheme, _, secret = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthorized("Send a key in the header `Authorization: Bearer KEY`.")
    key = cache.key(secret.strip())
    if key is None:
        raise Unauthorized("This key is unknown or was revoked. Send a current one.")
    return key
