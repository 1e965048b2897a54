"""Cases."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def partial_index(name, columns, condition):
    where = sa.text(condition)
    op.create_index(name, "cases", columns, sqlite_where=where, postgresql_where=where)


def upgrade():
    op.create_table(
        "cases",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("reference_hash", sa.BigInteger),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("updated_at", sa.Double, nullable=False, index=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("spent", sa.Double, nullable=False),
        sa.Column("decision", sa.Integer),
        sa.Column("actual", sa.Integer),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.Column("history", sa.LargeBinary, nullable=False),
    )
    for columns in (["status"], ["model", "status"], ["model", "version", "status"]):
        op.create_index(f"ix_cases_{'_'.join(columns)}_serial", "cases", [*columns, "serial"])
    partial_index(
        "ix_cases_reference_hash_serial", ["reference_hash", "serial"], "reference_hash IS NOT NULL"
    )
    partial_index(
        "ix_cases_judged",
        ["model", "version", "actual", "decision", "spent"],
        "actual IS NOT NULL AND decision IS NOT NULL",
    )
