"""YAML as JSON values, without YAML 1.1's guesses.

There `no` is false, `010` is 8, `12:30` is 750 and `1e3` is text. Here a name is what was typed,
and elsewhere only a decimal number is a number. All else stays text, which the service refuses.
"""

import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

MAX_DEPTH = 50
# Aliases may repeat parts of a file, but not turn a few lines into gigabytes. A size is about the
# number of characters that the same value takes in JSON.
MAX_SIZE, MAX_GROWTH, PUNCTUATION = 2**28, 1000, 2

_NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_WHOLE = re.compile("[-+]?[0-9]{1,18}")
_NULLS = ("", "~", "null", "Null", "NULL")
_FLAGS = {"true": True, "false": False}
_HINTS = {"\t": " Indent with spaces, not tabs.", "\xa0": " Replace its no-break spaces."}
_TEXT_TAG = "tag:yaml.org,2002:str"
# What a field holds. A list's own items are always text.
TEXT_FIELDS = frozenset(
    (
        *("actual", "alias", "class", "code", "dataset", "decided", "description", "kind"),
        *("missing_outcome", "name", "question", "system", "table", "target", "unit"),
        *("algorithm", "reject_as", "vote"),
    )
)
COLUMNS_OF_A_PROBLEM = frozenset(("prior", "weight"))  # numbers anywhere else
TEXTS_BY_NAME = frozenset(("cells", "tags"))
NUMBERS_BY_NAME = frozenset(
    ("by_class", "cost_after", "likelihood", "min_recall", "outcome_costs", "probabilities")
)

Steps = tuple[str | int, ...]


class Misread(Exception):
    def __init__(self, detail: str, line: int, column: int) -> None:
        super().__init__(detail)
        self.detail, self.line, self.column = detail, line, column


class _Unquoted(str):
    """A scalar whose type depends on the field that it is used in."""

    __slots__ = ()


def scalar(text: str) -> Any:
    if _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return int(text) if _WHOLE.fullmatch(text) else number
    return None if text in _NULLS else _FLAGS.get(text.lower(), text)


def read(text: str) -> Any:
    """Raises Misread."""
    try:
        return _typed(_Reader(text).document(), "problem")
    except yaml.MarkedYAMLError as error:
        hints = "".join(hint for character, hint in _HINTS.items() if character in text)
        raise _at(error.problem_mark, f"This is not YAML: {error.problem}.{hints}") from None
    except yaml.reader.ReaderError as error:
        before = text[: text.index(chr(int(error.character)))]
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        raise Misread("YAML does not allow this control character.", line, column) from None


def places(text: str) -> Iterator[tuple[Steps, int, int]]:
    """The line and column of each key and list item, while the text is YAML, as most JSON is."""
    steps: list[str | int | None] = []  # None where a key comes next
    try:
        for event in _events(text):
            if isinstance(event, yaml.CollectionEndEvent):
                steps.pop()
            elif not isinstance(event, yaml.NodeEvent) or len(steps) > MAX_DEPTH:
                continue
            elif steps and steps[-1] is None:
                steps[-1] = getattr(event, "value", "")
                yield _place(steps, event)
                continue
            elif not steps or isinstance(steps[-1], int):
                yield _place(steps, event)
            if isinstance(event, yaml.CollectionStartEvent):
                steps.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
            elif steps:
                steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None
    except yaml.YAMLError:
        return


def _events(text: str) -> Iterator[Any]:
    return iter(yaml.CBaseLoader(text).get_event, None)


def _place(steps: list[Any], event: Any) -> tuple[Steps, int, int]:
    return tuple(steps), event.start_mark.line + 1, event.start_mark.column + 1


def _at(mark: Any, detail: str) -> Misread:
    return Misread(detail, mark.line + 1, mark.column + 1)


class _Reader:
    def __init__(self, text: str) -> None:
        self.events = _events(text)
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # the value, its size and its height
        self.most = min(MAX_SIZE, MAX_GROWTH * len(text))
        self.count = self.deepest = 0
        self.numbered = {
            (line, match.start())
            for line, content in enumerate(text.split("\n") if " #" in text else ())
            for match in re.finditer(" #[0-9]", content)
        }

    def document(self) -> Any:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        if next(starts, None) is None:
            return None
        value = self.value(next(self.events), 0)
        for _ in starts:
            event = next(self.events)
            if getattr(event, "value", None) != "":
                raise _at(event.start_mark, "A second document starts here. Keep one to a file.")
        return value

    def value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _at(event.start_mark, "This alias has no complete anchor above. Quote a *.")
            value, size, height = self.anchors[str(event.anchor)]
            self.tally(event, size, depth + height)
            return value
        if event.tag not in (None, _TEXT_TAG):
            raise _at(event.start_mark, "Tags are not read. Quote text that starts with !.")
        count, deepest = self.count, self.deepest
        self.deepest = 0
        self.tally(event, PUNCTUATION + len(getattr(event, "value", "")), depth)
        if isinstance(event, yaml.ScalarEvent):
            value = self.scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self.members()]
        else:
            value = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - count, self.deepest - depth
        self.deepest = max(deepest, self.deepest)
        return value

    def scalar(self, event: Any) -> str:
        if event.style or event.tag:
            return str(event.value)
        # YAML would cut a name such as `pump #2` short, without a word.
        if self.numbered and (event.end_mark.line, event.end_mark.column) in self.numbered:
            detail = "Is this # part of the value? Then use quotes. If not, put a space after it."
            raise _at(event.end_mark, detail)
        return _Unquoted(event.value)

    def tally(self, event: Any, size: int, depth: int) -> None:
        self.count += size
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise _at(event.start_mark, f"This nests more than {MAX_DEPTH} deep.")
        if self.count > self.most:
            raise _at(event.start_mark, f"The file expands to more than {self.most:,} characters.")

    def members(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self.members():
            key, value = self.value(event, depth), self.value(next(self.events), depth)
            if not isinstance(key, str):
                raise _at(event.start_mark, "A key must be text. Put it in quotes.")
            if key == "<<" and isinstance(key, _Unquoted):
                for part in value if isinstance(value, list) else [value]:
                    if not isinstance(part, dict):
                        raise _at(event.start_mark, "Only mappings can be merged with <<.")
                    merged |= {name: each for name, each in part.items() if name not in merged}
            elif key in own:
                raise _at(event.start_mark, repeated(key))
            else:
                own[str(key)] = value
        return merged | own if merged else own


def repeated(key: str) -> str:
    return f"{key!r} is given twice. Keep one."


def _typed(value: Any, field: str, is_text: bool = False) -> Any:
    if isinstance(value, _Unquoted):
        return str(value) if is_text and value not in _NULLS else scalar(str(value))
    if isinstance(value, list):
        return [_typed(item, "", is_text=True) for item in value]
    if not isinstance(value, dict):
        return value
    if field in TEXTS_BY_NAME or field in NUMBERS_BY_NAME:
        return {key: _typed(item, field, field in TEXTS_BY_NAME) for key, item in value.items()}
    texts = TEXT_FIELDS | COLUMNS_OF_A_PROBLEM if field == "problem" else TEXT_FIELDS
    return {key: _typed(item, key, key in texts) for key, item in value.items()}


def written(name: str) -> str:
    """A name on one line, in quotes unless every YAML reader takes it for the same text."""
    bare = re.fullmatch(r"[^\W\d_][\w .-]*\w", name) and yaml.safe_load(name) == name
    if bare:
        return name
    escaped = not name.isprintable()
    return yaml.dump(name, default_style='"', allow_unicode=not escaped, width=math.inf).strip()
