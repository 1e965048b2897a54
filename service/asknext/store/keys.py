"""API keys. Only their hashes are stored."""

import hashlib
from typing import Literal, NamedTuple, get_args

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from asknext.store import changes
from asknext.store.database import Now
from asknext.store.tables.base import new_id
from asknext.store.tables.keys import keys

Role = Literal["classify", "build", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that those before it may
ADMIN: Role = "admin"
IN_FORCE = keys.c.revoked_at.is_(None)


class Key(NamedTuple):
    id: str
    role: Role
    models: frozenset[str] | None = None  # None for every model

    def has_role(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def may_use(self, model: str) -> bool:
        return self.models is None or model in self.models


def find(connection: Connection, secret: str) -> Key | None:
    return _in_force(connection, keys.c.sha256 == _sha256(secret))


def bootstrap_key(connection: Connection) -> Key | None:
    """The admin key that the service was started with."""
    return _in_force(connection, keys.c.bootstrap)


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
        serial = select(func.coalesce(func.max(keys.c.serial), 0) + 1).scalar_subquery()
        connection.execute(insert(keys).values(id=key_id, serial=serial, sha256=sha256, **values))
    return Key(key_id, ADMIN)


def _in_force(connection: Connection, which: ColumnElement[bool]) -> Key | None:
    query = select(keys.c.id, keys.c.role, keys.c.models).where(which, IN_FORCE)
    row = connection.execute(query).first()
    return Key(row.id, row.role, row.models and frozenset(row.models)) if row else None


def _sha256(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
