"""Descriptions, tags and lineage that can be searched, fuller alias history, and comparisons."""

import hashlib
import json

import orjson
import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

UNKNOWN = dict.fromkeys(["program", "comparison", "rebuilt_from", "imported_from", "inferred"])


def required(name, type_, *constraints, **options):
    return sa.Column(name, type_, *constraints, nullable=False, **options)


def serial():
    return sa.Column("serial", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def create_terms(name, owner):
    its_row = sa.ForeignKey(f"{owner}.serial", ondelete="CASCADE")
    return op.create_table(
        name,
        required("digest", sa.LargeBinary, primary_key=True),
        required("serial", sa.BigInteger, its_row, primary_key=True, index=True),
    )


def upgrade():
    for name, default in (("words", ""), ("description", '""'), ("tags", "{}")):
        op.add_column("models", required(name, sa.Text, server_default=default))
    op.execute("UPDATE models SET words = name")
    create_terms("model_terms", "models")
    catalogue_versions()
    extend_alias_history()
    op.create_table(
        "comparisons",
        serial(),
        required("id", sa.Text, unique=True),
        required("model", sa.Text, sa.ForeignKey("models.name")),
        required("key_id", sa.Text, sa.ForeignKey("keys.id")),
        required("created_at", sa.Double),
        sa.Index(None, "model", "serial"),
    )
    op.add_column("jobs", sa.Column("comparison_id", sa.Text))
    op.create_index(None, "jobs", ["comparison_id"])
    op.drop_index("ix_jobs_model_serial")
    for filters in (["kind"], ["kind", "status"], ["model", "kind"], ["model", "kind", "status"]):
        op.create_index(None, "jobs", [*filters, "serial"])


def extend_alias_history():
    with op.batch_alter_table("alias_history") as history:
        history.alter_column("number", nullable=True)
        history.add_column(sa.Column("previous", sa.BigInteger))
        history.add_column(required("action", sa.Text, server_default="set"))
    op.execute(
        "UPDATE alias_history SET previous = (SELECT number FROM alias_history AS earlier"
        " WHERE earlier.model = alias_history.model AND earlier.name = alias_history.name"
        " AND earlier.serial < alias_history.serial ORDER BY earlier.serial DESC LIMIT 1)"
    )


def catalogue_versions():
    catalogue = op.create_table(
        "catalogue",
        serial(),
        required("model", sa.Text),
        required("number", sa.BigInteger),
        *(required(name, sa.Text) for name in ("words", "description", "tags", "origin")),
        sa.ForeignKeyConstraint(
            ["model", "number"], ["versions.model", "versions.number"], ondelete="CASCADE"
        ),
        sa.UniqueConstraint("model", "number"),
        sa.Index(None, "model", "serial"),
    )
    terms, connection = create_terms("version_terms", "catalogue"), op.get_bind()
    in_order = sa.text("SELECT model, number FROM versions ORDER BY created_at, number")
    one = sa.text(
        "SELECT versions.*, datasets.sha256 FROM versions LEFT JOIN datasets"
        " ON datasets.id = dataset_id WHERE model = :model AND number = :number"
    )
    adding = catalogue.insert().returning(catalogue.c.serial)
    # One at a time, since a problem may be large.
    for named in connection.execute(in_order).mappings().all():
        entry, digests = entry_of(connection.execute(one, dict(named)).one())
        place = connection.scalar(adding, {**named, **entry})
        connection.execute(terms.insert(), [{"digest": d, "serial": place} for d in digests])
    op.drop_column("versions", "description")
    op.drop_column("versions", "tags")
    op.create_index(None, "versions", ["dataset_id"])


def entry_of(version):
    problem = orjson.dumps(
        json.loads(version.problem, parse_int=float), option=orjson.OPT_SORT_KEYS
    )
    hashes = {"problem_sha256": hashlib.sha256(problem).hexdigest(), "data_sha256": version.sha256}
    facts = hashes | {"dataset": version.dataset_id, "method": orjson.loads(version.method)["name"]}
    tags = orjson.loads(version.tags)
    pairs = [f"{name}={value}" for name, value in tags.items()]
    terms = {f"tag:{tag}" for tag in [*tags, *pairs]}
    terms |= {f"{kind}:{text}" for kind, text in facts.items() if text is not None}
    entry = {
        "words": "\n".join([version.model, orjson.loads(version.description), *pairs]).casefold(),
        "description": version.description,
        "tags": version.tags,
        "origin": orjson.dumps(hashes | UNKNOWN).decode(),
    }
    return entry, [hashlib.sha256(term.encode()).digest()[:16] for term in terms]
