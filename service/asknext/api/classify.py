"""The next step for one case."""

from flask import Response

from asknext.api import examples
from asknext.api.bodies import json_reply, read_json
from asknext.api.call import Call
from asknext.api.resource import Resource, content
from asknext.formats.classify import (
    ClassifyReplySchema,
    ClassifyRequestSchema,
    classify,
    read_request,
)

resource = Resource("classify", "Ask for one feature at a time, then decide.")


@resource.operation(
    "POST",
    "/models/<model>/classify",
    {200: content(ClassifyReplySchema, examples.CLASSIFY_REPLY)},
    errors=(404, 410),
    body=content(ClassifyRequestSchema, examples.CLASSIFY_REQUEST) | {"required": False},
    reveals_changes=False,
)
def classify_case(call: Call, model: str) -> Response:
    """Get the next feature to measure, or the decision

    Keeps no state: send all that is known so far.
    """
    request = read_request(read_json(call.request))
    number = call.cache.number(model, request["version"])
    step = classify(call.cache.model(model, number), request)
    return json_reply({"model": model, "version": number, **step})
