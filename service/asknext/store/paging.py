"""Lists cut into pages at a value of a unique, ordered column."""

from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Select

Record = dict[str, Any]


class Window(NamedTuple):
    limit: int
    cursor: int | None = None


class Page(NamedTuple):
    items: list[Record]
    next: int | None


def page(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    order: Column[int],
    window: Window,
    *,
    newest_first: bool = False,
) -> Page:
    if window.cursor is not None:
        query = query.where(order < window.cursor if newest_first else order > window.cursor)
    query = query.order_by(order.desc() if newest_first else order).limit(window.limit + 1)
    found = [dict(row) for row in connection.execute(query).mappings()]
    items = found[: window.limit]
    return Page(items, items[-1][order.name] if len(found) > window.limit else None)


def page_from(items: list[Any], window: Window) -> Page:
    """Of a list that only grows at its end. The cursor counts the items before the page."""
    start = window.cursor or 0
    end = start + window.limit
    return Page(items[start:end], end if end < len(items) else None)
