"""Descriptions and tags, and finding models or versions by them.

An exact term, such as a tag, is looked up by its digest, which fits an index however long the
term is. Words are looked for in one column, folded here so that both databases agree on case.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from asknext.formats.labels import edited
from asknext.store.paging import Page, Record, Window, page

Facts = Mapping[str, str | None]  # exact terms other than tags, by their kind


class Search(NamedTuple):
    window: Window
    newest_first: bool
    words: str
    tags: Sequence[str]  # `name`, or `name=value`
    facts: Facts


def words_of(name: str, labels: Record) -> str:
    tags = (f"{tag}={value}" for tag, value in labels["tags"].items())
    return "\n".join([name, labels["description"], *tags]).casefold()


def digests_of(labels: Record, facts: Facts) -> list[bytes]:
    tags = labels["tags"]
    return _digests([*tags, *(f"{tag}={value}" for tag, value in tags.items())], facts)


def _digests(tags: Sequence[str], facts: Facts) -> list[bytes]:
    terms = [*(("tag", tag) for tag in tags), *facts.items()]
    texts = dict.fromkeys(f"{kind}:{text}" for kind, text in terms if text is not None)
    return [hashlib.sha256(text.encode()).digest()[:16] for text in texts]


class Index(NamedTuple):
    rows: Table  # with `serial`, `words`, `description` and `tags`
    terms: Table

    def add_terms(self, connection: Connection, serial: int, labels: Record, facts: Facts) -> None:
        if digests := digests_of(labels, facts):
            rows = [{"digest": digest, "serial": serial} for digest in digests]
            connection.execute(insert(self.terms), rows)

    def relabel(
        self, connection: Connection, row: Record, edit: Record, name: str, facts: Facts
    ) -> None:
        labels, serial = edited(row, edit), row["serial"]
        editing = update(self.rows).where(self.rows.c.serial == serial)
        connection.execute(editing.values(words=words_of(name, labels), **labels))
        connection.execute(delete(self.terms).where(self.terms.c.serial == serial))
        self.add_terms(connection, serial, labels, facts)

    def find(
        self,
        connection: Connection,
        wanted: Search,
        condition: ColumnElement[bool],
        *columns: ColumnElement[Any],
    ) -> Page:
        rows = self.rows.c
        query, order = select(*columns).select_from(self.rows).where(condition), rows.serial
        for digest in _digests(wanted.tags, wanted.facts):
            term = self.terms.alias()
            query = query.join(term, (term.c.serial == rows.serial) & (term.c.digest == digest))
            # The same order, but SQLite sees that the term's index gives it only if so told.
            order = term.c.serial if order is rows.serial else order
        for word in wanted.words.casefold().split():
            query = query.where(rows.words.contains(word, autoescape=True))
        return page(connection, query, order, wanted.window, newest_first=wanted.newest_first)
