"""Numbers as people write them, with either decimal mark and with digits in groups."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from asknext.formats.tables.grid import Texts, matches

_GROUP_MARKS = " '\u2019\xa0\u2009\u202f"
_MINUS = "\u2212"


def _pattern(mark: str, group: str) -> str:
    # Leading zeros, and whole numbers too long for a float to tell apart, are codes.
    whole = r"0|[1-9]\d{0,14}"
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}{_GROUP_MARKS}]\d{{3}}){{1,4}}"
    fraction = rf"(?:0|[1-9]\d{{0,30}}|{grouped})[{mark}]\d*|[{mark}]\d+"
    # Large exponents are limited so that no number, nor the difference of two, is infinite.
    exponent = rf"[eE](?:[-{_MINUS}]\d{{1,3}}|\+?(?:[01]?\d{{1,2}}|2[0-6]\d))"
    huge = rf"\d(?:[{mark}]\d*)?[eE]\+?(?:2[7-9]\d|30[0-6])"
    return rf"[-+{_MINUS}]?(?:(?:{whole}|{grouped}|{fraction})(?:{exponent})?|{huge})"


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
ANY_NUMBER = "|".join(PATTERNS.values())


def fitting_marks(texts: Texts, marks: str) -> str:
    """Those of the decimal `marks` with which every cell is a number."""
    return "".join(
        mark
        for mark in marks
        # Most columns that fail do so at once.
        if matches(texts[:100], PATTERNS[mark]).all() and matches(texts, PATTERNS[mark]).all()
    )


def parse(texts: Texts, mark: str) -> NDArray[np.float64]:
    """The values of cells that all match the pattern of `mark`."""
    if mark == ".":
        with suppress(pa.ArrowInvalid):
            return np.asarray(texts.cast(pa.float64()))
    plain = pc.replace_substring_regex(texts, f"[^-{_MINUS}0-9eE{mark}]", "")
    plain = pc.replace_substring(pc.replace_substring(plain, _MINUS, "-"), ",", ".")
    return np.asarray(plain.cast(pa.float64()))
