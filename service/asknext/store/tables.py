"""The tables as they are now. A change here needs a migration; a test compares the two."""

import uuid
from typing import Any

import orjson
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from asknext.store.database import Now

SERIAL = BigInteger().with_variant(Integer, "sqlite")
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Json(TypeDecorator[Any]):
    """JSON kept as text, because PostgreSQL's jsonb reorders keys and refuses NUL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        if value is None:
            return None
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else orjson.loads(value)


def new_id() -> str:
    return uuid.uuid4().hex


def _serial() -> Column[int]:
    """The order of creation, by which lists are paged."""
    return Column("serial", SERIAL, primary_key=True)


def _created_at() -> Column[Any]:
    return Column("created_at", Double, nullable=False, default=Now())


def _key_id() -> Column[str]:
    return Column("key_id", Text, ForeignKey("keys.id"), nullable=False)


changes = Table("changes", metadata, Column("counter", BigInteger, nullable=False))

keys = Table(
    "keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("bootstrap", Boolean, nullable=False),
    _created_at(),
    Column("revoked_at", Double),
)

blobs = Table(
    "blobs",
    metadata,
    Column("id", Text, primary_key=True),
    # Set until the row that owns the blob is committed.
    Column("loose_since", Double, index=True),
)

chunks = Table(
    "chunks",
    metadata,
    Column("blob_id", Text, ForeignKey("blobs.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

datasets = Table(
    "datasets",
    metadata,
    _serial(),
    Column("id", Text, nullable=False, unique=True),
    _key_id(),
    _created_at(),
    Column("blob_id", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("rows", BigInteger, nullable=False),
    Column("notes", Json, nullable=False),
    Column("summaries", Json, nullable=False),
)

models = Table(
    "models",
    metadata,
    _serial(),
    Column("name", Text, nullable=False, unique=True),
    _created_at(),
    Column("last_number", BigInteger, nullable=False, default=0),
)

# A deleted version loses its row. Its number, at most `last_number`, shows that it once existed.
versions = Table(
    "versions",
    metadata,
    Column("model", Text, ForeignKey("models.name"), primary_key=True),
    Column("number", BigInteger, primary_key=True),
    _key_id(),
    _created_at(),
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
    _serial(),
    Column("model", Text, ForeignKey("models.name"), nullable=False),
    Column("name", Text, nullable=False),
    Column("number", BigInteger, nullable=False),
    _key_id(),
    _created_at(),
    Index(None, "model", "name", "serial"),
)

jobs = Table(
    "jobs",
    metadata,
    _serial(),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("model", Text, ForeignKey("models.name")),
    Column("dataset_id", Text, index=True),  # the dataset that it reads
    _key_id(),
    _created_at(),
    Column("started_at", Double),
    Column("finished_at", Double),
    Column("attempts", Integer, nullable=False, default=0),
    Column("lease_until", Double),
    # The problem or the file. It lies apart because this row is rewritten several times a second.
    Column("blob_id", Text, nullable=False),
    Column("options", Json, nullable=False),
    Column("progress", Json, nullable=False),
    Column("result", Json),
    Column("error", Json),
    Index(None, "status", "key_id"),
    Index(None, "model", "serial"),
)

# An evaluation's result for each row. It goes with the dataset, while the job keeps the means.
row_results = Table(
    "row_results",
    metadata,
    Column("job_id", Text, ForeignKey("jobs.id"), primary_key=True),
    Column("blob_id", Text, nullable=False),
)
