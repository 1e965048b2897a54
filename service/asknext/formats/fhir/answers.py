"""An item of a QuestionnaireResponse as an answer for classify."""

import re
from typing import Any

from asknext.formats.fhir.elements import CORE, UNIT, Element
from asknext.formats.fhir.items import codes, unit_of
from asknext.formats.schema import Json
from asknext.formats.wording import quoted

ABSENT = object()

_REASON = CORE + "data-absent-reason"
_REASON_SYSTEMS = (
    "http://terminology.hl7.org/CodeSystem/data-absent-reason",
    "http://terminology.hl7.org/CodeSystem/v3-NullFlavor",
)
_PLAIN = {"valueString": str, "valueBoolean": bool, "valueInteger": int, "valueDecimal": float}
_NUMBERS = ("valueDecimal", "valueInteger", "valueQuantity")
_LITRE = re.compile(r"(?<![^\W\d])([dcmuµμnpf]?)l(?![^\W\d])")


def answer_to(item: Element, feature: Json) -> Any:
    """None if it has none yet, and ABSENT if it has a reason for having none."""
    answers = list(item.children("answer"))
    if len(answers) > 1:
        raise item.wrong("Must hold one answer at most.", "answer")
    for holder in (item, *answers):
        check_stated_unit(holder, feature)
    value = _value(answers[0], feature) if answers else None
    return ABSENT if value is None and _gives_reason(item.members) else value


def is_answered(item: Element) -> bool:
    said = (name for answer in item.children("answer") for name in answer.members)
    return any(name.startswith("value") for name in said) or _gives_reason(item.members)


def check_stated_unit(holder: Element, feature: Json) -> None:
    for extension in holder.extensions(UNIT):
        _check_unit(extension.child("valueCoding"), feature, "code", "display")


def _value(answer: Element, feature: Json) -> Any:
    answer.refuse_modifiers()
    names = [
        n for n, value in answer.members.items() if n.startswith("value") and value is not None
    ]
    if not names:
        return None
    if len(names) > 1:
        raise answer.wrong("Must hold one value.")
    [name] = names
    if name == "valueCoding" and answer.child(name).get("system", str) in _REASON_SYSTEMS:
        return ABSENT
    allowed = _NUMBERS if feature["kind"] == "numeric" else ("valueCoding", *_PLAIN)
    if name not in allowed:
        raise answer.wrong(f"This item takes one of {', '.join(allowed)}.")
    if name in _PLAIN:
        return answer.get(name, _PLAIN[name])
    return (_quantity if name == "valueQuantity" else _outcome)(answer.child(name), feature)


def _outcome(coding: Element, feature: Json) -> str | None:
    code: str | None = coding.get("code", str)
    return (
        coding.get("display", str) if code is None else codes(feature["outcomes"]).get(code, code)
    )


def _quantity(quantity: Element, feature: Json) -> Any:
    if "comparator" in quantity.members:
        raise quantity.wrong("A bound is not a measurement. Send the value.", "comparator")
    _check_unit(quantity, feature, "code", "unit")
    return quantity.get("value", float)


def _check_unit(holder: Element, feature: Json, *names: str) -> None:
    """Letter case tells units apart, as in mU and MU, but the litre is both l and L."""
    unit = unit_of(feature)
    for name in names:
        given = holder.get(name, str)
        if given is not None and _LITRE.sub(r"\1L", given) != _LITRE.sub(r"\1L", unit):
            wanted = f"is in {quoted(unit)}" if unit else "has no unit"
            detail = f"{quoted(feature['name'])} {wanted}, not {quoted(given)}. None is converted."
            raise holder.wrong(detail, name)


def _gives_reason(node: Any) -> bool:
    """FHIR lets the extension sit on the item, the answer, its value or a part of the value."""
    if isinstance(node, dict):
        parts = (part for name, part in node.items() if name != "item")
        return node.get("url") == _REASON or any(map(_gives_reason, parts))
    return isinstance(node, list) and any(map(_gives_reason, node))
