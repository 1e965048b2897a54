"""Cases as a table."""

from array import array
from collections.abc import Iterable

import numpy as np

from asknext.errors import Refusal
from asknext.formats.cases.conversation import Conversation
from asknext.formats.schema import Json
from asknext.formats.tables.labels import label_order
from asknext.formats.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from asknext.formats.tables.table import MAX_OUTCOMES, MISSING, Cell, Column, Table, number_label
from asknext.formats.to_core import places

NOT_AT_RANDOM = (
    "A feature is empty where it was not asked, and what was asked depended on the earlier "
    "answers, so the gaps are not missing at random. A build sees each feature only among such "
    "cases, and cannot tell what it would show in others. Cases with no actual class are left out."
)


class _Cells:
    """One column's filled cells. It is not read from text, so the outcome `NA` is never a gap."""

    def __init__(self) -> None:
        self.rows, self.codes = array("i"), array("i")
        self.code_of: dict[str | float, int] = {}

    def add(self, row: int, value: str | float) -> None:
        self.rows.append(row)
        self.codes.append(self.code_of.setdefault(value, len(self.code_of)))

    def column(self, name: str, rows: int) -> Column:
        codes, values = np.full(rows, MISSING, np.int32), list(self.code_of)
        codes[self.rows] = self.codes
        texts = [value for value in values if isinstance(value, str)]
        # MISSING picks the last item.
        numbers = np.array([*values, np.nan])[codes] if values and not texts else None
        if numbers is not None and len(values) > MAX_OUTCOMES:
            return Column(name, "numeric", numbers, None, ())
        # A feature may be numeric in one version and categorical in another.
        spelt = [v if isinstance(v, str) else number_label(float(v)) for v in values]
        labels = tuple(sorted(set(spelt), key=label_order))
        recoded = np.array([*map(places(labels).get, spelt), MISSING], np.int32)[codes]
        if numbers is not None:
            return Column(name, "numeric", numbers, recoded, labels)
        first = (
            Cell(self.rows[self.codes.index(self.code_of[texts[0]])] + 1, texts[0])
            if texts
            else None
        )
        return Column(name, "categorical", None, recoded, labels, first)


def cases_table(problem: Json, states: Iterable[bytes]) -> tuple[Table, str]:
    """A row for each packed conversation, and the name of the column of classes."""
    found, classes = {feature["name"]: _Cells() for feature in problem["features"]}, _Cells()
    rows = 0
    for case in map(Conversation.unpack, states):
        for name, value in case.answers.items():
            (found.get(name) or found.setdefault(name, _Cells())).add(rows, value)
        classes.add(rows, str(case.actual))
        rows += 1
        _check_size(rows, len(found) + 1)
    if not rows:
        raise no_cases()
    target = problem.get("target", "class")
    while target in found:
        target += "_"
    columns = {
        name: cells.column(name, rows) for name, cells in (found | {target: classes}).items()
    }
    if "weight" in problem:
        # The version's own problem names this column, and so does an evaluation of it.
        ones = Column(problem["weight"], "numeric", np.ones(rows), np.zeros(rows, np.int32), ("1",))
        columns.setdefault(ones.name, ones)
    return Table(rows, columns, (NOT_AT_RANDOM,)), target


def no_cases() -> Refusal:
    return Refusal(
        "no_cases",
        "No decided case has an actual class. Record some with PUT /v1/cases/{id}/actual.",
    )


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise Refusal(
            "too_large",
            f"A dataset holds at most {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and "
            f"{MAX_CELLS:,} cells. Take fewer cases with `newest`.",
        )
