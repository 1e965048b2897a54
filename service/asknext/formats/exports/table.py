"""A decision table as CSV, which an upload reads back."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import cache

from asknext.formats.exports import phrases
from asknext.formats.exports.conditions import Condition, Intervals
from asknext.formats.exports.limits import MAX_CELLS, joined, too_large
from asknext.formats.exports.view import View
from asknext.formats.tables.cells import in_quotes, write_name, write_names, write_outcomes
from asknext.formats.tables.numbers import ANY_NUMBER

_BYTE_ORDER_MARK = "\ufeff"  # without which Excel does not take a file for UTF-8


def table(view: View) -> str:
    return _BYTE_ORDER_MARK + joined(map(_line, _rows(view)))


def _rows(view: View) -> Iterator[list[str]]:
    split = {node.feature["name"] for node in view.nodes.values() if len(node.branches) > 1}
    # An upload needs a column for every feature. The empty ones go last.
    features = sorted(view.features, key=lambda name: name not in split and name not in view.given)
    if len(features) * sum(not node.branches for node in view.nodes.values()) > MAX_CELLS:
        raise too_large(f"has more than {MAX_CELLS:,} cells")
    is_cut = any(node.kind in ("cut", "plan") for node in view.nodes.values())

    @cache
    def cell(feature: str, condition: Condition) -> str:
        if isinstance(condition, Intervals):
            return "; ".join(phrases.ranges(condition))
        outcomes = view.features[feature]["outcomes"]
        if len(condition) < len(outcomes) and _need_quotes(outcomes):
            return ", ".join(map(in_quotes, condition.names))
        return write_outcomes(condition.names, outcomes)

    own_columns = [_unused(name, view) for name in ["cut"] * is_cut + ["decision"]]
    yield [write_name(name) for name in features + own_columns]
    exact = [in_quotes(name) for name in view.decisions]
    decisions = exact if _need_quotes(view.decisions) else write_names(view.decisions)
    for node, given in view.paths():
        if node.kind == "ask":
            continue
        cells = [cell(name, given[name]) if name in given else "" for name in features]
        if node.kind == "decide":
            yield [*cells, *[""] * is_cut, decisions[node.decision]]
        elif node.kind == "cut":
            yield [*cells, f"go on from node {node.id}", ""]
        else:
            yield [*cells, phrases.PLANNED, ""]


def _need_quotes(names: Sequence[str]) -> bool:
    """An upload respells a column of fractions, and takes a word above numbers for their unit."""
    has_number = any(re.fullmatch(ANY_NUMBER, name) for name in names)
    return has_number and not all(map(str.isdecimal, names))


def _unused(heading: str, view: View) -> str:
    while heading in view.features:
        heading += "_"
    return heading


def _line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
