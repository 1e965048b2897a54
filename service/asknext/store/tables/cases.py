"""Stored conversations."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    text,
)

from asknext.store.tables.base import metadata, serial

JUDGED = text("actual IS NOT NULL AND decision IS NOT NULL")

# One row holds all of a case, so that a step is one read and one write. A finished case outlives
# its version. What a caller sent is in the last two columns alone: see store/case_erasure.py.
cases = Table(
    "cases",
    metadata,
    serial(),
    Column("id", Text, nullable=False, unique=True),
    Column("model", Text, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("reference_hash", BigInteger),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False, index=True),
    Column("revision", Integer, nullable=False),  # how many events it has
    Column("status", Text, nullable=False),
    Column("spent", Double, nullable=False),
    Column("decision", Integer),  # a place among the version's decisions
    Column("actual", Integer),  # a place among its classes
    Column("state", LargeBinary, nullable=False),  # JSON
    Column("history", LargeBinary, nullable=False),  # JSON, one event a line
    Index(None, "status", "serial"),
    Index(None, "model", "status", "serial"),
    Index(None, "model", "version", "status", "serial"),
    Index(
        None,
        "reference_hash",
        "serial",
        sqlite_where=text("reference_hash IS NOT NULL"),
        postgresql_where=text("reference_hash IS NOT NULL"),
    ),
    Index(
        "ix_cases_judged",
        *("model", "version", "actual", "decision", "spent"),
        sqlite_where=JUDGED,
        postgresql_where=JUDGED,
    ),
)
