"""Each model as a FHIR adaptive form."""

from typing import Any

from flask import Response, request
from marshmallow import INCLUDE, Schema, fields
from werkzeug.exceptions import MethodNotAllowed

from asknext.api.bodies import MIB, json_bytes, json_reply, read_json
from asknext.api.call import Call
from asknext.api.models import number_or_alias
from asknext.api.problems import PROBLEM_JSON
from asknext.api.resource import Resource
from asknext.formats import fhir
from asknext.formats.fhir.form import model_of
from asknext.formats.schema import Json

PREFIX = "/fhir"
FHIR_JSON = "application/fhir+json"
NEXT_QUESTION = "$next-question"
# A form carries every option of every question so far.
MAX_FORM_BYTES = 8 * MIB


class FhirResourceSchema(Schema):
    """A FHIR R4 resource, with the members that the standard gives its type."""

    class Meta:
        unknown = INCLUDE

    resource_type = fields.String(data_key="resourceType", required=True)


def fhir_content(example: Json | None = None) -> Json:
    shown = {} if example is None else {"example": example}
    return {"content": {FHIR_JSON: {"schema": FhirResourceSchema, **shown}}}


resource = Resource(
    "fhir",
    "HL7 FHIR R4 adaptive forms, as Structured Data Capture defines them.",
    PREFIX,
    error={"description": "An OperationOutcome that names the cause."} | fhir_content(),
    ignores_query=True,  # FHIR clients add `_format` and the like to any request
)

EXAMPLE_START = {
    "resourceType": "QuestionnaireResponse",
    "status": "in-progress",
    "questionnaire": "#q",
    "contained": [
        {
            "resourceType": "Questionnaire",
            "id": "q",
            "status": "active",
            "derivedFrom": ["http://127.0.0.1:8000/fhir/Questionnaire/triage"],
        }
    ],
}


@resource.operation("GET", "/metadata", {200: fhir_content()}, role="classify", outwait=False)
def get_fhir_capabilities(call: Call) -> Response:
    """Get the CapabilityStatement"""
    return json_reply(fhir.capabilities(_base(call)), FHIR_JSON)


@resource.operation(
    "GET", "/Questionnaire/<model>", {200: fhir_content()}, role="classify", errors=(404,)
)
def get_questionnaire(call: Call, model: str) -> Response:
    """Describe a model's live version as an adaptive Questionnaire"""
    number = call.cache.number(model, "live")
    described = fhir.questionnaire(_base(call), model, number, call.cache.model(model, number))
    return json_reply(described, FHIR_JSON)


@resource.operation(
    "POST",
    f"/Questionnaire/{NEXT_QUESTION}",
    {200: fhir_content()},
    role="classify",
    errors=(404, 410),
    body=fhir_content(EXAMPLE_START),
    outwait=False,
)
def get_next_question(call: Call) -> Response:
    """Add the next question, or the decision, to a QuestionnaireResponse

    Send it bare or in Parameters. Its contained Questionnaire names the model in `derivedFrom`.
    The reply is bare, and pins the version there. Nothing is stored.
    """
    form = fhir.read_form(read_json(call.request, MAX_FORM_BYTES))
    call.permit(form.model)
    number = call.cache.number(form.model, number_or_alias(form.version))
    model = call.cache.model(form.model, number)
    return json_reply(fhir.next_question(form, model, number), FHIR_JSON)


def _base(call: Call) -> str:
    return call.request.root_url.rstrip("/") + PREFIX


def _read_id(_endpoint: str | None, path: dict[str, Any] | None) -> None:
    if path and "model" in path:
        if path["model"] == NEXT_QUESTION:
            raise MethodNotAllowed(["POST"], f"Send {NEXT_QUESTION} as a POST.")
        path["model"] = model_of(path["model"])


def _as_operation_outcome(response: Response) -> Response:
    """For the whole app, since a path that matches no route belongs to no blueprint."""
    if response.mimetype == PROBLEM_JSON and f"{request.path}/".startswith(f"{PREFIX}/"):
        response.data = json_bytes(fhir.operation_outcome(response.get_json()))
        response.content_type = FHIR_JSON
    return response


resource.blueprint.url_value_preprocessor(_read_id)
resource.blueprint.after_app_request(_as_operation_outcome)
