"""Which outcome or class a number or a boolean stands for, in an answer or in a table's cell."""

import math
import re
from collections.abc import Iterable

from asknext.formats.tables.labels import as_typed

_WHOLE = re.compile(r"\s*[-+]?[0-9]{1,500}\s*")
_NUMBER = re.compile(r"\s*[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?\s*")


def value_of(text: str) -> str | float:
    """Equal for two spellings of one number, boolean or text that an upload would make one."""
    if _WHOLE.fullmatch(text):
        return int(text)  # A float cannot tell long codes apart.
    if _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return number
    return text.lower() if text.lower() in ("true", "false") else as_typed(text)


def by_value(names: Iterable[str]) -> dict[str | float, list[str]]:
    alike: dict[str | float, list[str]] = {}
    for name in names:
        alike.setdefault(value_of(name), []).append(name)
    return alike
