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
# When SQLite moves rows between pages it leaves stale copies, which `secure_delete` never reaches.
# It keeps at most this many bytes of a row in a 4 KiB page. The rest lies in overflow pages, which
# never move and are zeroed when freed. So whatever follows this many blanks can be erased for good.
MOST_IN_PAGE = 4061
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


class ErasableJson(Json):
    """Led by blanks, which guard it and the columns after it. See MOST_IN_PAGE."""

    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return " " * MOST_IN_PAGE + str(super().process_bind_param(value, dialect))


def new_id() -> str:
    return uuid.uuid4().hex


def serial() -> Column[int]:
    """The order of creation, by which lists are paged."""
    return Column("serial", SERIAL, primary_key=True)


def created_at() -> Column[Any]:
    return Column("created_at", Double, nullable=False, default=Now())


def key_id() -> Column[str]:
    return Column("key_id", Text, ForeignKey("keys.id"), nullable=False)
