"""A problem in a JSON or YAML file, and the places in it that faults point at."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from asknext.cli import yaml_values
from asknext.cli.remote import Failure, Json
from asknext.cli.yaml_values import Misread
from asknext.client import Invalid, JobFailed
from asknext.errors import Fault

MAX_BYTES = 256 * 2**20
_EXCERPT = 100


class ProblemFile:
    """Holds a problem, or a whole build request with the problem under `problem`."""

    def __init__(self, path: Path) -> None:
        self.name, self.text = str(path), _text_of(path)
        suffix = path.suffix.lower()
        like_json = suffix not in (".yaml", ".yml") and re.match(r"\s*\{", self.text)
        try:
            read = _read_json if suffix == ".json" or like_json else yaml_values.read
            document = read(self.text)
            if not isinstance(document, dict):
                detail = "A problem has fields such as `features`. `asknext init` writes one."
                raise Misread(detail, 1, 1)
        except Misread as error:
            fault = {"detail": error.detail} | self._place(error.line, error.column, self._lines())
            raise Failure("unreadable_problem", error.detail, [fault]) from None
        self.root = () if "problem" in document else ("problem",)
        self.problem: Json = document if self.root else document.pop("problem")
        self.options: Json = {} if self.root else document

    @contextmanager
    def placing_faults(self) -> Iterator[None]:
        try:
            yield
        except (Invalid, JobFailed) as error:
            faults = [fault._asdict() for fault in error.errors]
            raise Failure(error.code, error.detail, self._placed(faults)) from None

    def _placed(self, faults: list[Json]) -> list[Json]:
        """A fault in a field that the file lacks is placed at what should hold it."""
        ways = [_ways_to(fault["pointer"]) for fault in faults]
        wanted = {pointer for way in ways for pointer in way}
        found = {}
        for steps, line, column in yaml_values.places(self.text) if wanted else ():
            if (pointer := Fault((*self.root, *steps), "").pointer) in wanted:
                found[pointer] = line, column
                if len(found) == len(wanted):
                    break
        lines = self._lines()
        for fault, way in zip(faults, ways, strict=True):
            if nearest := next((pointer for pointer in way if pointer in found), None):
                fault |= self._place(*found[nearest], lines)
                if lacking := fault["pointer"].removeprefix(nearest):
                    fault["detail"] = f"{lacking[1:]}: {fault['detail']}"
            elif fault["pointer"] == "/dataset":
                fault["detail"] += " Give a DATA file after PROBLEM, or --dataset."
        return sorted(faults, key=lambda fault: (fault.get("line", 0), fault.get("column", 0)))

    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def _place(self, line: int, column: int, lines: list[str]) -> Json:
        text = lines[line - 1] if line <= len(lines) else ""
        start = 0 if len(text) <= _EXCERPT else column - 1
        excerpt = text[start : start + _EXCERPT].strip()
        return {"file": self.name, "line": line, "column": column, "text": excerpt}


def _ways_to(pointer: str) -> list[str]:
    """The pointer, and then those of all that hold it."""
    steps = pointer.split("/")
    return ["/".join(steps[:length]) for length in range(len(steps), 1, -1)]


def _text_of(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Failure("too_large", f"{path} is over {MAX_BYTES >> 20} MiB. Is it the data file?")
    try:
        return data.decode(json.detect_encoding(data[:4])).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        detail = f"{path} is not Unicode text at line {line}. Save the problem as UTF-8."
        raise Failure("unreadable_problem", detail) from None


def _read_json(text: str) -> Any:
    def without_repeats(members: Iterable[tuple[str, Any]]) -> Json:
        found: Json = {}
        for key, value in members:
            if key in found:
                raise Misread(yaml_values.repeated(key), *_first_repeat(text, key))
            found[key] = value
        return found

    try:
        # NaN and Infinity stay text, which the service refuses at its place.
        return json.loads(text, object_pairs_hook=without_repeats, parse_constant=str)
    except json.JSONDecodeError as error:
        raise Misread(f"This is not JSON: {error.msg}.", error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        raise Misread(
            "This nests too deep, or has a number of thousands of digits.", 1, 1
        ) from None


def _first_repeat(text: str, key: str) -> tuple[int, int]:
    seen = set()
    for steps, line, column in yaml_values.places(text):
        if steps[-1:] == (key,):
            if steps in seen:
                return line, column
            seen.add(steps)
    return 1, 1
