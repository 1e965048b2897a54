"""Resident memory in bytes, as Linux reports it."""

import os
import re
from contextlib import suppress
from pathlib import Path


def _status(process: Path, field: str) -> int:
    found = re.search(rf"{field}:\s*(\d+) kB", (process / "status").read_text())
    return 1024 * int(found[1]) if found else 0  # a process that has ended shows none


def own_peak() -> int:
    # Unlike getrusage, this does not start from the parent's peak.
    return _status(Path("/proc/self"), "VmHWM")


def of_group(group: int) -> int:
    """A sum over processes, so the pages that they share count more than once."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError, FileNotFoundError):
            if os.getpgid(int(process.name)) == group:
                total += _status(process, "VmRSS")
    return total
