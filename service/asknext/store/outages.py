"""Tells what an operator must put right from a fault in the program."""

import errno

from sqlalchemy.exc import DBAPIError, OperationalError

# Past a quota or a limit on the size of files, SQLite says only that a write failed.
FULL_ON_SQLITE = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
FULL_ON_POSTGRESQL = "53100"
READ_ONLY_ON_POSTGRESQL = "25006"  # a standby, as during a failover


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return _code(error) in (*FULL_ON_SQLITE, FULL_ON_POSTGRESQL)


def is_database_away(error: BaseException) -> bool:
    return isinstance(error, OperationalError) or _code(error) == READ_ONLY_ON_POSTGRESQL


def _code(error: BaseException) -> str | None:
    cause = error.orig if isinstance(error, DBAPIError) else error
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
