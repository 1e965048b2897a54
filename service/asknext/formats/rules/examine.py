"""Check a problem that says it is a table, and fill it in from its rows."""

from collections import Counter
from collections.abc import Iterator

from marshmallow import ValidationError

from asknext.errors import Fault, Refusal
from asknext.formats.problem.checks import Faults, misplaced
from asknext.formats.problem.common import absent_class_faults, common_faults, partial_prior_faults
from asknext.formats.problem.limits import MAX_CLASSES, MAX_OUTCOMES, MAX_TEXT
from asknext.formats.rules import faults as limits
from asknext.formats.rules.faults import Cells, in_cell, stop_at, too_large
from asknext.formats.rules.frequencies import weigh
from asknext.formats.rules.inference import fill_feature, usual_names
from asknext.formats.rules.sheet import Sheet
from asknext.formats.rules.table import RuleTable
from asknext.formats.schema import MAX_NAME, Json, Name, refusal
from asknext.formats.tables.cells import ANY, ELSE, Spellings, key
from asknext.formats.tables.ranges import Unclear
from asknext.formats.tables.storage import Archive
from asknext.formats.tables.table import MAX_RULE_CELLS
from asknext.formats.wording import listed, quoted

_NO_USE = "has no use with a table, whose rows tell it. Remove it."
_NAME = Name()


def examine_table(problem: Json, archive: Archive | None) -> tuple[Json, Faults]:
    """Takes a problem with no fault of shape. Without a dataset, it brings its own `rows`."""
    try:
        return _filled(problem, archive), iter(())
    except Refusal as refused:
        if not refused.faults:
            raise
        return problem, iter(refused.faults)


def _filled(problem: Json, archive: Archive | None) -> Json:
    sheet = None if archive is None else Sheet(archive, problem)
    stop_at(_field_faults(problem, sheet))
    rows = _own_rows(problem) if sheet is None else sheet.rows(problem)
    stop_at(_size_faults(problem, rows))
    stop_at(_else_faults(problem, rows))
    filled = problem | {"classes": _classes(problem, rows, as_written=sheet is not None)}
    if sheet is not None:
        weigh(sheet, problem, rows)
    filled |= {"features": _features(problem, rows), "rows": rows}
    stop_at(_class_faults(filled))
    table = RuleTable.of(filled)
    if problem["table"] == "decision":
        stop_at(_conflicts(table))
    _ = table.leftovers
    for feature, column in zip(filled["features"], table.columns, strict=True):
        if column.unit:
            feature.setdefault("unit", column.unit)
    return filled


def _field_faults(problem: Json, sheet: Sheet | None) -> Faults:
    yield from common_faults(problem)
    yield from partial_prior_faults(problem)
    yield from misplaced(problem, ("correlations",), (), _NO_USE)
    for place, feature in enumerate(problem["features"]):
        yield from misplaced(feature, ("likelihood", "parents"), ("features", place), _NO_USE)
    if sheet is None:
        if "rows" not in problem:
            yield Fault(("table",), "Name the `dataset` that holds the table, or give its `rows`.")
        return
    if "target" not in problem:
        yield Fault(("target",), "Name the column of classes or actions as `target`.")
    yield from sheet.column_faults(problem)


def _own_rows(problem: Json) -> list[Json]:
    names, rows = {feature["name"] for feature in problem["features"]}, problem["rows"]
    stop_at(
        Fault(("rows", at, "cells", name), f"There is no feature {quoted(name)}.")
        for at, row in enumerate(rows)
        for name in row.get("cells", ())
        if name not in names
    )
    stop_at(
        Fault(("rows", at, "weight"), "Give a weight for every row, or for none.")
        for at, row in enumerate(rows)
        if ("weight" in row) != ("weight" in rows[0])
    )
    return [
        {"row": at + 1} | row | {"cells": {n: t.strip() for n, t in row.get("cells", {}).items()}}
        for at, row in enumerate(rows)
    ]


def _size_faults(problem: Json, rows: list[Json]) -> Faults:
    if len(rows) * len(problem["features"]) > MAX_RULE_CELLS:
        yield too_large(f"It has more than {MAX_RULE_CELLS:,} cells.")
        return
    counts = Counter(cell for row in rows for cell in row["cells"].items())
    if sum(n * len(name + text) for (name, text), n in counts.items()) > limits.MAX_CHARACTERS:
        yield too_large(f"Its cells and their names pass {limits.MAX_CHARACTERS:,} characters.")
    elif sum(len(text) for _, text in counts) > limits.MAX_DISTINCT_CHARACTERS:
        yield too_large(f"Its different cells pass {limits.MAX_DISTINCT_CHARACTERS:,} characters.")
    for row in rows:
        for name, text in row["cells"].items():
            if len(text) > MAX_TEXT or "\0" in text:
                complaint = f"must have at most {MAX_TEXT:,} characters, and no NUL."
                yield in_cell(("table",), row["row"], name, text, complaint)


