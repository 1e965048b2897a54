"""One authenticated request, with what a view needs to answer it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from marshmallow import Schema, fields
from sqlalchemy import Connection
from webargs.fields import DelimitedList
from werkzeug import Request
from werkzeug.exceptions import Forbidden, Unauthorized

from asknext.api.cache import Cache
from asknext.errors import Fault, Refusal
from asknext.formats.schema import load, refusal
from asknext.formats.wording import quoted
from asknext.jobs.queue import Queue
from asknext.store import access
from asknext.store.database import Database
from asknext.store.keys import Key, Role

JOB_PARAMETERS = frozenset(["job", "build", "evaluation"])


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
    operation: str

    def query(self, schema: Schema, **overriding: str) -> dict[str, Any]:
        """A `model` among the parameters is checked against the key."""
        lists = self.request.args.lists()
        given = {name: _gathered(schema, name, values) for name, values in lists}
        query = load(schema, given | overriding)
        if "model" in query:
            self.permit(query["model"])
        return query

    def permit(self, model: str) -> None:
        """For a model named in a body or a stored row. One in the path is checked already."""
        permit(self.key, model)

    def permit_dataset(self, dataset_id: str) -> None:
        self.forbid_if(access.hides_dataset, dataset_id, "That dataset is for other models")

    def permit_path(self, parameters: dict[str, str]) -> None:
        for name, value in parameters.items():
            if name == "model":
                self.permit(value)
            elif name == "dataset":
                self.permit_dataset(value)
            elif name in JOB_PARAMETERS:
                self.forbid_if(access.hides_job, value, f"That {name} is for other models")

    def forbid_if(
        self, test: Callable[[Connection, Key, str], bool], thing_id: str, reason: str
    ) -> None:
        """Costs nothing unless the key is held to models."""
        if self.key.models is not None:
            with self.database.read() as connection:
                if test(connection, self.key, thing_id):
                    raise Forbidden(f"{reason} than those that this key is held to.")

    def require(self, role: Role, doing: str) -> None:
        """For a part of a request that needs more than its operation's role."""
        require(self.key, role, doing)


def _gathered(schema: Schema, name: str, values: list[str]) -> str | list[str]:
    """Generated clients send a list by repeating its name."""
    field = schema.fields.get(name)
    if isinstance(field, DelimitedList):
        return field.delimiter.join(values)
    if isinstance(field, fields.List):
        return values
    if len(set(values)) > 1:
        raise refusal([Fault((name,), "Is given more than once. Keep one.")])
    return values[0]


def refuse_query(request: Request) -> None:
    """For an operation that has none. Ignored, `?version=2` would get another version's answer."""
    if request.query_string and request.args:
        detail = "This operation takes no query parameters. Its fields, if any, go in the body."
        raise refusal(Fault((name,), detail) for name in request.args)


def refuse_conditions(request: Request) -> None:
    """Ignored, they would let a change through that its sender took to be guarded."""
    environ = request.environ
    if request.method not in ("GET", "HEAD") and (
        "HTTP_IF_MATCH" in environ or "HTTP_IF_NONE_MATCH" in environ
    ):
        raise Refusal(
            "invalid_request",
            "There are no entity tags for If-Match or If-None-Match to test. "
            "Send `if_version` for an alias, or `if_revision` for a case.",
        )


def permit(key: Key, model: str) -> None:
    if not key.may_use(model):
        raise Forbidden(
            f"This key is not for the model {quoted(model)}. GET /v1/keys/current lists its models."
        )


def require(key: Key, role: Role, doing: str = "This operation") -> None:
    if not key.has_role(role):
        raise Forbidden(f"{doing} needs a key with the role `{role}`. This one has `{key.role}`.")


def bearer(request: Request) -> str:
    scheme, _, secret = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthorized("Send a key in the header `Authorization: Bearer KEY`.")
    return str(secret.strip())


def authenticate(cache: Cache, request: Request) -> Key:
    key = cache.key(bearer(request))
    if key is None:
        raise Unauthorized("This key is unknown, has expired or was revoked. Send a current one.")
    return key
