"""Named arrays of a stored version, checked as they are read, since it may have been imported."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asknext.errors import Refusal
from asknext.kernels.costs import pack_lists
from asknext.kernels.jit import Floats, Ints

Arrays = dict[str, NDArray[Any]]
Shape = tuple[int | None, ...]  # None: of any length

_LARGEST = 1e100


def as_arrays(name: str, lists: Sequence[Sequence[int]]) -> Arrays:
    """What `Stored.lists` reads."""
    start, items = pack_lists(lists)
    return {f"{name}_start": start, f"{name}_items": items}


class Stored:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = arrays

    def require(self, name: str, sound: bool | np.bool_) -> None:
        if not sound:
            raise Refusal("invalid_import", f"The version's array {name!r} is missing or damaged.")

    def array(self, name: str, dtype: type, shape: Shape) -> NDArray[Any]:
        self.require(name, name in self.arrays)
        array = self.arrays[name]
        self.require(name, array.dtype == dtype and array.ndim == len(shape))
        self.require(name, all(n in (None, own) for n, own in zip(shape, array.shape, strict=True)))
        return array

    def amounts(self, name: str, *shape: int | None, most: float = _LARGEST) -> Floats:
        amounts = self.array(name, np.float64, shape)
        self.require(name, ((amounts >= 0) & (amounts <= most)).all())
        return amounts

    def places(self, name: str, *shape: int | None, below: int | Ints) -> Ints:
        places = self.array(name, np.int64, shape)
        self.require(name, ((places >= 0) & (places < below)).all())
        return places

    def lists(self, name: str, count: int | None, below: int) -> list[list[int]]:
        items = self.places(f"{name}_items", None, below=below)
        ends = None if count is None else count + 1
        start = self.places(f"{name}_start", ends, below=len(items) + 1)
        self.require(name, len(start) > 0 and (np.diff(start) >= 0).all())
        return [items[begin:end].tolist() for begin, end in pairwise(start)]
