"""Blanks at the start of each chunk, so that SQLite can erase it. Older chunks have none."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade():
    op.add_column("blobs", sa.Column("padding", sa.Integer, nullable=False, server_default="0"))
