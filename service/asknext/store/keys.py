"""API keys. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from asknext.errors import Refusal
from asknext.logs import log
from asknext.store import audit, changes
from asknext.store.database import Now
from asknext.store.paging import Page, Record, Window, page
from asknext.store.refusals import Conflict, NotFound
from asknext.store.tables.base import new_id
from asknext.store.tables.keys import keys

Role = Literal["classify", "build", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that those before it may
ADMIN: Role = "admin"
BOOTSTRAP = "bootstrap"

IN_FORCE = keys.c.revoked_at.is_(None) & (keys.c.expires_at.is_(None) | (keys.c.expires_at > Now()))
FULL_ADMIN = (keys.c.role == ADMIN) & keys.c.models.is_(None) & keys.c.expires_at.is_(None)
SHOWN = select(*(c for c in keys.c if c is not keys.c.sha256), IN_FORCE.label("in_force"))


class Key(NamedTuple):
    id: str
    role: Role
    models: frozenset[str] | None = None  # None for every model
    expires_at: float | None = None

    def has_role(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def may_use(self, model: str) -> bool:
        return self.models is None or model in self.models

    def covers(self, models: Iterable[str] | None) -> bool:
        """Whether it may use all that a key with those models may."""
        return self.models is None or (models is not None and self.models.issuperset(models))


def new_secret() -> str:
    return "ask_" + secrets.token_urlsafe(32)


def find(connection: Connection, secret: str) -> Key | None:
    return _in_force(connection, keys.c.sha256 == hashed(secret))


def get(connection: Connection, key_id: str) -> Record:
    row = connection.execute(SHOWN.where(keys.c.id == key_id)).first()
    if row is None:
        # Not quoted, since a caller may have put the secret there.
        detail = "There is no key with that id. GET /v1/keys lists the ids."
        raise NotFound("key_not_found", detail)
    return row._asdict()


def listing(
    connection: Connection,
    visible: ColumnElement[bool],
    window: Window,
    in_force: bool | None = None,
) -> Page:
    query = SHOWN.where(visible)
    if in_force is not None:
        query = query.where(IN_FORCE if in_force else ~IN_FORCE)
    return page(connection, query, keys.c.serial, window)


def create(
    connection: Connection,
    by_key_id: str,
    name: str,
    role: Role,
    models: Iterable[str] | None = None,
    lifetime_seconds: float | None = None,
) -> Record:
    """The only record that has the `secret`."""
    secret, key_id = new_secret(), new_id()
    held_to = None if models is None else sorted(set(models))
    described = {"name": name, "role": role, "models": held_to}
    expires_at = None if lifetime_seconds is None else Now() + lifetime_seconds
    _add(connection, by_key_id, key_id, secret, described, bootstrap=False, expires_at=expires_at)
    return get(connection, key_id) | {"secret": secret}


def revoke(connection: Connection, by_key_id: str, key_id: str) -> None:
    # The lock keeps the last two admins from revoking each other at once.
    changes.lock(connection)
    # Without `bootstrap`, a start with this secret in ASKNEXT_ADMIN_KEY does not bring it back.
    _revoke(connection, by_key_id, keys.c.id == key_id, bootstrap=False)
    if _in_force(connection, FULL_ADMIN) is None:
        raise Conflict(
            "last_admin_key",
            "This is the last admin key that is for every model and never expires. "
            "Create another first.",
        )


def bootstrap_key(connection: Connection) -> Key | None:
    """The admin key that the service was started with."""
    return _in_force(connection, keys.c.bootstrap)


def set_bootstrap_key(connection: Connection, secret: str) -> Key:
    """Revokes any other bootstrap key. Its row stays, since versions and histories name it."""
    changes.lock(connection)
    query = select(keys.c.id, keys.c.bootstrap, keys.c.revoked_at, FULL_ADMIN.label("is_full"))
    known = connection.execute(query.where(keys.c.sha256 == hashed(secret))).first()
    key_id = known.id if known else new_id()
    if known is None:
        described = {"name": BOOTSTRAP, "role": ADMIN, "models": None}
        _add(connection, key_id, key_id, secret, described, bootstrap=True)
    elif not known.is_full:
        raise Refusal(
            "bad_setting",
            "ASKNEXT_ADMIN_KEY holds a key that was created with fewer rights, and would make it "
            "an admin's. Unset it, or set it to a new, long random string.",
        )
    elif known.revoked_at is None or known.bootstrap:
        connection.execute(
            update(keys).where(keys.c.id == key_id).values(bootstrap=True, revoked_at=None)
        )
        if known.revoked_at is not None:
            audit.record(connection, key_id, "key.restore", None, {"key": key_id})
    elif successor := _in_force(connection, FULL_ADMIN):
        log.warning("The key in ASKNEXT_ADMIN_KEY stays revoked.")
        return successor
    _revoke(connection, key_id, keys.c.bootstrap & (keys.c.id != key_id))
    return Key(key_id, ADMIN)


def _add(
    connection: Connection, by: str, key_id: str, secret: str, described: Record, **more: Any
) -> None:
    changes.lock(connection)
    serial = select(func.coalesce(func.max(keys.c.serial), 0) + 1).scalar_subquery()
    values = {"id": key_id, "serial": serial, "sha256": hashed(secret), **described, **more}
    connection.execute(insert(keys).values(values))
    audit.record(connection, by, "key.create", None, {"key": key_id, **described})


def _revoke(connection: Connection, by: str, which: ColumnElement[bool], **more: Any) -> None:
    revoking = update(keys).where(which, keys.c.revoked_at.is_(None))
    revoking = revoking.values(revoked_at=Now(), **more)
    for key_id, name in connection.execute(revoking.returning(keys.c.id, keys.c.name)).all():
        changes.announce(connection)
        audit.record(connection, by, "key.revoke", None, {"key": key_id, "name": name})


def _in_force(connection: Connection, which: ColumnElement[bool]) -> Key | None:
    query = select(keys.c.id, keys.c.role, keys.c.models, keys.c.expires_at).where(which, IN_FORCE)
    row = connection.execute(query.order_by(keys.c.serial).limit(1)).first()
    if row is None:
        return None
    models = None if row.models is None else frozenset(row.models)
    return Key(row.id, row.role, models, row.expires_at)


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
