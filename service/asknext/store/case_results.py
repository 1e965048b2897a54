"""Decided cases whose actual class is known: what a version is judged by, and what is learnt."""

from collections.abc import Iterator

from sqlalchemy import Connection, func, select, true

from asknext.formats.cases.performance import Tally
from asknext.formats.classify import STATUSES
from asknext.store.database import Database
from asknext.store.tables.cases import JUDGED, cases

READ_TOGETHER = 500


def count_by_status(connection: Connection, model: str, version: int) -> dict[str, int]:
    its = select(func.count()).select_from(cases).filter_by(model=model, version=version)
    return {name: connection.execute(its.filter_by(status=name)).scalar_one() for name in STATUSES}


def tallies(connection: Connection, model: str, version: int) -> list[Tally]:
    cell, spent = (cases.c.actual, cases.c.decision), cases.c.spent
    query = select(*cell, func.count(), func.sum(spent), func.sum(spent * spent)).group_by(*cell)
    rows = connection.execute(query.where(JUDGED).filter_by(model=model, version=version))
    return [Tally(*row) for row in rows]


def any_judged(connection: Connection, **wanted: str | int) -> bool:
    query = select(cases.c.serial).where(JUDGED).filter_by(**wanted)
    return connection.scalar(query.limit(1)) is not None


def judged_states(database: Database, newest: int | None, **wanted: str | int) -> Iterator[bytes]:
    """Oldest first. Each read is short, since a long one would hold up erasure."""
    with database.read() as connection:
        serials = sorted(
            connection.scalars(select(cases.c.serial).where(JUDGED).filter_by(**wanted))
        )
    serials = serials[-newest:] if newest else serials
    query = select(cases.c.state).where(JUDGED).order_by(cases.c.serial)
    for start in range(0, len(serials), READ_TOGETHER):
        some = cases.c.serial.in_(serials[start : start + READ_TOGETHER])
        # SQLite gives an erased case's serial to the next case, if it was the last.
        still = ((cases.c[name] == value).is_(true()) for name, value in wanted.items())
        with database.read() as connection:
            states = connection.scalars(query.where(some, *still)).all()
        yield from states
