"""The resources that the service writes from scratch."""

from asknext.formats.fhir.elements import SDC
from asknext.formats.fhir.form import RESPONSE, id_of
from asknext.formats.schema import Json
from asknext.formats.versions import Model

_ISSUE_TYPES = {
    400: "structure",
    401: "login",
    403: "forbidden",
    404: "not-found",
    405: "not-supported",
    410: "deleted",
    413: "too-long",
    422: "invalid",
    429: "throttled",
    503: "transient",
}


def questionnaire(base: str, name: str, number: int, model: Model) -> Json:
    """An adaptive form lists no items: $next-question gives them."""
    description = model.document.get("description", "").strip()
    adaptive = SDC + "StructureDefinition/sdc-questionnaire-questionnaireAdaptive"
    return {
        "resourceType": "Questionnaire",
        "id": id_of(name),
        "extension": [{"url": adaptive, "valueUrl": base}],
        "url": f"{base}/Questionnaire/{name}",
        "version": str(number),
        "title": name,
        "status": "active",
    } | ({"description": description} if description else {})


def capabilities(base: str) -> Json:
    definition = SDC + "OperationDefinition/Questionnaire-next-question"
    served = {
        "type": "Questionnaire",
        "interaction": [{"code": "read"}],
        "operation": [{"name": "next-question", "definition": definition}],
    }
    security = {"cors": False, "description": "Send `Authorization: Bearer KEY`."}
    return {
        "resourceType": "CapabilityStatement",
        "status": "active",
        "date": "2027-01-02",  # when this statement last changed
        "kind": "instance",
        "software": {"name": "asknext"},
        "implementation": {"description": "Each model as an adaptive form.", "url": base},
        "fhirVersion": "4.0.1",
        "format": ["json"],
        "rest": [{"mode": "server", "security": security, "resource": [served]}],
    }


def operation_outcome(problem: Json) -> Json:
    """Says what a problem+json document says: first the whole, then each fault at its place."""

    def issue(detail: str) -> Json:
        return {
            "severity": "error",
            "code": _ISSUE_TYPES.get(problem["status"], "exception"),
            "details": {"coding": [{"code": problem["code"]}], "text": detail},
            "diagnostics": detail,
        }

    faults = [
        issue(fault["detail"]) | {"expression": [_fhir_path(fault["pointer"])]}
        for fault in problem["errors"]
    ]
    # The detail of an invalid request only repeats its first fault.
    whole = [] if faults and problem["code"] == "invalid_request" else [issue(problem["detail"])]
    return {"resourceType": "OperationOutcome", "issue": whole + faults}


def _fhir_path(pointer: str) -> str:
    steps = pointer.split("/")[1:]
    return RESPONSE + "".join(f"[{step}]" if step.isdigit() else _member(step) for step in steps)


def _member(name: str) -> str:
    """FHIRPath knows `valueCoding` and its like only as `value`."""
    return ".value" if name.startswith("value") else f".{name}"
