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
from asknext.formats.schema import Json

resource = Resource("classify", "Ask for one feature at a time, then decide.")


@resource.operation(
    "POST",
    "/models/<model>/classify",
    {200: content(ClassifyReplySchema, examples.CLASSIFY_REPLY)},
    role="classify",
    errors=(404, 410),
    body=content(ClassifyRequestSchema, examples.CLASSIFY_REQUEST) | {"required": False},
)
def classify_case(call: Call, model: str) -> Response:
    """Get the next feature to measure, or the decision

    Keeps no state: send all that is known so far.
    """
    return json_reply(step_classify(call, model))


def step_classify(call: Call, model: str) -> Json:
    call.permit(model)
    asked, cache = read_request(read_json(call.request)), call.cache
    number = cache.number(model, asked["version"])
    return {"model": model, "version": number, **classify(cache.model(model, number), asked)}
