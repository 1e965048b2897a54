"""Large values, in chunks."""

from sqlalchemy import (
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from asknext.store.tables.base import metadata

blobs = Table(
    "blobs",
    metadata,
    Column("id", Text, primary_key=True),
    # Set until the row that owns the blob is committed.
    Column("loose_since", Double, index=True),
    # How many blanks lead each of its chunks.
    Column("padding", Integer, nullable=False, server_default="0"),
)

chunks = Table(
    "chunks",
    metadata,
    Column("blob_id", Text, ForeignKey("blobs.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
