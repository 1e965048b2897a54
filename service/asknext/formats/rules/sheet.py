"""From an uploaded table to the problem's `rows`."""

from contextlib import suppress

from asknext.errors import Fault
from asknext.formats.problem.checks import Faults, Names
from asknext.formats.rules.faults import too_large
from asknext.formats.schema import Json, Path, refusal
from asknext.formats.tables.cells import ANY, ELSE, Spellings, key, literal
from asknext.formats.tables.ranges import Unclear
from asknext.formats.tables.storage import Archive
from asknext.formats.tables.table import MAX_RULE_CELLS, MAX_RULES, number_label
from asknext.formats.wording import quoted

_ROLES = ("target", "prior", "weight")


def _columns_named(problem: Json) -> list[tuple[Path, str]]:
    features = [(("features", at, "name"), f["name"]) for at, f in enumerate(problem["features"])]
    return [*features, *(((role,), problem[role]) for role in _ROLES if role in problem)]


class Sheet:
    def __init__(self, archive: Archive, problem: Json) -> None:
        if (written := archive.written()) is None:
            detail = (
                f"A table may have {MAX_RULES:,} rows and {MAX_RULE_CELLS:,} cells. If this one is "
                "smaller, an earlier asknext stored it without its rows' numbers: upload it again."
            )
            raise refusal([too_large(detail)])
        self._archive, self._written, self.numbers = archive, written, written.rows
        spellings = Spellings("column", list(archive.entries))
        unquoted = {literal(header): header for header in archive.entries}
        self._headers = {header: header for header in archive.entries}
        for _, name in _columns_named(problem):
            if name not in self._headers and name in unquoted:
                self._headers[name] = unquoted[name]
            with suppress(Unclear):
                if name not in self._headers and (place := spellings.find(name)) is not None:
                    self._headers[name] = list(archive.entries)[place]

    def column_faults(self, problem: Json) -> Faults:
        names, first = Names("column", list(self._headers)), dict[str, Path]()
        for path, name in _columns_named(problem):
            yield from names.check(name, path)
            if (other := first.setdefault(self._headers.get(name, name), path)) != path:
                use = "a feature" if other[1:] else f"`{other[0]}`"
                yield Fault(path, f"The column {quoted(name)} is already used as {use}.")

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
