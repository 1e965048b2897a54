"""Copies this checkout's compiled kernels to where another installation will look for them.

numba files them by the source's folder, but compiles again if the source itself differs.
"""

import shutil
import sys
from pathlib import Path

import numba
from numba.core.caching import UserProvidedCacheLocator

from asknext.kernels import jit


def cache_of(source: Path) -> Path:
    return Path(numba.config.CACHE_DIR, UserProvidedCacheLocator.get_suitable_cache_subpath(source))


ours, theirs = Path(jit.__file__).parents[1], Path(sys.argv[1])
for package in ours.glob("kernels/**/__init__.py"):
    target = cache_of(theirs / package.relative_to(ours))
    shutil.copytree(cache_of(package), target, dirs_exist_ok=True)
