"""Reading FHIR's JSON. Its resources are open, so only the parts that are used are checked."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from asknext.errors import Fault, Refusal
from asknext.formats.schema import Json, Path, refusal

CORE = "http://hl7.org/fhir/StructureDefinition/"
SDC = "http://hl7.org/fhir/uv/sdc/"
UNIT = CORE + "questionnaire-unit"

_KINDS = {
    str: "a string",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "an object",
}


class Element(NamedTuple):
    """An object in a request, and where it is."""

    members: Json
    path: Path = ()

    def wrong(self, detail: str, *steps: str | int) -> Refusal:
        return refusal([Fault((*self.path, *steps), detail)])

    def get(self, name: str, kind: type) -> Any:
        """None if it is left out."""
        value = self.members.get(name)
        if value is None or type(value) is kind or (kind is float and type(value) is int):
            return value
        raise self.wrong(f"Must be {_KINDS[kind]}.", name)

    def child(self, name: str) -> "Element":
        """Empty if it is left out."""
        return Element(self.get(name, dict) or {}, (*self.path, name))

    def children(self, name: str) -> Iterator["Element"]:
        for place, members in enumerate(self.get(name, list) or ()):
            if not isinstance(members, dict):
                raise self.wrong("Must be an object.", name, place)
            yield Element(members, (*self.path, name, place))

    def extensions(self, url: str) -> list["Element"]:
        return [found for found in self.children("extension") if found.get("url", str) == url]

    def items(self) -> Iterator["Element"]:
        """At every depth, in the order written. Items nest in groups, and in answers."""
        for item in self.children("item"):
            item.refuse_modifiers()
            if not item.get("linkId", str):
                raise item.wrong("Every item needs one.", "linkId")
            yield item
            for holder in (*item.children("answer"), item):
                yield from holder.items()

    def refuse_modifiers(self) -> None:
        """FHIR forbids ignoring these, since one may reverse what its element says."""
        if self.members.get("modifierExtension"):
            raise self.wrong("No modifier extension is understood. Remove it.", "modifierExtension")
