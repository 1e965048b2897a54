"""Who may call, what they changed, and which requests they have sent before."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    LargeBinary,
    Table,
    Text,
)

from asknext.store.tables.base import Json, created_at, metadata, serial

keys = Table(
    "keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("bootstrap", Boolean, nullable=False),
    created_at(),
    Column("revoked_at", Double),
    Column("serial", BigInteger, nullable=False, server_default="0", index=True),
    Column("name", Text, nullable=False, server_default="bootstrap"),
    Column("models", Json),  # null for every model
    Column("expires_at", Double),
)

# No foreign keys: on PostgreSQL they would lock one key's row for each of its case steps.
audit = Table(
    "audit",
    metadata,
    serial(),
    created_at(),
    Column("key_id", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("model", Text),
    Column("details", Json, nullable=False),
    Index(None, "key_id", "serial"),
    Index(None, "action", "serial"),
    Index(None, "model", "serial"),
)

idempotency = Table(
    "idempotency",
    metadata,
    Column("token", LargeBinary, primary_key=True),
    Column("fingerprint", LargeBinary, nullable=False),
    Column("created_id", Text, nullable=False, index=True),
)
