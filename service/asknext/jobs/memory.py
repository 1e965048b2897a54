"""A limit on what this process may allocate from now on."""

import resource
import sys
from pathlib import Path

# Kept back from a search for stacks, BLAS buffers and the product on its way to the parent.
MOST_RESERVE = 256 * 2**20


class MemoryLimit:
    """Only Linux enforces it. Elsewhere a search still keeps to what `left` tells it."""

    def __init__(self, size: int) -> None:
        # Counted from here, because the libraries already hold address space for every core.
        self._ceiling = _data_size() + size
        if sys.platform == "linux":
            _, hard = resource.getrlimit(resource.RLIMIT_DATA)
            if hard != resource.RLIM_INFINITY:
                self._ceiling = min(self._ceiling, hard)
            resource.setrlimit(resource.RLIMIT_DATA, (self._ceiling, hard))

    def left(self) -> int:
        free = max(self._ceiling - _data_size(), 0)
        return free - min(free // 4, MOST_RESERVE)


def _data_size() -> int:
    if sys.platform != "linux":
        return 0
    return int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
