"""The cells of a diagnostic or decision table: reading them, and writing them to be read back.

A name in double quotes, spelt as in JSON, is taken letter for letter.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from asknext.formats.tables.labels import GAP_MARKS, spelling_key
from asknext.formats.tables.ranges import Unclear
from asknext.formats.wording import listed, quoted, unknown

ANY = {"-", "--", "\u2013", "\u2014", "*", "?", "any", "either", "n/a", "don't care", "dont care"}
ELSE = {"else", "otherwise"}
# Each word for yes, with its word for no.
YES_AND_NO = {"yes": "no", "y": "n", "true": "false"}
NEGATION = re.compile(r"(?:not\s|!=|<>|\u2260)\s*(.+)", re.IGNORECASE | re.DOTALL)

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
# From the loosest to the tightest, so that "on/off, open" can hold the outcome "on/off".
_SEPARATORS = [
    re.compile(rf"(?<![^\s,;|/]){_QUOTED}|({separator})", re.IGNORECASE)
    for separator in (r"[;|\n]", r",(?:\s?or\s)?", r"\sor\s", "/")
]
_PLAIN = re.compile(r"[^\W_][\w.%()]*(?:[ -][\w.%()]+)*")
_SPECIAL = {*ANY, *ELSE, *map(spelling_key, GAP_MARKS)}
# What an upload could take for a row of totals, or a spreadsheet for a date.
_RISKY = re.compile(r"(?i)(grand|sub|tota|sum|gesamt|mean|average|median|not ).*|.* or .*|\d+-.*")
_DECIMAL = re.compile(r"(-?\d+)(?:\.0*|(\.\d*[1-9])0*)")


def write_name(name: str) -> str:
    """A header, a class or an outcome. No spreadsheet takes the result for a formula."""
    plain = _PLAIN.fullmatch(name) and not _RISKY.fullmatch(name) and key(name) not in _SPECIAL
    return name if plain else in_quotes(name)


def write_names(names: Sequence[str]) -> list[str]:
    """Classes or outcomes, with those in quotes that would be read as spellings of one."""
    groups = [key(name) if truth(name) is None else truth(name) for name in names]
    sizes = Counter(groups)
    return [
        write_name(name) if sizes[group] == 1 else in_quotes(name)
        for name, group in zip(names, groups, strict=True)
    ]


def write_outcomes(chosen: Sequence[str], outcomes: Sequence[str]) -> str:
    """The cell for some of a feature's outcomes; empty for all of them."""
    if len(chosen) == len(outcomes):
        return ""
    written = dict(zip(outcomes, write_names(outcomes), strict=True))
    cell = ", ".join(written[name] for name in chosen)
    is_an_outcome = len(chosen) > 1 and key(cell) in map(key, outcomes)
    return ", ".join(map(in_quotes, chosen)) if is_an_outcome else cell


def in_quotes(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def literal(text: str) -> str | None:
    """The name that a text in quotes stands for."""
    if text.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text))
    return None


def key(text: str) -> str:
    """Equal for spellings that differ only in case, spacing, or zeros that end a fraction."""
    number = _DECIMAL.fullmatch(text)
    return number[1] + (number[2] or "") if number else spelling_key(text)


def truth(text: str) -> bool | None:
    word = key(text)
    return True if word in YES_AND_NO else False if word in YES_AND_NO.values() else None


def split(text: str, level: int) -> list[str]:
    """At the separators of one level that are outside quotes."""
    parts, start = [], 0
    for found in _SEPARATORS[level].finditer(text):
        if found[1]:
            parts.append(text[start : found.start()])
            start = found.end()
    return [part for part in map(str.strip, [*parts, text[start:]]) if part]


def items(cell: str) -> list[str]:
    """A cell's items, split at every separator but the slash."""
    parts = [cell]
    for level in range(len(_SEPARATORS) - 1):
        parts = [item for part in parts for item in split(part, level)]
    return parts


def alternatives(item: str) -> list[str]:
    return split(item, len(_SEPARATORS) - 1)


class Spellings:
    """Finds declared names as people write them. An exact spelling wins over any other reading."""

    def __init__(self, noun: str, names: Sequence[str]) -> None:
        self._noun, self._names = noun, names
        self._exact = {name: place for place, name in enumerate(names)}
        self._alike: dict[str | bool | None, list[int]] = defaultdict(list)
        for place, name in enumerate(names):
            self._alike[key(name)].append(place)
        if noun == "outcome" and {True, False} <= set(map(truth, names)):
            for place, name in enumerate(names):
                self._alike[truth(name)].append(place)
            self._alike.pop(None, None)

    def find(self, text: str) -> int | None:
        if (name := literal(text)) in self._exact:
            return self._exact[name]
        if text in self._exact:
            return self._exact[text]
        places = self._alike.get(key(text)) or self._alike.get(truth(text), [])
        if len(places) > 1:
            could_be = listed([self._names[place] for place in places])
            raise Unclear(f"could mean any of {could_be}. Spell it exactly as one of them.")
        return places[0] if places else None

    def one(self, text: str) -> int:
        if (place := self.find(text)) is None:
            name = literal(text) or text
            raise Unclear(f"does not fit the problem. {unknown(self._noun, name, self._names)}")
        return place

    def several(self, cell: str) -> set[int] | None:
        """The places of the names in a cell; None for any."""
        if (place := self.find(cell)) is not None:
            return {place}
        if key(cell) in ANY:
            return None
        negated = NEGATION.fullmatch(cell)
        if negated and self.find(items(cell)[0]) is None:
            if len(items(cell)) > 1:
                raise Unclear("leaves open how far the negation goes. List the outcomes instead.")
            places = set(range(len(self._names))) - set(self._each(negated[1], 0))
        else:
            places = set(self._each(cell, 0))
        if not places:
            raise Unclear(f"allows no {self._noun}. Leave it empty if it means {quoted('any')}.")
        return places

    def _each(self, text: str, level: int) -> Iterator[int]:
        if level == len(_SEPARATORS) or self.find(text) is not None:
            yield self.one(text)
        else:
            for part in split(text, level):
                yield from self._each(part, level + 1)
