"""How names, numbers and conditions read, in the exports that are for people."""

import re
from functools import lru_cache

from asknext.formats.exports.view import Condition, Interval, Node, View
from asknext.formats.schema import Json

ANY_RESULT = "any result"
ANY_OTHER = "any other"
# Control characters, line breaks, marks that reorder the text around them, and what XML forbids.
_UNSEEN = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
_MISLEADING = re.compile(rf'[",]|\.\.|^\s|\s$|\s\s|^({ANY_RESULT}|{ANY_OTHER})$|{_UNSEEN.pattern}')
_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: _ESCAPES.get(found[0], rf"\u{ord(found[0]):04x}"), text)


@lru_cache(4096)
def name(text: str) -> str:
    """As a JSON string, if bare it could be taken for two names or for a part of the layout."""
    if not _MISLEADING.search(text):
        return text
    return '"' + visible(text.replace("\\", r"\\").replace('"', r"\"")) + '"'


def exact(number: float) -> str:
    """The fewest digits that stand for this very float."""
    return repr(number).removesuffix(".0")


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1 - 1e-9:
        return "over 99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def unit_of(feature: Json) -> str:
    return f" ({visible(feature['unit'])})" if feature.get("unit") else ""


def price(node: Node) -> str:
    least, most = (f"{amount:.12g}" for amount in node.prices)
    if node.again:
        return "already known"
    return f"price {least}" if least == most else f"price {least} to {most}"


def bounds(interval: Interval, above: str = "above", at_most: str = "at most") -> list[str]:
    ends = zip((above, at_most), interval, strict=True)
    return [f"{word} {exact(end)}" for word, end in ends if end is not None]


def says_nothing(feature: Json, condition: Condition) -> bool:
    if isinstance(condition, Interval):
        return condition == (None, None)
    return len(condition) == len(feature["outcomes"])


def in_words(condition: Condition) -> str:
    if isinstance(condition, Interval):
        return " and ".join(bounds(condition))
    return ", ".join(map(name, condition))


def remarks(view: View) -> list[str]:
    """What a reader must know if the view is less than the whole tree."""
    lines = []
    if view.root:
        lines.append(f"From node {view.root}, for cases with these answers:")
        features = {feature["name"]: feature for feature in view.features}
        for asked, condition in view.given.items():
            answer = ANY_RESULT if says_nothing(features[asked], condition) else in_words(condition)
            lines.append(f"{name(asked)}{unit_of(features[asked])}: {answer}")
    if cut := view.cut:
        places = "1 place" if len(cut) == 1 else f"{len(cut):,} places"
        lines.append(
            f"Cut at depth {cut[0].level}, in {places}. Each names the node to go on from."
        )
    return lines
