"""Jobs and what they leave."""

from sqlalchemy import (
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
)

from asknext.store.tables.base import Json, created_at, key_id, metadata, serial

jobs = Table(
    "jobs",
    metadata,
    serial(),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("model", Text, ForeignKey("models.name")),
    Column("dataset_id", Text, index=True),  # the dataset that it reads
    key_id(),
    created_at(),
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
    Column("comparison_id", Text, index=True),
    Index(None, "status", "key_id"),
    Index(None, "kind", "serial"),
    Index(None, "kind", "status", "serial"),
    Index(None, "model", "kind", "serial"),
    Index(None, "model", "kind", "status", "serial"),
)

# Its builds are ordinary jobs, and its state is theirs.
comparisons = Table(
    "comparisons",
    metadata,
    serial(),
    Column("id", Text, nullable=False, unique=True),
    Column("model", Text, ForeignKey("models.name"), nullable=False),
    key_id(),
    created_at(),
    Index(None, "model", "serial"),
)

# An evaluation's result for each row. It goes with the dataset, while the job keeps the means.
row_results = Table(
    "row_results",
    metadata,
    Column("job_id", Text, ForeignKey("jobs.id"), primary_key=True),
    Column("blob_id", Text, nullable=False),
)
