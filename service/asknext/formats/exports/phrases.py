"""How names, numbers and conditions read, in the exports that are for people."""

import re
from functools import lru_cache

from asknext.formats.exports.conditions import ANY_NUMBER, Condition, Intervals, Outcomes
from asknext.formats.exports.view import Node, View
from asknext.formats.schema import Json
from asknext.formats.tables.ranges import write_range

ANY_RESULT = "any result"
ANY_OTHER = "any other"
PLANNED = "planned when asked"
# Control characters, line breaks, marks that reorder the text around them, and what XML forbids.
_UNSEEN = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
_MISLEADING = re.compile(rf'[",]|\.\.|^\s|\s$|\s\s|^({ANY_RESULT}|{ANY_OTHER})$|{_UNSEEN.pattern}')
_SIGNS = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}
_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: _ESCAPES.get(found[0], rf"\u{ord(found[0]):04x}"), text)


@lru_cache(4096)
def name(text: str) -> str:
    """As a JSON string, if bare it could be taken for two names or for a part of the layout."""
    if not _MISLEADING.search(text):
        return text
    return '"' + visible(text.replace("\\", r"\\").replace('"', r"\"")) + '"'


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1 - 1e-9:
        return "over 99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def share_of(node: Node) -> str:
    """A tree decides even on answers that cannot occur together, which classify refuses."""
    return percent(node.share) if node.share else "0%: not expected, check the answers"


def unit_of(feature: Json) -> str:
    return f" ({visible(feature['unit'])})" if feature.get("unit") else ""


def price(node: Node) -> str:
    least, most = (f"{amount:.12g}" for amount in node.prices)
    if node.again:
        return "already known"
    return f"price {least}" if least == most else f"price {least} to {most}"


def ranges(intervals: Intervals) -> list[str]:
    """With every digit that a threshold needs, as in `> 1.5 and <= 3`."""
    return [write_range(*ends) for ends in intervals.ends]


def says_nothing(feature: Json, condition: Condition) -> bool:
    if isinstance(condition, Intervals):
        return condition == ANY_NUMBER
    return len(condition) == len(feature["outcomes"])


def alternatives(condition: Condition) -> list[str]:
    if isinstance(condition, Outcomes):
        return [name(outcome) for outcome in condition.names]
    return [re.sub("[<>]=?", lambda sign: _SIGNS[sign[0]], each) for each in ranges(condition)]


def remarks(view: View) -> list[str]:
    """What a reader must know if the view is less than the whole tree."""
    lines = []
    if view.root:
        lines.append(f"From node {view.root}, for cases with these answers:")
        for asked, condition in view.given.items():
            feature = view.features[asked]
            answers = [ANY_RESULT] if says_nothing(feature, condition) else alternatives(condition)
            lines.append(f"{name(asked)}{unit_of(feature)}: {', '.join(answers)}")
    if cut := view.cut:
        places = "1 place" if len(cut) == 1 else f"{len(cut):,} places"
        lines.append(
            f"Cut at depth {cut[0].level}, in {places}. Each names the node to go on from."
        )
    return lines
