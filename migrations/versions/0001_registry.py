"""Keys, blobs, datasets, models, versions, aliases, jobs and evaluations' rows."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def required(name, type_, *constraints, **options):
    return sa.Column(name, type_, *constraints, nullable=False, **options)


def serial():
    return sa.Column("serial", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def made_by():
    return required("key_id", sa.Text, sa.ForeignKey("keys.id")), required("created_at", sa.Double)


def upgrade():
    changes = op.create_table("changes", required("counter", sa.BigInteger))
    op.bulk_insert(changes, [{"counter": 0}])
    op.create_table(
        "keys",
        required("id", sa.Text, primary_key=True),
        required("sha256", sa.Text, unique=True),
        required("role", sa.Text),
        required("bootstrap", sa.Boolean),
        required("created_at", sa.Double),
        sa.Column("revoked_at", sa.Double),
    )
    op.create_table(
        "blobs",
        required("id", sa.Text, primary_key=True),
        sa.Column("loose_since", sa.Double, index=True),
    )
    op.create_table(
        "chunks",
        required("blob_id", sa.Text, sa.ForeignKey("blobs.id", ondelete="CASCADE")),
        required("position", sa.Integer),
        required("data", sa.LargeBinary),
        sa.PrimaryKeyConstraint("blob_id", "position"),
    )
    op.create_table(
        "datasets",
        serial(),
        required("id", sa.Text, unique=True),
        *made_by(),
        required("blob_id", sa.Text),
        required("sha256", sa.Text),
        required("rows", sa.BigInteger),
        required("notes", sa.Text),
        required("summaries", sa.Text),
    )
    op.create_table(
        "models",
        serial(),
        required("name", sa.Text, unique=True),
        required("created_at", sa.Double),
        required("last_number", sa.BigInteger),
    )
    op.create_table(
        "versions",
        required("model", sa.Text, sa.ForeignKey("models.name"), primary_key=True),
        required("number", sa.BigInteger, primary_key=True),
        *made_by(),
        required("build_id", sa.Text, unique=True),
        sa.Column("dataset_id", sa.Text),
        required("format", sa.Integer),
        required("blob_id", sa.Text),
        required("description", sa.Text),
        required("tags", sa.Text),
        required("method", sa.Text),
        required("report", sa.Text),
        required("problem", sa.Text),
    )
    op.create_table(
        "aliases",
        required("model", sa.Text, primary_key=True),
        required("name", sa.Text, primary_key=True),
        required("number", sa.BigInteger),
        sa.ForeignKeyConstraint(["model", "number"], ["versions.model", "versions.number"]),
    )
    op.create_table(
        "alias_history",
        serial(),
        required("model", sa.Text, sa.ForeignKey("models.name")),
        required("name", sa.Text),
        required("number", sa.BigInteger),
        *made_by(),
        sa.Index(None, "model", "name", "serial"),
    )
    op.create_table(
        "jobs",
        serial(),
        required("id", sa.Text, unique=True),
        required("kind", sa.Text),
        required("status", sa.Text),
        sa.Column("model", sa.Text, sa.ForeignKey("models.name")),
        sa.Column("dataset_id", sa.Text, index=True),
        *made_by(),
        sa.Column("started_at", sa.Double),
        sa.Column("finished_at", sa.Double),
        required("attempts", sa.Integer),
        sa.Column("lease_until", sa.Double),
        required("blob_id", sa.Text),
        required("options", sa.Text),
        required("progress", sa.Text),
        sa.Column("result", sa.Text),
        sa.Column("error", sa.Text),
        sa.Index(None, "status", "key_id"),
        sa.Index(None, "model", "serial"),
    )
    op.create_table(
        "row_results",
        required("job_id", sa.Text, sa.ForeignKey("jobs.id"), primary_key=True),
        required("blob_id", sa.Text),
    )
