"""Plain tables that appear line by line, and the conditions that a run must meet."""

import os
import platform
import re
from pathlib import Path

import numpy as np

from asknext.settings import usable_cores, usable_memory


def hardware() -> str:
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.+)", details.read_text())
    return (
        f"{named[1] if named else platform.machine()}, {usable_cores()} cores, "
        f"{usable_memory() / 2**30:.1f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}, load {os.getloadavg()[0]:.1f}"
    )


def latencies(seconds: list[float]) -> str:
    median, high, most = 1000 * np.percentile(seconds, [50, 95, 100])
    return f"median {median:.2f}, p95 {high:.2f}, most {most:.1f} ms in {len(seconds)} calls"


class Columns:
    """Prints its headings when it is made. The first column holds names."""

    def __init__(self, *headings: str, first_width: int = 14) -> None:
        self.first_width = first_width
        self.widths = [max(len(heading), 8) for heading in headings[1:]]
        print()
        self.row(*headings)

    def row(self, name: str, *cells: object) -> None:
        rest = (f"{cell!s:>{width}}" for cell, width in zip(cells, self.widths, strict=True))
        print(name.ljust(self.first_width), *rest, sep="  ")


def markdown(headings: list[str], rows: list[list[str]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


class Conditions:
    """A failed condition is printed at once, and fails the run at its end."""

    def __init__(self) -> None:
        self.failures: list[str] = []

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            self.failures.append(otherwise)
            print(f"FAILED: {otherwise}")
