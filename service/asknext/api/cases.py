"""Stored conversations."""

from functools import partial
from typing import Any

from flask import Response, url_for
from marshmallow import ValidationError, fields, validate, validates_schema

from asknext.api import case_examples as examples
from asknext.api.bodies import empty_reply, json_reply, page_reply, read_json
from asknext.api.call import Call
from asknext.api.idempotency import IDEMPOTENCY_KEY, once
from asknext.api.resource import WITH_LOCATION, Resource, content
from asknext.api.shapes import PAGE_QUERY, PageQuerySchema, iso_time, page_of
from asknext.formats.cases import shapes
from asknext.formats.cases.conversation import Conversation
from asknext.formats.classify import STATUSES
from asknext.formats.schema import Json, Name, Slug, about, load
from asknext.formats.versions import Model
from asknext.store import case_erasure, case_lists, cases, idempotency
from asknext.store.paging import Record
from asknext.store.refusals import Conflict, NotFound
from asknext.store.tables.base import new_id

ONE_CASE = "/cases/<case>"

resource = Resource("cases", "The conversation of classify, stored, with its history and its bill.")


class CaseQuerySchema(PageQuerySchema):
    model = Slug(metadata=about("Only this model's."))
    version = fields.Integer(validate=validate.Range(1, 2**31), metadata=about("With `model`."))
    status = fields.String(validate=validate.OneOf(STATUSES))
    reference = Name(metadata=about("Only those with exactly this reference."))

    @validates_schema
    def _version_of_a_model(self, query: Json, **_: Any) -> None:
        if "version" in query and "model" not in query:
            raise ValidationError("Give `model` too.", "version")


QUERY, OPENING, ACTUAL = CaseQuerySchema(), shapes.CaseRequestSchema(), shapes.ActualSchema()
CASE_CONTENT = content(shapes.CaseSchema, examples.CASE)


@resource.operation(
    "POST",
    "/cases",
    {201: CASE_CONTENT | WITH_LOCATION},
    role="classify",
    errors=(404, 410),
    body=content(shapes.CaseRequestSchema, examples.OPENING),
    headers=[IDEMPOTENCY_KEY],
)
def open_case(call: Call) -> Response:
    """Open a case, and get its first step

    It stays on the version that it begins with. Answers that it begins with are not billed.
    """
    document = read_json(call.request)
    request = load(OPENING, document)
    name = request["model"]
    call.permit(name)

    def create(ticket: idempotency.Ticket | None) -> Json:
        case_id, number = new_id(), call.cache.number(name, request["version"])
        model = call.cache.model(name, number)
        change = cases.Change(model, *Conversation.begin(model, request))
        with call.database.write() as connection:
            idempotency.claim(connection, ticket, case_id)
            case = cases.add(connection, case_id, name, number, change, call.key.id)
        return _shown(case, change.conversation)

    shown = once(call, document, create, partial(_fetch, call))
    response = json_reply(shown)
    response.status_code, response.location = 201, url_for(".get_case", case=shown["id"])
    return response


@resource.operation(
    "GET", "/cases", {200: content(page_of(shapes.CaseSummarySchema))}, role="classify", query=QUERY
)
def list_cases(call: Call) -> Response:
    """List cases, newest first, without their answers"""
    query = call.query(QUERY)
    with call.database.read() as connection:
        found = case_lists.listing(connection, call.key, **query)
    return page_reply(found, lambda case: _summary(case, Conversation.unpack(case["state"])))


@resource.operation(
    "GET", ONE_CASE, {200: CASE_CONTENT}, role="classify", errors=(404,), outwait=False
)
def get_case(call: Call, case: str) -> Response:
    """Get a case and its present step"""
    return json_reply(_fetch(call, case))


