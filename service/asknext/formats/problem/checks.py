"""Small checks that the rules of a problem are made of.

The rules read a problem in which each value of the wrong shape has been replaced by None. Such a
value is already reported, so they say nothing that depends on it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from asknext.errors import Fault
from asknext.formats.problem.limits import SUM_TOLERANCE
from asknext.formats.schema import Json, Path
from asknext.formats.wording import listed, quoted, unknown

T = TypeVar("T")
Faults = Iterator[Fault]


class Names:
    """The names of one kind that a problem declares, each with its place."""

    def __init__(self, noun: str, names: Sequence[str | None] | None) -> None:
        self.noun = noun
        self.places = {name: place for place, name in sound(names)}
        # While a declaration is faulty or repeated, an unknown name may be the one it meant.
        self.complete = names is not None and len(self.places) == len(names)

    def lacks(self, name: str | None) -> bool:
        return self.complete and name is not None and name not in self.places

    def check(self, name: str | None, path: Path) -> Faults:
        if name is not None and self.lacks(name):
            yield Fault(path, unknown(self.noun, name, self.places))

    def check_list(self, names: Sequence[str | None] | None, path: Path) -> Faults:
        yield from repeats(names, path)
        for place, name in sound(names):
            yield from self.check(name, (*path, place))

    def check_keys(self, by_name: Json | None, path: Path) -> Faults:
        for name, value in (by_name or {}).items():
            if value is not None:
                yield from self.check(name, (*path, name))


def sound(items: Iterable[T | None] | None) -> Iterator[tuple[int, T]]:
    """The items that are not yet reported, with their places."""
    return ((place, item) for place, item in enumerate(items or ()) if item is not None)


def each(items: list[Json | None] | None, key: str) -> list[Any] | None:
    """One field of every item."""
    return None if items is None else [item and item.get(key) for item in items]


def repeats(names: Sequence[str | None] | None, path: Path, *field: str) -> Faults:
    first: dict[str, int] = {}
    for place, name in sound(names):
        if first.setdefault(name, place) != place:
            detail = f"{quoted(name)} is already item {first[name]}. Give each name once."
            yield Fault((*path, place, *field), detail)


def misplaced(item: Json, keys: Iterable[str], path: Path, reason: str) -> Faults:
    for key in keys:
        if item.get(key) not in (None, [], {}):
            yield Fault((*path, key), f"`{key}` {reason}")


def sums_to_one(total: float) -> bool:
    # The margin lets in 0.33 three times, which floats put a hair outside.
    return abs(total - 1) <= SUM_TOLERANCE + 1e-9


def wrong_sum(subject: str, total: float, path: Path) -> Fault:
    return Fault(path, f"{subject} sum to {total:.6g}. Make that 1, to within {SUM_TOLERANCE}.")


def links(features: list[Json | None] | None, key: str, names: Names) -> Faults:
    """Each feature's list under `key` names other features, and leads round no cycle."""
    edges = []
    for source, feature in sound(features):
        yield from names.check_list(feature.get(key), ("features", source, key))
        for place, name in sound(feature.get(key)):
            if name == feature["name"]:
                yield Fault(("features", source, key, place), f"It is in its own `{key}`.")
            elif names.complete and name in names.places:
                edges.append((source, names.places[name]))
    for cycle in _cycles(edges, list(names.places)):
        detail = f"`{key}` goes round in a cycle among {listed(cycle)}. Remove one of the links."
        yield Fault(("features", names.places[cycle[0]], key), detail)


def _cycles(edges: list[tuple[int, int]], names: list[str]) -> list[list[str]]:
    if not edges:
        return []
    graph = coo_array((np.ones(len(edges)), np.transpose(edges)), shape=(len(names), len(names)))
    components: dict[int, list[str]] = {}
    for name, label in zip(names, connected_components(graph, connection="strong")[1], strict=True):
        components.setdefault(label, []).append(name)
    return [members for members in components.values() if len(members) > 1]
