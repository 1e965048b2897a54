"""Lists of cases, each page read from an index in its order."""

import hashlib
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Select, select, true

from asknext.formats.classify import STATUSES
from asknext.store import access
from asknext.store.keys import Key
from asknext.store.paging import Page, Record, Window, page
from asknext.store.tables.cases import cases


def reference_hash(reference: str) -> int:
    """An index can keep stale copies of what it once held, so it does not hold the reference."""
    return int.from_bytes(hashlib.sha256(reference.encode()).digest()[:8], signed=True)


def listing(connection: Connection, key: Key, window: Window, **wanted: Any) -> Page:
    """Newest first, by any of `model`, `version` (with a model), `status` and `reference`."""
    pages = [
        page(connection, query, cases.c.serial, window, newest_first=True)
        for query in _runs(key, wanted)
    ]
    found = sorted((case["serial"] for part in pages for case in part.items), reverse=True)
    serials = found[: window.limit]
    more = len(found) > window.limit or any(part.next for part in pages)
    query = select(*(column for column in cases.c if column is not cases.c.history))
    query = query.where(cases.c.serial.in_(serials)).order_by(cases.c.serial.desc())
    return Page([row._asdict() for row in connection.execute(query)], serials[-1] if more else None)


def _runs(key: Key, wanted: Record) -> Iterator[Select[Any]]:
    """Queries that together find the cases, and that each stay within one run of an index."""
    query = select(cases.c.serial)
    if "reference" in wanted:
        others = [cases.c[name] == value for name, value in wanted.items() if name != "reference"]
        if key.models is not None:
            others.append(access.its_models(key, cases.c.model))
        query = query.filter_by(reference_hash=reference_hash(wanted["reference"]))
        # IS TRUE hides a condition from the planner, which might prefer that column's index.
        yield query.where(*(condition.is_(true()) for condition in others))
        return
    models = [wanted["model"]] if "model" in wanted else key.models
    for model in [{}] if models is None else [{"model": model} for model in models]:
        for status in [wanted["status"]] if "status" in wanted else STATUSES:
            yield query.filter_by(**wanted | model | {"status": status})