@resource.operation(
    "PATCH",
    ONE_CASE,
    {200: CASE_CONTENT},
    role="classify",
    errors=(404, 409, 410),
    body=content(shapes.CaseUpdateSchema, examples.UPDATE),
    outwait=False,
)
def update_case(call: Call, case: str) -> Response:
    """Answer, correct or retract, and get the next step

    It is stored before the reply. A repeat changes nothing, and neither does a refused request.
    """
    return json_reply(step_case(call, case))


def step_case(call: Call, case_id: str) -> Json:
    request = shapes.read_update(read_json(call.request))

    def update(case: Record) -> cases.Change:
        model, conversation = _resume(call, case)
        events = conversation.update(model, request)
        if events and request.get("if_revision", case["revision"]) != case["revision"]:
            detail = f"The case is now at revision {case['revision']}. GET it, and decide again."
            raise Conflict("case_changed", detail)
        return cases.Change(model, conversation, events)

    case, change = cases.revise(call.database, case_id, call.key.id, update)
    shown = _shown(case, change.conversation)
    if request.get("explain"):
        shown |= change.conversation.classify(change.model, explain=True)
    return shown


@resource.operation(
    "GET",
    ONE_CASE + "/events",
    {200: content(page_of(shapes.CaseEventSchema), examples.EVENTS)},
    role="classify",
    errors=(404,),
    query=PAGE_QUERY,
)
def list_case_events(call: Call, case: str) -> Response:
    """List what was asked, answered and decided, by whom and when, oldest first"""
    found = cases.events(_permitted(call, case), **call.query(PAGE_QUERY))
    return page_reply(found, lambda event: event | {"at": iso_time(event["at"])})


@resource.operation(
    "PUT",
    ONE_CASE + "/actual",
    {200: CASE_CONTENT},
    role="classify",
    errors=(404, 409, 410),
    body=content(shapes.ActualSchema, {"class": "flu"}),
)
def record_actual_class(call: Call, case: str) -> Response:
    """Record the class that a case turned out to be"""
    name = load(ACTUAL, read_json(call.request))["class"]

    def record(found: Record) -> cases.Change:
        model, conversation = _resume(call, found)
        return cases.Change(model, conversation, conversation.set_actual(model, name))

    stored, change = cases.revise(call.database, case, call.key.id, record)
    return json_reply(_shown(stored, change.conversation))


@resource.operation("DELETE", ONE_CASE, {204: {}}, errors=(404,))
def delete_case(call: Call, case: str) -> Response:
    """Erase a case, with its answers, its reference and its history

    A dataset that was made from it keeps its row, until that dataset is deleted.
    """
    try:
        _permitted(call, case)
    except NotFound:
        # This may be the repeat of a request that died between the deletion and this.
        call.database.empty_log()
        raise
    case_erasure.erase(call.database, case, call.key.id)
    return empty_reply()


def _permitted(call: Call, case_id: str) -> Record:
    case = cases.get(call.database, case_id)
    call.permit(case["model"])
    return case


def _fetch(call: Call, case_id: str) -> Json:
    case = _permitted(call, case_id)
    return _shown(case, Conversation.unpack(case["state"]))


def _resume(call: Call, case: Record) -> tuple[Model, Conversation]:
    name = case["model"]
    call.permit(name)
    model = call.cache.model(name, call.cache.number(name, case["version"]))
    return model, Conversation.unpack(case["state"])


def _summary(case: Record, conversation: Conversation) -> Json:
    return {name: case[name] for name in ("id", "model", "version", "status", "revision")} | {
        "decision": conversation.step["decision"],
        "spent": conversation.ledger.owed,
        "reference": conversation.reference,
        "actual": conversation.actual,
        "created_at": iso_time(case["created_at"]),
        "updated_at": iso_time(case["updated_at"]),
    }


def _shown(case: Record, conversation: Conversation) -> Json:
    known = {"answers": conversation.answers, "unavailable": conversation.unavailable}
    budget = {"budget": conversation.ledger.budget}
    return _summary(case, conversation) | conversation.step | known | budget
