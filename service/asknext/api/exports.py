"""A version's tree, as data, as a drawing, as a key or as a table."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

from flask import Response
from marshmallow import Schema, fields, validate
from werkzeug.exceptions import ServiceUnavailable

from asknext.api.call import Call
from asknext.api.models import ONE_VERSION
from asknext.api.resource import Resource, content
from asknext.api.versions import number_of
from asknext.formats.exports import FORMATS, JSON, SVG, export
from asknext.formats.exports.tree_json import TreeSchema
from asknext.formats.schema import Json, about

resource = Resource("exports", "A version's tree, to read, draw or print.")

SPARED_THREADS = 2
_INERT = {
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
}
_SHOWN_BY_BROWSERS = (JSON, SVG, "text/plain")


class TreeQuerySchema(Schema):
    format = fields.String(
        load_default="json",
        validate=validate.OneOf(list(FORMATS)),
        metadata=about(
            "`key` is a numbered identification key, `table` a decision table as CSV, and "
            "`diagram` an SVG with identical subtrees merged."
        ),
    )
    depth = fields.Integer(
        validate=validate.Range(min=1),
        metadata=about("How many questions to show on each path. The rest is marked as cut."),
    )
    node = fields.Integer(
        load_default=0,
        validate=validate.Range(min=0),
        metadata=about("The id of the node to start from, as a cut names it."),
    )


def _described() -> Json:
    texts = {each.media_type: {"schema": {"type": "string"}} for each in FORMATS.values()}
    as_json = content(TreeSchema)["content"]
    # A generated client reads the reply as the first type that it knows.
    return {"content": as_json | texts | as_json}


QUERY = TreeQuerySchema()


@resource.operation(
    "GET", ONE_VERSION + "/tree", {200: _described()}, role="build", errors=(404, 410), query=QUERY
)
def get_tree(call: Call, model: str, version: str) -> Response:
    """Export a version's policy as a tree

    A tree past its format's limit is refused with `export_too_large`. Take it in parts, with
    `depth` and `node`. Without `depth`, a key or a table of a policy that is too large to unroll
    is refused with `not_a_tree`.
    """
    query = call.query(QUERY)
    number = number_of(call, model, version)
    opened, chosen = call.cache.model(model, number), FORMATS[query["format"]]
    with _turn_to_draw(call.queue.settings.threads) if chosen.media_type == SVG else nullcontext():
        text = export(opened, title=f"{model}, version {number}", **query)
    part = "".join(f"-{name}{query[name]}" for name in ("node", "depth") if query.get(name))
    response = Response(text, mimetype=chosen.media_type, headers=_INERT)
    response.headers.set(
        "Content-Disposition",
        "inline" if chosen.media_type in _SHOWN_BY_BROWSERS else "attachment",
        filename=f"{model}-v{number}{part}{chosen.file_ending}",
    )
    return response


@cache
def _turns(threads: int) -> threading.Semaphore:
    return threading.Semaphore(max(1, threads - SPARED_THREADS))


@contextmanager
def _turn_to_draw(threads: int) -> Iterator[None]:
    """A drawing can hold its thread for seconds, and so would waiting for a turn."""
    turns = _turns(threads)
    if not turns.acquire(blocking=False):
        raise ServiceUnavailable("This process is busy with other drawings. Try again.")
    try:
        yield
    finally:
        turns.release()
