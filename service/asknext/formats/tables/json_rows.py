"""Rows in JSON: a list of objects or of lists, one object a line, or an object of columns."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from asknext.formats.tables.grid import Grid, grid_of_values, texts_of, unreadable
from asknext.formats.tables.limits import check_shape
from asknext.formats.wording import quoted

_SPACE = re.compile(r"\s*")
_SHAPE = 'Send a list of rows, such as [{"age": 63, "sex": "f"}, {"age": 41, "sex": "m"}].'


def read_json(text: str, notes: list[str]) -> Grid:
    try:
        documents = list(_documents(text))
    except (ValueError, RecursionError) as error:
        raise unreadable(f"The file is not valid JSON ({error}). {_SHAPE}") from error
    rows = documents if len(documents) > 1 else _rows_within(documents[0], notes)
    if all(isinstance(row, list) for row in rows):
        return grid_of_values(rows)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise unreadable(f"Row {number} is not an object. {_SHAPE}")
    names = dict.fromkeys(chain.from_iterable(rows))
    check_shape(len(rows), len(names))
    for number, row in enumerate(rows, 1):
        for name, value in row.items():
            if isinstance(value, list | dict) and name in names:
                del names[name]
                notes.append(
                    f"Left out column {quoted(name)}, which holds a list or object in row {number}."
                )
    grid = grid_of_values([row.get(name) for name in names] for row in rows)
    grid.names = texts_of(list(names))
    return grid


def _documents(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        document, end = decoder.raw_decode(text, space.end())
        yield document


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"an object has the key {name!r} twice")
    return members


def _rows_within(document: list[Any] | dict[str, Any], notes: list[str]) -> list[Any]:
    if isinstance(document, list):
        return document
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    tables = [key for key, rows in lists.items() if rows and isinstance(rows[0], list | dict)]
    if len(tables) == 1:
        rows = lists[tables[0]]
        if len(document) > 1:
            notes.append(f"Read the rows under {quoted(tables[0])}.")
        named_apart = "columns" in lists and isinstance(rows[0], list)
        return [lists["columns"], *rows] if named_apart else rows
    if not tables and len(lists) == len(document) and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if document and not any(isinstance(value, list | dict) for value in document.values()):
        return [document]
    raise unreadable(f"The JSON does not hold exactly one table. {_SHAPE}")
