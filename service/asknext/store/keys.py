"""API keys. Only their hashes are stored."""

import hashlib
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from asknext.store import changes
from asknext.store.database import Now
from asknext.store.tables.base import new_id
from asknext.store.tables.keys import keys

ADMIN = "admin"
IN_FORCE = keys.c.revoked_at.is_(None)


class Key(NamedTuple):
    id: str
    role: str


def find(connection: Connection, secret: str) -> Key | None:
    query = select(keys.c.id, keys.c.role).where(keys.c.sha256 == _sha256(secret), IN_FORCE)
    row = connection.execute(query).first()
    return Key(*row) if row else None


def bootstrap_key(connection: Connection) -> Key | None:
    """The admin key that the service was started with."""
    query = select(keys.c.id, keys.c.role).where(keys.c.bootstrap, IN_FORCE)
    row = connection.execute(query).first()
    return Key(*row) if row else None


def set_bootstrap_key(connection: Connection, secret: str) -> Key:
    """Revokes any other bootstrap key. Its row stays, since versions and histories name it."""
    sha256 = _sha256(secret)
    others = update(keys).where(keys.c.bootstrap, IN_FORCE, keys.c.sha256 != sha256)
    if connection.execute(others.values(revoked_at=Now())).rowcount:
        changes.announce(connection)
    values = {"role": ADMIN, "bootstrap": True, "revoked_at": None}
    known = update(keys).where(keys.c.sha256 == sha256).values(values).returning(keys.c.id)
    key_id = connection.scalar(known)
    if key_id is None:
        key_id = new_id()
        connection.execute(insert(keys).values(id=key_id, sha256=sha256, **values))
    return Key(key_id, ADMIN)


def _sha256(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
