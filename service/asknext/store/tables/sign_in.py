"""The codes of sign-in links that have not been used."""

from sqlalchemy import Column, Double, Table, Text

from asknext.store.tables.base import key_id, metadata

sign_in_codes = Table(
    "sign_in_codes",
    metadata,
    Column("sha256", Text, primary_key=True),
    key_id(),
    Column("expires_at", Double, nullable=False),
)
