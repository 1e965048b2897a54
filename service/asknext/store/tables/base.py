"""The metadata, types and columns that the tables share."""

import uuid
from typing import Any

import orjson
from sqlalchemy import (
    BigInteger,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Text,
    TypeDecorator,
)

from asknext.store.database import Now

SERIAL = BigInteger().with_variant(Integer, "sqlite")
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Json(TypeDecorator[Any]):
    """JSON kept as text, because PostgreSQL's jsonb reorders keys and refuses NUL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        if value is None:
            return None
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else orjson.loads(value)


def new_id() -> str:
    return uuid.uuid4().hex


def serial() -> Column[int]:
    """The order of creation, by which lists are paged."""
    return Column("serial", SERIAL, primary_key=True)


def created_at() -> Column[Any]:
    return Column("created_at", Double, nullable=False, default=Now())


def key_id() -> Column[str]:
    return Column("key_id", Text, ForeignKey("keys.id"), nullable=False)
