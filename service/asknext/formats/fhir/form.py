"""Finding the QuestionnaireResponse in a request, its Questionnaire, and the model it names."""

import re
from typing import Any, NamedTuple

from asknext.errors import Refusal
from asknext.formats.fhir.elements import Element
from asknext.formats.schema import SLUG

RESPONSE = "QuestionnaireResponse"
_GOING_ON = ("in-progress", "completed", "amended", None)
_CANONICAL = re.compile(r"((?:[^|]*/)?Questionnaire/([^/|]+))(?:\|(.+))?")
_NAME_THE_MODEL = 'Must name one model, as ["[base]/Questionnaire/MODEL"], optionally + |VERSION.'


class Form(NamedTuple):
    response: Element
    questionnaire: Element
    url: str  # of the model, as the caller wrote it
    model: str
    version: str  # a number or an alias


def model_of(resource_id: str) -> str:
    return resource_id.replace(".", "_")


def id_of(model: str) -> str:
    """A FHIR id may hold a dot but no underscore, and a model's name the reverse."""
    return model.replace("_", ".")


def read_form(document: Any) -> Form:
    response = _response(document)
    response.refuse_modifiers()
    if response.get("status", str) not in _GOING_ON:
        raise response.wrong("Must be in-progress, completed or amended.", "status")
    questionnaire = _questionnaire(response)
    questionnaire.refuse_modifiers()
    named = _CANONICAL.fullmatch(_canonical(questionnaire))
    model, version = (model_of(named[2]), named[3] or "live") if named else ("", "")
    if not (named and SLUG.match(model) and re.fullmatch("[a-z0-9_-]{1,63}", version)):
        raise questionnaire.wrong(_NAME_THE_MODEL, "derivedFrom")
    return Form(response, questionnaire, named[1], model, version)


def _response(document: Any) -> Element:
    if _is_a(document, "Parameters"):
        # SDC's profile allows other parameters beside it.
        parameters = (one.members for one in Element(document).children("parameter"))
        named = [one for one in parameters if one.get("name") == "questionnaire-response"]
        document = named[0].get("resource") if len(named) == 1 else None
    if not _is_a(document, RESPONSE):
        raise Refusal(
            "invalid_request",
            f"Send a {RESPONSE}, bare or in a Parameters as its one `questionnaire-response`.",
        )
    return Element(document)


def _questionnaire(response: Element) -> Element:
    found = [one for one in response.children("contained") if _is_a(one.members, "Questionnaire")]
    reference = response.get("questionnaire", str) or ""
    if reference.startswith("#"):
        found = [one for one in found if one.get("id", str) == reference[1:]]
    if len(found) != 1:
        detail = 'Must hold one Questionnaire, whose id `questionnaire` gives, as in "#q".'
        raise response.wrong(detail, "contained")
    return found[0]


def _canonical(questionnaire: Element) -> str:
    bases = questionnaire.get("derivedFrom", list)
    if bases is None:
        # A form filler may begin by containing the Questionnaire that it has read.
        parts = questionnaire.get("url", str), questionnaire.get("version", str)
        return "|".join(filter(None, parts))
    return bases[0] if len(bases) == 1 and isinstance(bases[0], str) else ""


def _is_a(document: Any, resource_type: str) -> bool:
    return isinstance(document, dict) and document.get("resourceType") == resource_type
