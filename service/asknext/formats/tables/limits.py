"""How large a table may be."""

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
