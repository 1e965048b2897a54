"""How large a table may be."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from asknext.errors import TooLarge

MAX_BYTES = 1_000_000_000
# JSON and workbooks are parsed whole, which takes several times their size in memory.
MAX_JSON_BYTES = 200_000_000
MAX_WORKBOOK_BYTES = 500_000_000
MAX_WORKBOOK_CELLS = 20_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000
MAX_ROW_CHARACTERS = 1_000_000
# While reading `sparingly`. A file of 5 MiB stays within these unless it is packed very tightly.
SPARING_CELLS = 6_000_000
SPARING_BYTES = 80_000_000

_sparing = ContextVar("sparing", default=False)


class Unwieldy(Exception):
    """The table is within the limits, but too large to be read `sparingly`."""


@contextmanager
def sparingly() -> Iterator[None]:
    """Within this, reading raises Unwieldy before it takes much time or memory."""
    token = _sparing.set(True)
    try:
        yield
    finally:
        _sparing.reset(token)


def check_effort(*, cells: int = 0, unpacked: int = 0) -> None:
    if _sparing.get() and (cells > SPARING_CELLS or unpacked > SPARING_BYTES):
        raise Unwieldy


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(
            f"The file has more than {limit:,} {what}. "
            "Upload a sample of the rows, or only the columns that you need."
        )


def check_shape(rows: int, columns: int) -> None:
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows * columns, MAX_CELLS, "cells")
    check_effort(cells=rows * columns)


def check_unpacked(size: int, limit: int) -> None:
    check_limit(size, limit, "bytes unpacked")
    check_effort(unpacked=size)
