"""Ranges of numbers in a cell of a diagnostic or decision table."""

import math
import re
import sys
from typing import NamedTuple

from asknext.formats.tables.table import number_label

_SYMBOLS = str.maketrans(
    {"\u2264": "<=", "\u2265": ">=", "\u2212": "-", "\u2013": "-", "\u2014": "-", "\xa0": " "}
)
_PHRASES = {
    "=<": "<=",
    "=>": ">=",
    "at most": "<=",
    "up to": "<=",
    "at least": ">=",
    "less than": "<",
    "under": "<",
    "below": "<",
    "more than": ">",
    "greater than": ">",
    "over": ">",
    "above": ">",
}
_PHRASE = re.compile(rf"(?<![a-z])(?:{'|'.join(_PHRASES)})(?![a-z])", re.IGNORECASE)
_OPEN_END = re.compile(r" (?:or|and) (?:(more|above|over|up)|less|below|under)\b", re.IGNORECASE)
_UNIT = re.compile(
    r"(?<=\d) ?(?!(?i:to|and|or)\b|[eE][-+]?\d)((?:[^\W\d_]|[%°])(?:[^\W\d_]|[/°]){0,11})"
)
_NUMBER = r"([-+]?(?:\d{1,40}(?:\.\d{1,40})?|\.\d{1,40})(?:e[-+]?\d{1,3})?)"
_COMPARISON = re.compile(rf"([<>]=?|=|) ?{_NUMBER}")
_SPAN = re.compile(rf"(?:from )?{_NUMBER} ?(?:-|to|\.\.\.?) ?{_NUMBER}")
_BETWEEN = re.compile(rf"between {_NUMBER} and {_NUMBER}")
_BRACKETS = re.compile(rf"([(\[]) ?{_NUMBER} ?[,;] ?{_NUMBER} ?([)\]])")
_CHAIN = re.compile(rf"{_NUMBER} ?<(=?) ?x ?<(=?) ?{_NUMBER}")
_TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
_LONGEST = 2_000
_FORMS = "Write a number, or a range such as <5, 5-10 or > 3 and <= 7."


class Unclear(ValueError):
    """A cell that cannot be read, or can in two ways. The message follows the cell's text."""


class NotNumbers(Unclear):
    """The cell looks like neither a number nor a range."""


class Range(NamedTuple):
    """As on a tree's edge, a number equal to `up_to` is in, and one equal to `above` is not."""

    above: float
    up_to: float

    @property
    def is_point(self) -> bool:
        return self.above == _before(self.up_to)


class Ranges(NamedTuple):
    ranges: list[Range]
    units: set[str]


def _before(number: float) -> float:
    return math.nextafter(number, -math.inf)


def write_range(above: float, up_to: float) -> str:
    """The cell for the numbers over `above` and at most `up_to`. It reads back exactly."""

    def shortest(cut: float, sign: str, sign_for_next: str) -> str:
        own, following = number_label(float(cut)), number_label(math.nextafter(cut, math.inf))
        # Only a cut that is made from `< 5` is much longer to write than the next number.
        much_shorter = len(following) + 3 < len(own)
        return f"{sign_for_next} {following}" if much_shorter else f"{sign} {own}"

    if math.isfinite(up_to) and Range(above, up_to).is_point:
        return number_label(float(up_to))
    ends = [(above, ">", ">="), (up_to, "<=", "<")]
    return " and ".join(shortest(*end) for end in ends if math.isfinite(end[0]))


def read_ranges(cell: str) -> Ranges:
    if len(cell) > _LONGEST:
        raise NotNumbers(f"is too long for a range. {_FORMS}")
    text = " ".join(cell.translate(_SYMBOLS).split())
    text = _OPEN_END.sub(lambda end: "+" if end[1] else "-", text)
    text = _PHRASE.sub(lambda phrase: _PHRASES.get(phrase[0].lower(), ""), text)
    units = set(_UNIT.findall(text))
    if "k" in units:
        raise NotNumbers("is not a plain number. Write thousands out in full.")
    text = _UNIT.sub("", text).lower()
    return Ranges(_with_commas(text) if _TIGHT_COMMA.search(text) else _list(text), units)


def _with_commas(text: str) -> list[Range]:
    """A comma between digits may end an item, start a fraction, or mark thousands."""
    readings = []
    for spelling in (text, _TIGHT_COMMA.sub(".", text)):
        try:
            readings.append(_list(spelling))
        except Unclear:
            readings.append([])
    as_list, as_fractions = readings
    if not (as_list or as_fractions):
        raise NotNumbers(f"is not a number or a range. {_FORMS}")
    # Nobody means "<1,5" as a list.
    if re.search(r",\d{3}(?!\d)", text) or (as_list and as_fractions and text[0] not in "<>"):
        raise Unclear(
            "has a comma that can be read in two ways. Write a fraction with a point, "
            "thousands with no mark, and a list with a space after each comma."
        )
    return as_fractions or as_list


def _list(text: str) -> list[Range]:
    items = [text] if _BRACKETS.fullmatch(text) else re.split(r"[,;|]| or ", text)
    ranges = [_range(item.strip()) for item in items]
    if any(above >= up_to for above, up_to in ranges):
        raise Unclear("has a range with no number in it. Put the lower end first.")
    return ranges


def _range(text: str) -> Range:
    if found := _SPAN.fullmatch(text) or _BETWEEN.fullmatch(text):
        conditions = [f">={found[1]}", f"<={found[2]}"]
    elif found := _BRACKETS.fullmatch(text):
        conditions = [
            f">{'=' * (found[1] == '[')}{found[2]}",
            f"<{'=' * (found[4] == ']')}{found[3]}",
        ]
    elif found := _CHAIN.fullmatch(text):
        conditions = [f">{found[2]}{found[1]}", f"<{found[3]}{found[4]}"]
    elif text.endswith(("+", "-")):
        conditions = [f"{'>' if text[-1] == '+' else '<'}={text[:-1]}"]
    else:
        conditions = re.split(r" ?(?:and|&) ?", text)
    aboves, up_tos = zip(*map(_condition, conditions), strict=True)
    return Range(max(aboves), min(up_tos))


def _condition(text: str) -> Range:
    found = _COMPARISON.fullmatch(text.strip())
    if not found or abs(number := float(found[2]) + 0.0) >= sys.float_info.max:
        raise NotNumbers(f"is not a number or a range. {_FORMS}")
    return {
        "<": Range(-math.inf, _before(number)),
        "<=": Range(-math.inf, number),
        ">": Range(number, math.inf),
        ">=": Range(_before(number), math.inf),
    }.get(found[1], Range(_before(number), number))
