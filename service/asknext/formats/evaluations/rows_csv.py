"""An evaluation's result for each row, as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import orjson

from asknext.formats.evaluations.result import Billed
from asknext.kernels.jit import Floats, Ints

_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@\uff0b\uff0d\uff1d\uff20]")
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def rows_csv(billed: list[Billed]) -> bytes:
    walks, rows = billed[0]
    columns: dict[str, Iterable[object]] = {
        "row": range(1, len(rows) + 1),
        "actual": _names(walks.policy.problem.classes, rows.labels),
    }
    for prefix, version in zip(("", "against_"), billed, strict=False):
        columns |= {prefix + name: cells for name, cells in _own_columns(version).items()}
    if np.ptp(rows.weights):
        columns["weight"] = _numbers(rows.weights * len(rows))
    file = io.BytesIO()
    with io.TextIOWrapper(file, "utf-8", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))
        text.flush()
        return file.getvalue()


def _own_columns(billed: Billed) -> dict[str, Iterable[object]]:
    walks, problem = billed.walks, billed.walks.policy.problem

    @cache
    def as_list(features: tuple[int, ...]) -> str:
        # JSON, because a feature's name can hold any separator.
        return orjson.dumps([problem.features[feature].name for feature in features]).decode()

    return {
        "decision": _names(problem.decisions, walks.decisions),
        "asked": map(as_list, walks.questions()),
        "measurement": _numbers(walks.bills),
        "loss": _numbers(billed.losses),
        "total": _numbers(walks.bills + billed.losses),
    }


def _names(names: Sequence[str], places: Ints) -> Iterable[str]:
    """A name that a spreadsheet would run as a formula gets an apostrophe, which makes it text."""
    safe = [f"'{n}" if _FORMULA.match(n) and not _PLAIN_NUMBER.fullmatch(n) else n for n in names]
    return map(safe.__getitem__, places)


def _numbers(numbers: Floats) -> Iterable[str]:
    """To a spreadsheet's 15 digits, so that 0.1 + 0.2 reads 0.3."""
    return (f"{number:.15g}" for number in numbers)