def _else_faults(problem: Json, rows: list[Json]) -> Faults:
    """Also marks the `else` row as such."""
    declared = {f["name"]: set(map(key, f.get("outcomes", ()))) for f in problem["features"]}
    texts = {cell for row in rows for cell in row["cells"].items()}
    words = {(name, text) for name, text in texts if key(text) in ELSE - declared[name]}
    marked = [row for row in rows if row.get("else") or not words.isdisjoint(row["cells"].items())]
    for row in marked:
        for name, text in row["cells"].items():
            if text and (name, text) not in words and key(text) not in ANY:
                complaint = "is in a row that says else. List the other outcomes in place of else."
                yield in_cell(("table",), row["row"], name, text, complaint)
        row |= {"else": True, "cells": {}}
    if len(marked) > 1:
        yield Fault(("table",), f"Rows {marked[0]['row']} and {marked[1]['row']} both say else.")
    elif len(marked) == len(rows):
        yield Fault(("table",), "It needs a row besides the one that says else.")


def _is_name(name: str) -> bool:
    try:
        return bool(_NAME.deserialize(name))
    except ValidationError:
        return False


def _classes(problem: Json, rows: list[Json], *, as_written: bool) -> list[Json]:
    """Also respells each row's class as it is declared."""
    counts = Counter(row["class"] for row in rows if row["class"])
    found = usual_names(counts) if as_written else list(counts)
    classes: list[Json] = problem.get("classes") or [{"name": name} for name in found]
    names = [label["name"] for label in classes]
    spellings, column = Spellings("class", names), problem.get("target", "class")

    def respell() -> Faults:
        exact = set() if as_written else set(names)
        for row in rows:
            text = row["class"]
            try:
                if not text:
                    raise Unclear("needs a class. Repeat the name above it, or merge the cells.")
                row["class"] = text if text in exact else names[spellings.one(text)]
                if not _is_name(row["class"]):
                    raise Unclear(f"must have 1 to {MAX_NAME} characters, and no NUL.")
            except Unclear as error:
                yield in_cell(("target",), row["row"], column, text, error)

    stop_at(respell())
    if not 2 <= len(names) <= MAX_CLASSES:
        detail = f"A table needs 2 to {MAX_CLASSES:,} classes, and this has {listed(names)}."
        raise refusal([Fault(("target",), detail)])
    return classes


def _features(problem: Json, rows: list[Json]) -> list[Json]:
    rows, filled = [row for row in rows if not row.get("else")], []

    def faults() -> Faults:
        for place, feature in enumerate(problem["features"]):
            try:
                filled.append(fill_feature(feature, place, Cells(rows, place, feature["name"])))
            except Refusal as refused:
                yield from refused.faults
                continue
            outcomes = filled[-1].get("outcomes", ["a number"])
            if not (0 < len(outcomes) <= MAX_OUTCOMES and all(map(_is_name, outcomes))):
                yield Fault(
                    ("features", place, "name"),
                    f"Its column must name 1 to {MAX_OUTCOMES:,} outcomes, each of 1 to "
                    f"{MAX_NAME} characters and with no NUL.",
                )

    stop_at(faults())
    return filled


def _class_faults(problem: Json) -> Faults:
    present = {row["class"] for row in problem["rows"]}
    for place, extra in enumerate(problem.get("extra_decisions", ())):
        if extra["name"] in present:
            yield Fault(
                ("extra_decisions", place, "name"),
                f"The table has rows for {quoted(extra['name'])}, which makes it a class. "
                "Remove it from `extra_decisions`.",
            )
            return
    yield from common_faults(problem)
    yield from absent_class_faults(problem, present)


def _conflicts(table: RuleTable) -> Iterator[Fault]:
    for first, second in table.clashes():
        one, other = table.rows[first], table.rows[second]
        catches_all = any(all(c.allowed[r].all() for c in table.columns) for r in (first, second))
        yield Fault(
            ("table",),
            f"Rows {one['row']} and {other['row']} overlap and disagree. When "
            f"{table.example(table.shared_case(first, second))}, the first says "
            f"{quoted(one['class'])} and the second {quoted(other['class'])}. "
            + ("For all other cases, write else." if catches_all else "Narrow one of them."),
        )
