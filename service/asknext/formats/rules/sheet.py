"""From an uploaded table to the problem's `rows`."""

from asknext.formats.problem.checks import Faults, Names
from asknext.formats.rules.faults import too_large
from asknext.formats.schema import Json, refusal
from asknext.formats.tables.cells import ANY, ELSE, key, literal
from asknext.formats.tables.storage import Archive
from asknext.formats.tables.table import MAX_RULE_CELLS, MAX_RULES, number_label

ROLES = ("target", "prior", "weight")


class Sheet:
    def __init__(self, archive: Archive) -> None:
        if (written := archive.written()) is None:
            detail = (
                f"A table may have {MAX_RULES:,} rows and {MAX_RULE_CELLS:,} cells. If this one is "
                "smaller, an earlier asknext stored it without its rows' numbers: upload it again."
            )
            raise refusal([too_large(detail)])
        self._archive, self._written, self.numbers = archive, written, written.rows
        self._headers = {literal(name) or name: name for name in archive.entries}
        self._headers |= {name: name for name in archive.entries}

    def column_faults(self, problem: Json) -> Faults:
        names = Names("column", list(self._headers))
        for role in ROLES:
            yield from names.check(problem.get(role), (role,))
        for place, feature in enumerate(problem["features"]):
            yield from names.check(feature["name"], ("features", place, "name"))

    def values(self, name: str) -> list[str]:
        """A column as the upload read it."""
        column = self._archive.column(self._headers[name])
        if column.codes is None:
            assert column.numbers is not None
            return [number_label(n) if n == n else "" for n in column.numbers.tolist()]
        labels = [*column.labels, ""]
        return [labels[code] for code in column.codes.tolist()]

    def texts(self, name: str) -> list[str]:
        changed = self._written.cells.get(self._headers[name], {})
        return [changed.get(row, value) for row, value in enumerate(self.values(name))]

    def rows(self, problem: Json) -> list[Json]:
        columns = {feature["name"]: self.texts(feature["name"]) for feature in problem["features"]}
        rows = [
            {"row": number, "class": label}
            | {"cells": {name: texts[at] for name, texts in columns.items() if texts[at]}}
            for at, (number, label) in enumerate(
                zip(self.numbers, self.texts(problem["target"]), strict=True)
            )
        ]
        self._bring_else(problem, rows)
        return rows

    def _bring_else(self, problem: Json, rows: list[Json]) -> None:
        """The word often stands in a column that only names the rules."""
        features = [feature["name"] for feature in problem["features"]]
        blank = [at for at, row in enumerate(rows) if set(map(key, row["cells"].values())) <= ANY]
        used = {self._headers[name] for name in (problem["target"], *features)}
        for name in self._archive.entries if blank else ():
            texts = [] if name in used else self.values(name)
            for at in blank if texts else ():
                if key(texts[at]) in ELSE:
                    rows[at]["cells"] = {features[0]: texts[at]}
