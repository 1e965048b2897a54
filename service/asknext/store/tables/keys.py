"""Who may call."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    Table,
    Text,
)

from asknext.store.tables.base import created_at, metadata

keys = Table(
    "keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("bootstrap", Boolean, nullable=False),
    created_at(),
    Column("revoked_at", Double),
)
