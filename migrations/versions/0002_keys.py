"""Names, models and expiry for keys, the audit log, and the records behind Idempotency-Key."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def required(name, type_, **options):
    return sa.Column(name, type_, nullable=False, **options)


def upgrade():
    op.add_column("keys", required("serial", sa.BigInteger, server_default="0"))
    op.add_column("keys", required("name", sa.Text, server_default="bootstrap"))
    op.add_column("keys", sa.Column("models", sa.Text))
    op.add_column("keys", sa.Column("expires_at", sa.Double))
    op.execute(
        "UPDATE keys SET serial = (SELECT count(*) FROM keys AS other"
        " WHERE (other.created_at, other.id) <= (keys.created_at, keys.id))"
    )
    op.create_index("ix_keys_serial", "keys", ["serial"])
    op.create_table(
        "audit",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        required("created_at", sa.Double),
        required("key_id", sa.Text),
        required("action", sa.Text),
        sa.Column("model", sa.Text),
        required("details", sa.Text),
    )
    for column in ("key_id", "action", "model"):
        op.create_index(f"ix_audit_{column}_serial", "audit", [column, "serial"])
    op.create_table(
        "idempotency",
        required("token", sa.LargeBinary, primary_key=True),
        required("fingerprint", sa.LargeBinary),
        required("created_id", sa.Text, index=True),
    )
