"""$next-question: the same QuestionnaireResponse, with the next question or the decision."""

from typing import Any, NamedTuple

from asknext.errors import Fault, Refusal
from asknext.formats.classify import classify
from asknext.formats.fhir.answers import ABSENT, answer_to, check_stated_unit, is_answered
from asknext.formats.fhir.elements import Element
from asknext.formats.fhir.form import Form
from asknext.formats.fhir.items import question
from asknext.formats.schema import Json, refusal
from asknext.formats.versions import Model
from asknext.formats.wording import quoted, unknown

_EMPTY: tuple[object, ...] = (None, "", [], {})  # FHIR's JSON allows none of these


class _Given(NamedTuple):
    item: Element
    value: Any


def next_question(form: Form, model: Model, number: int) -> Json:
    features = {feature["name"]: feature for feature in model.document["features"]}
    decision_id, warning_id = _free("decision", features), _free("warning", features)
    given = _read_answers(form, features, decision_id)
    step = _classify(model, given)

    # An amended answer may have made the last question, or the decision, out of date.
    outdated = {decision_id, warning_id, *(features.keys() - given.keys())}
    questions, answers = _without(form.questionnaire, outdated), _without(form.response, outdated)
    listed = {item.members["linkId"] for item in Element({"item": questions}).items()}
    questions += [question(features[name]) for name in given if name not in listed]
    if warnings := " ".join(warning["detail"] for warning in step.get("warnings", ())):
        questions.append({"linkId": warning_id, "text": warnings, "type": "display"})
    if step["ask"] and step["ask"]["feature"] not in listed:
        questions.append(question(features[step["ask"]["feature"]]))
    if not step["ask"]:
        decision = {"linkId": decision_id, "text": "Decision"}
        questions.append(decision | {"type": "string", "readOnly": True})
        answers.append(decision | {"answer": [{"valueString": step["decision"]}]})

    questionnaire = _pinned(form, number) | {"item": questions}
    contained = form.response.members["contained"]
    others = [other for other in contained if other is not form.questionnaire.members]
    return _with_items(form.response, answers) | {
        "contained": [questionnaire, *others],
        "questionnaire": f"#{questionnaire['id']}",
        "status": "in-progress" if step["ask"] else "completed",
    }


def _free(link_id: str, features: dict[str, Json]) -> str:
    while link_id in features:
        link_id += "_"
    return link_id


def _read_answers(form: Form, features: dict[str, Json], decision_id: str) -> dict[str, _Given]:
    given: dict[str, _Given] = {}
    for item in form.response.items():
        name = item.members["linkId"]
        if name in features:
            value = answer_to(item, features[name])
            if value is not None and given.setdefault(name, _Given(item, value)).item is not item:
                raise item.wrong(f"{quoted(name)} is answered twice. Keep one.", "linkId")
        elif name != decision_id and is_answered(item):
            raise item.wrong(unknown("feature", name, features), "linkId")
    # A bare number is in the unit that its question showed.
    for item in form.questionnaire.items():
        if item.members["linkId"] in given:
            check_stated_unit(item, features[item.members["linkId"]])
    return given


def _classify(model: Model, given: dict[str, _Given]) -> Json:
    answers = {name: value for name, (_, value) in given.items() if value is not ABSENT}
    try:
        return classify(model, {"answers": answers, "unavailable": [*given.keys() - answers]})
    except Refusal as error:
        faults = []
        for fault in error.faults:
            name = str(fault.path[-1])
            faults.append(Fault(given[name].item.path, f"{quoted(name)}: {fault.detail}"))
        if error.code == "invalid_request":
            raise refusal(faults) from None
        raise Refusal(error.code, error.detail, faults) from None


def _without(holder: Element, link_ids: set[str]) -> list[Json]:
    """Its items less those, at any depth. One that has others within it stays, to hold them."""
    kept = []
    for item in holder.children("item"):
        members = _with_items(item, _without(item, link_ids))
        nests = "item" in members or any("item" in one.members for one in item.children("answer"))
        if nests or members["linkId"] not in link_ids:
            is_empty_group = members.get("type") == "group" and not nests
            kept += [] if is_empty_group else [members]
    return kept


def _with_items(holder: Element, items: list[Json]) -> Json:
    members = holder.members | {"item": items}
    return {name: value for name, value in members.items() if value not in _EMPTY}


def _pinned(form: Form, number: int) -> Json:
    """The adaptive profile wants a title and a status, and forbids a `url`."""
    usual = {"resourceType": "Questionnaire", "id": "q", "title": form.model, "status": "active"}
    own = {name: value for name, value in form.questionnaire.members.items() if value not in _EMPTY}
    own.pop("url", None)
    return usual | own | {"version": str(number), "derivedFrom": [f"{form.url}|{number}"]}
