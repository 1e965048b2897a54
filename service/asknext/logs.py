"""Logging that cannot leak what callers sent."""

import logging
import traceback

from sqlalchemy.exc import OperationalError

log = logging.getLogger("asknext")


def start_logging(level: str) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s [%(process)d] %(message)s")
    log.setLevel(level.upper())


def log_failure(doing: str, error: BaseException) -> None:
    """Logs where an exception came from but not its text, which may quote an answer or a row."""
    if isinstance(error, OperationalError):
        # The driver's words on a connection, a lock or a full disk quote no data.
        log.error("The database failed while %s: %s", doing, error.orig)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s while %s\n%s", type(error).__name__, doing, frames.rstrip())
