"""Datasets, models, versions and aliases."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    Table,
    Text,
)

from asknext.store.tables.base import Json, created_at, key_id, metadata, serial

changes = Table("changes", metadata, Column("counter", BigInteger, nullable=False))

datasets = Table(
    "datasets",
    metadata,
    serial(),
    Column("id", Text, nullable=False, unique=True),
    key_id(),
    created_at(),
    Column("blob_id", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("rows", BigInteger, nullable=False),
    Column("notes", Json, nullable=False),
    Column("summaries", Json, nullable=False),
)

models = Table(
    "models",
    metadata,
    serial(),
    Column("name", Text, nullable=False, unique=True),
    created_at(),
    Column("last_number", BigInteger, nullable=False, default=0),
)

# A deleted version loses its row. Its number, at most `last_number`, shows that it once existed.
versions = Table(
    "versions",
    metadata,
    Column("model", Text, ForeignKey("models.name"), primary_key=True),
    Column("number", BigInteger, primary_key=True),
    key_id(),
    created_at(),
    Column("build_id", Text, nullable=False, unique=True),
    Column("dataset_id", Text),
    Column("format", Integer, nullable=False),
    Column("blob_id", Text, nullable=False),
    Column("description", Json, nullable=False),
    Column("tags", Json, nullable=False),
    Column("method", Json, nullable=False),
    Column("report", Json, nullable=False),
    Column("problem", Json, nullable=False),
)

aliases = Table(
    "aliases",
    metadata,
    Column("model", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),
    ForeignKeyConstraint(["model", "number"], ["versions.model", "versions.number"]),
)

alias_history = Table(
    "alias_history",
    metadata,
    serial(),
    Column("model", Text, ForeignKey("models.name"), nullable=False),
    Column("name", Text, nullable=False),
    Column("number", BigInteger, nullable=False),
    key_id(),
    created_at(),
    Index(None, "model", "name", "serial"),
)
