"""The words and colours of a drawing, whichever language it is written in."""

import textwrap
from functools import lru_cache
from typing import NamedTuple

from asknext.formats.exports import phrases
from asknext.formats.exports.conditions import Intervals
from asknext.formats.exports.view import Branch, Node, View

INK, FAINT_INK = "#1f2933", "#52606d"
_LINE_CHARACTERS = 32
_LISTED_OUTCOMES = 6


class Colours(NamedTuple):
    fill: str
    border: str


_ASK, _CUT = Colours("#e9edf2", "#7b8794"), Colours("#ffffff", "#7b8794")
_DECISIONS = (
    Colours("#d9e8fa", "#3b78b8"),
    Colours("#fde4c8", "#c9741a"),
    Colours("#d6f0dc", "#3a8f52"),
    Colours("#e9defa", "#7e57b8"),
    Colours("#fbdcdc", "#c24a4a"),
    Colours("#d2f0f0", "#2b8a8a"),
    Colours("#faf2c4", "#a38a12"),
    Colours("#fadcf0", "#b8508f"),
    Colours("#eadfd5", "#8a6748"),
    Colours("#e4ecc6", "#73872b"),
)


class Label(NamedTuple):
    heading: list[str]
    details: list[str]


def colours(node: Node) -> Colours:
    if node.kind == "decide":
        return _DECISIONS[node.decision % len(_DECISIONS)]
    return _ASK if node.kind == "ask" else _CUT


def node_label(view: View, node: Node) -> Label:
    share = phrases.percent(node.share)
    if node.kind == "decide":
        return Label(wrapped(view.decisions[node.decision]), wrapped(phrases.share_of(node), 20))
    if node.kind == "plan":
        return Label([phrases.PLANNED], [share])
    heading = wrapped(node.feature["name"] + phrases.unit_of(node.feature))
    details = [f"{phrases.price(node)} · {share}"]
    if node.kind == "cut":
        details.append(f"cut: go on from node {node.id}")
    return Label(heading, details)


def branch_label(node: Node, branch: Branch) -> list[str]:
    condition = branch.condition
    if len(node.branches) == 1:
        return [phrases.ANY_RESULT]
    if isinstance(condition, Intervals):
        ranges = "\nor ".join(phrases.ranges(condition)).replace(" and ", "\nand ")
        return ranges.replace("<=", "≤").replace(">=", "≥").split("\n")
    if len(condition) > _LISTED_OUTCOMES and branch is max(node.branches, key=lambda b: len(b[0])):
        return [phrases.ANY_OTHER]
    if len(condition) == 1 and condition.names != (phrases.ANY_OTHER,):
        return wrapped(condition.names[0])
    return wrapped(", ".join(phrases.alternatives(condition)))


@lru_cache(4096)
def wrapped(text: str, width: int = _LINE_CHARACTERS) -> list[str]:
    lines = (phrases.visible(line) for line in text.replace("\r\n", "\n").split("\n"))
    parts = [part for line in lines for part in textwrap.wrap(line, width, break_on_hyphens=False)]
    return parts or [phrases.name(text)]


def caption(view: View) -> Label:
    return Label(
        [view.title], [part for line in phrases.remarks(view) for part in wrapped(line, 90)]
    )
