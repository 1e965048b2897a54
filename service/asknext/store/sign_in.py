"""Codes that sign the owner in to the console.

A link is printed where a log may keep it, and opened where a history does. So its code works once
and briefly, and buys a key of its own, which expires. Only hashes are stored.
"""

import secrets

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from asknext.store import keys
from asknext.store.database import Now
from asknext.store.paging import Record
from asknext.store.tables.sign_in import sign_in_codes as codes

CODE_MINUTES = 10
KEY_HOURS = 12
KEY_NAME = "console sign-in"


def issue(connection: Connection, key_id: str) -> str:
    """A code for the rights of that key."""
    code = secrets.token_urlsafe(24)
    connection.execute(delete(codes).where(codes.c.expires_at <= Now()))
    values = {
        "sha256": keys.hashed(code),
        "key_id": key_id,
        "expires_at": Now() + 60 * CODE_MINUTES,
    }
    connection.execute(insert(codes).values(values))
    return code


def is_usable(connection: Connection, code: str) -> bool:
    return connection.scalar(select(codes.c.key_id).where(_usable(code))) is not None


def redeem(connection: Connection, code: str) -> Record | None:
    """A new key with its secret. None if the code, or the key behind it, no longer holds."""
    # One statement finds it and uses it up, so only one of two racing requests gets it.
    key_id = connection.scalar(delete(codes).where(_usable(code)).returning(codes.c.key_id))
    if key_id is None or not (owner := keys.get(connection, key_id))["in_force"]:
        return None
    lifetime = 3600 * KEY_HOURS
    return keys.create(connection, key_id, KEY_NAME, owner["role"], owner["models"], lifetime)


def _usable(code: str) -> ColumnElement[bool]:
    return (codes.c.sha256 == keys.hashed(code)) & (codes.c.expires_at > Now())
