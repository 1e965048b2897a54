"""Datasets, models, versions and aliases."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from asknext.store.tables.base import ErasableJson, Json, created_at, key_id, metadata, serial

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
    Column("notes", ErasableJson, nullable=False),
    Column("summaries", Json, nullable=False),
)


def _terms(name: str, owner: Table) -> Table:
    """The digests of the exact terms by which each row of `owner` can be found."""
    its_row = ForeignKey(owner.c.serial, ondelete="CASCADE")
    return Table(
        name,
        metadata,
        Column("digest", LargeBinary, primary_key=True),
        Column("serial", BigInteger, its_row, primary_key=True, index=True),
    )


models = Table(
    "models",
    metadata,
    serial(),
    Column("name", Text, nullable=False, unique=True),
    created_at(),
    Column("last_number", BigInteger, nullable=False, default=0),
    Column("words", Text, nullable=False, server_default=""),
    Column("description", Json, nullable=False, server_default='""'),
    Column("tags", Json, nullable=False, server_default="{}"),
)
model_terms = _terms("model_terms", models)

# A deleted version loses its row. Its number, at most `last_number`, shows that it once existed.
versions = Table(
    "versions",
    metadata,
    Column("model", Text, ForeignKey("models.name"), primary_key=True),
    Column("number", BigInteger, primary_key=True),
    key_id(),
    created_at(),
    Column("build_id", Text, nullable=False, unique=True),  # of the build, or of the import
    Column("dataset_id", Text, index=True),
    Column("format", Integer, nullable=False),
    Column("blob_id", Text, nullable=False),
    Column("method", ErasableJson, nullable=False),
    Column("report", Json, nullable=False),
    Column("problem", Json, nullable=False),
)

# What is edited and searched lies apart, so that neither touches a version's large columns.
catalogue = Table(
    "catalogue",
    metadata,
    serial(),
    Column("model", Text, nullable=False),
    Column("number", BigInteger, nullable=False),
    Column("words", Text, nullable=False),
    Column("description", Json, nullable=False),
    Column("tags", Json, nullable=False),
    Column("origin", Json, nullable=False),
    ForeignKeyConstraint(
        ["model", "number"], ["versions.model", "versions.number"], ondelete="CASCADE"
    ),
    UniqueConstraint("model", "number"),
    Index(None, "model", "serial"),
)
version_terms = _terms("version_terms", catalogue)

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
    Column("number", BigInteger),  # null when the alias was deleted
    key_id(),
    created_at(),
    Column("previous", BigInteger),
    Column("action", Text, nullable=False, server_default="set"),
    Index(None, "model", "name", "serial"),
)
