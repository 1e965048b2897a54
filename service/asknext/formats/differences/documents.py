"""What differs between two JSON documents, with list items addressed by their names."""

import math
from collections.abc import Iterator
from typing import Any

from asknext.formats.schema import Json

_ROUNDING = 1e-12


def changes(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[Json]:
    if before == after:
        return
    change = {"path": path, "before": before, "after": after}
    old, new = _by_name(before), _by_name(after)
    if old is not None and new is not None:
        for name in old | new:
            yield from changes(old.get(name), new.get(name), (*path, name))
        # The order of classes and features breaks ties.
        moved = [name for name in old if name in new] != [name for name in new if name in old]
        if moved and isinstance(before, list):
            yield change | {"before": list(old), "after": list(new)}
    elif {type(before), type(after)} <= {int, float}:
        if not math.isclose(before, after, rel_tol=_ROUNDING):
            yield change | {"change": after - before}
    else:
        yield change


def _by_name(value: Any) -> Json | None:
    """None for a value that is compared whole."""
    if isinstance(value, dict):
        return value
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        return None
    if all("name" in item for item in value):
        return {item["name"]: item for item in value}
    if all("decided" in item for item in value):
        losses: Json = {}
        for entry in value:
            losses.setdefault(entry["actual"], {})[entry["decided"]] = entry["loss"]
        return losses
    return None
