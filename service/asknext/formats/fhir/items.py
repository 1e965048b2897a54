"""A feature as an item of a Questionnaire."""

from string import punctuation
from urllib.parse import quote

from asknext.formats.fhir.elements import CORE, UNIT
from asknext.formats.schema import Json


def codes(outcomes: list[str]) -> dict[str, str]:
    """Each outcome by its code, which is its name unless a name's spaces are not a code's."""
    are_codes = all(name == _single_spaced(name) for name in outcomes)
    return {name if are_codes else quote(name): name for name in outcomes}


def unit_of(feature: Json) -> str:
    return _single_spaced(feature.get("unit", ""))


def question(feature: Json) -> Json:
    name = feature["name"]
    item = {"linkId": name, "text": feature.get("question", "").strip() or name, "required": True}
    if "code" in feature:
        [code] = codes([feature["code"]["code"]])
        item["code"] = [{"system": quote(feature["code"]["system"], punctuation), "code": code}]
    if feature["kind"] == "categorical":
        options = [
            {"valueCoding": {"code": code, "display": outcome}}
            for code, outcome in codes(feature["outcomes"]).items()
        ]
        return item | {"type": "choice", "answerOption": options}
    unit = unit_of(feature)
    extensions = [{"url": UNIT, "valueCoding": {"code": unit, "display": unit}}] if unit else []
    extensions += [
        {"url": f"{CORE}{end}Value", "valueDecimal": feature[end]}
        for end in ("min", "max")
        if end in feature
    ]
    return item | {"type": "decimal"} | ({"extension": extensions} if extensions else {})


def _single_spaced(text: str) -> str:
    return " ".join(text.split())
