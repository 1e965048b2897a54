"""Check an array of a stored version, which may have been imported from anywhere."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asknext.errors import Refusal

_LARGEST = 1e100


def damaged(name: str) -> Refusal:
    return Refusal("invalid_import", f"The version's array {name!r} is missing or damaged.")


def check_array(
    arrays: Mapping[str, Any], name: str, dtype: type, shape: tuple[int, ...], finite: bool = True
) -> NDArray[Any]:
    array: NDArray[Any] | None = arrays.get(name)
    if array is None or array.dtype != dtype or array.shape != shape:
        raise damaged(name)
    if finite and not (np.abs(array) < _LARGEST).all():
        raise damaged(name)
    return array
