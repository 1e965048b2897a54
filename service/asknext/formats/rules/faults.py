"""How large a table may be, and how a fault in one of its cells is told."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from asknext.errors import Fault
from asknext.formats.schema import Json, Path, refusal
from asknext.formats.wording import quoted

# docs/tables.md states each of these, with those of `tables.table`.
MAX_ENTRIES = 5_000_000
MAX_CHARACTERS = 10_000_000
MAX_DISTINCT_CHARACTERS = 500_000


def stop_at(faults: Iterable[Fault]) -> None:
    """Refuses if there are any, since the next step would stumble over them."""
    rest = iter(faults)
    if first := next(rest, None):
        raise refusal(chain([first], rest))


def in_cell(path: Path, row: int, column: str, text: str, complaint: object) -> Fault:
    subject = quoted(text) if text else "The empty cell"
    return Fault(path, f"Row {row}, column {quoted(column)}: {subject} {complaint}")


def too_large(detail: str) -> Fault:
    return Fault(("table",), f"{detail} Split the table, or leave out some features.")


class Cells:
    """The different texts of one feature's column, each with the first row that has it."""

    def __init__(self, rows: list[Json], place: int, name: str) -> None:
        self._place, self._name = place, name
        self.texts: list[str] = [row["cells"].get(name, "") for row in rows]
        self.counts = Counter(self.texts)
        self._first = {
            text: row["row"] for text, row in zip(self.texts[::-1], rows[::-1], strict=True)
        }

    def fault(self, text: str, complaint: object) -> Fault:
        return in_cell(("features", self._place), self._first[text], self._name, text, complaint)
