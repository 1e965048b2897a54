"""Phrases that refusals share. Each stays short however long the caller's input is."""

from bisect import bisect
from collections.abc import Collection
from difflib import get_close_matches
from itertools import islice

_SHOWN_CHARACTERS = 60
_SHOWN_NAMES = 10
_COMPARED_EACH_SIDE = 15


def quoted(text: str) -> str:
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "...")


def listed(names: Collection[str]) -> str:
    shown = ", ".join(map(quoted, islice(names, _SHOWN_NAMES)))
    hidden = len(names) - _SHOWN_NAMES
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown


def unknown(noun: str, name: str, allowed: Collection[str]) -> str:
    """Says that there is no such name, suggests the nearest, and lists what is allowed."""
    if not allowed:
        return f"Unknown {noun} {quoted(name)}: none is declared."
    nearest = _nearest(name, allowed)
    hint = "" if nearest is None else f" Did you mean {quoted(nearest)}?"
    return f"Unknown {noun} {quoted(name)}.{hint} Allowed: {listed(allowed)}."


def _nearest(name: str, allowed: Collection[str]) -> str | None:
    # difflib is slow, so in a long list it sees only the alphabetical neighbours.
    spellings = {_folded(other): other for other in allowed}
    ranked = sorted(spellings)
    place = bisect(ranked, _folded(name))
    neighbours = ranked[max(0, place - _COMPARED_EACH_SIDE) : place + _COMPARED_EACH_SIDE]
    matches = get_close_matches(_folded(name), neighbours, n=1)
    return spellings[matches[0]] if matches else None


def _folded(name: str) -> str:
    return name[:_SHOWN_CHARACTERS].casefold().replace(" ", "").replace("_", "")
