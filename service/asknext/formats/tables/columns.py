"""Reading each column's cells as numbers or as outcomes."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from asknext.formats.tables import labels, numbers
from asknext.formats.tables.grid import (
    Grid,
    Mask,
    Texts,
    among,
    first_cell,
    mask,
    matches,
    texts_of,
)
from asknext.formats.tables.options import DECIMAL_MARKS, UploadOptions
from asknext.formats.tables.table import MAX_OUTCOMES, MISSING, Cell, Column, number_label
from asknext.formats.wording import quoted

_MARK_NAMES = {mark: name for name, mark in DECIMAL_MARKS.items()}
_OTHER_MARK = {".": ",", ",": "."}
# Such as $5, 12% or 5 mg/l.
_WITH_UNIT = r"[-(]?[$€£¥₹] ?[\d.,]+\)?|-?[\d.,]+(\p{Zs}?[%$€£¥₹]|\p{Zs}[a-zA-Zµ°][a-zA-Z/]{0,6})"


@dataclass
class _Cells:
    """One column of the grid, and which of its cells hold a value."""

    name: str
    texts: Texts
    rows: NDArray[np.int64]
    filled: Mask
    allowed_marks: str
    # The decimal marks with which every value is a number: none for text, both for 12 or 1.500.
    marks: str = ""

    @property
    def values(self) -> Texts:
        return self.texts if self.filled.all() else self.texts.filter(self.filled)

    def first(self, where: Mask) -> Cell:
        return first_cell(self.texts, self.rows, where & self.filled)

    def cite(self, where: Mask) -> str:
        row, value = first_cell(self.texts, self.rows, where)
        return f"{quoted(value)} in row {row} of column {quoted(self.name)}"


def read_columns(
    grid: Grid, names: dict[int, str], options: UploadOptions, notes: list[str]
) -> dict[str, Column]:
    given = options.decimal and DECIMAL_MARKS.get(options.decimal, options.decimal)
    found = {
        place: _survey(
            name, grid, place, "." if place in grid.typed else given or ".,", options, notes
        )
        for place, name in names.items()
    }
    # Columns that can be read in only one way tell how the file writes its numbers.
    shown = {cells.marks for place, cells in found.items() if place not in grid.typed} - {"", ".,"}
    grid.columns.clear()
    columns = {}
    for place, name in names.items():
        cells = found.pop(place)
        if len(cells.marks) == 1 and not given:
            _note_mixed_marks(cells, notes)
        if cells.marks:
            column = _numeric(cells, _decimal_mark(cells, shown, grid.separator, notes))
            columns[name] = _with_codes_apart(column, cells, options, notes)
        else:
            columns[name] = _categorical(cells, options, notes)
    return columns


def _survey(
    name: str, grid: Grid, place: int, allowed: str, options: UploadOptions, notes: list[str]
) -> _Cells:
    texts = grid.columns[place]
    gaps = {"", *options.missing} | set(labels.GAP_MARKS).difference(options.not_missing)
    cells = _Cells(name, texts, grid.rows, ~among(texts, gaps), allowed)
    dashes = cells.filled & among(texts, set(labels.NUMBER_GAP_MARKS) - set(options.not_missing))
    cells.filled &= ~dashes
    if cells.filled.any():
        cells.marks = numbers.fitting_marks(cells.values, allowed)
    if cells.marks:
        doubtful = dashes
    else:
        cells.filled |= dashes
        # Among words, NA may be North America and null a genotype.
        doubtful = ~cells.filled & ~among(texts, ["", "?", *options.missing])
    if doubtful.any():
        notes.append(
            f"Read {cells.cite(doubtful)} as missing. If it is an outcome, list it in not_missing."
        )
    return cells


def _decimal_mark(cells: _Cells, shown: set[str], separator: str | None, notes: list[str]) -> str:
    if len(cells.marks) == 1:
        mark = cells.marks
        # In a file separated by commas, "1,2" is as likely to be a list.
        suspects = ".," if mark == separator != cells.allowed_marks else ""
    else:
        usual = "," if separator == ";" and not matches(cells.values, r".*\..*").any() else "."
        mark = next(iter(shown)) if len(shown) == 1 else usual
        # A decimal mark needs no note where the file confirms it, but a thousands mark does.
        suspects = _OTHER_MARK[mark] if shown == {mark} or separator == "," else ".,"
    if suspects:
        advice = f"give decimal={_MARK_NAMES[_OTHER_MARK[mark]]}"
        _note_reading(cells, matches(cells.texts, f".*[{suspects}].*"), mark, advice, notes)
    return mark


def _note_mixed_marks(cells: _Cells, notes: list[str]) -> None:
    """Beside 1,5, a 2.125 may have been typed with the other mark, unless a 1.234,5 shows not."""
    mark, other = cells.marks, _OTHER_MARK[cells.marks]
    grouped = mask(pc.match_substring(cells.texts, other)) & cells.filled
    if grouped.any() and numbers.fitting_marks(cells.texts.filter(grouped), other):
        _note_reading(cells, grouped, mark, "use one decimal mark in the whole column", notes)


def _note_reading(cells: _Cells, where: Mask, mark: str, advice: str, notes: list[str]) -> None:
    if (where := where & cells.filled).any():
        [value] = numbers.parse(cells.texts.filter(where)[:1], mark).tolist()
        notes.append(
            f"Read {cells.cite(where)} as {number_label(value)}. If that is wrong, {advice}."
        )


def _numeric(cells: _Cells, mark: str) -> Column:
    values = np.full(len(cells.filled), np.nan)
    values[cells.filled] = present = numbers.parse(cells.values, mark) + 0.0  # No negative zero.
    # The first rows usually show that there are too many values, without sorting them all.
    for part in (present[: 10 * MAX_OUTCOMES], present):
        if len(distinct := np.unique(part)) > MAX_OUTCOMES:
            return Column(cells.name, "numeric", values, None, ())
    codes = np.where(cells.filled, np.searchsorted(distinct, values), MISSING).astype(np.int32)
    return Column(cells.name, "numeric", values, codes, tuple(map(number_label, distinct.tolist())))


def _with_codes_apart(
    column: Column, cells: _Cells, options: UploadOptions, notes: list[str]
) -> Column:
    """1.1 and 1.10 are one number, but as outcomes they may be the first fault and the tenth."""
    if column.codes is None or options.spellings == "merge":
        return column
    spelt = pc.unique(cells.values)
    plain = set(spelt.to_pylist()).intersection(column.labels)
    padded = spelt.filter(matches(spelt, r"\d+\.\d*[1-9]0+")).to_pylist()
    longer = [text for text in padded if text.rstrip("0") in plain]
    if not longer or len(column.labels) + len(longer) > MAX_OUTCOMES:
        return column
    if not options.spellings:
        _note_spelling(cells, longer[:1], f"{quoted(longer[0].rstrip('0'))} as an outcome", notes)
    unsorted = [*column.labels, *longer]
    outcomes = sorted(unsorted, key=float)
    places = np.asarray(pc.index_in(cells.texts, texts_of(longer)).fill_null(MISSING))
    codes = np.where(places == MISSING, column.codes, len(column.labels) + places)
    # MISSING picks the last entry.
    moved = np.array([*map(outcomes.index, unsorted), MISSING], np.int32)
    return replace(column, codes=moved[codes], labels=tuple(outcomes))


def _note_spelling(cells: _Cells, texts: list[str], other: str, notes: list[str]) -> None:
    notes.append(
        f"Kept {cells.cite(among(cells.texts, texts))} apart from {other}. "
        "Give spellings=merge if they are one outcome, or spellings=keep if not."
    )


def _categorical(cells: _Cells, options: UploadOptions, notes: list[str]) -> Column:
    tally = pc.value_counts(cells.values)
    texts = tally.field("values")
    counts = dict(zip(texts.to_pylist(), tally.field("counts").to_pylist(), strict=True))
    label_of = labels.plain_labels(counts)
    if options.spellings != "keep":
        label_counts = Counter[str]()
        for text, label in label_of.items():
            label_counts[label] += counts[text]
        usual = labels.usual_spellings(label_counts)
        if options.spellings == "merge":
            label_of = {text: usual.get(label, label) for text, label in label_of.items()}
        elif usual:
            rare, common = next(iter(usual.items()))
            spelt = [text for text in counts if label_of[text] == rare]
            _note_spelling(cells, spelt, quoted(common), notes)
    outcomes = sorted(set(label_of.values()), key=labels.label_order)
    code_of = {label: code for code, label in enumerate(outcomes)}
    text_codes = pa.array([code_of[label] for label in label_of.values()], pa.int32())
    codes = np.asarray(text_codes.take(pc.index_in(cells.texts, texts)).fill_null(MISSING))
    first_text = _explain_text(cells, notes) if outcomes else None
    if not outcomes:
        notes.append(f"Column {quoted(cells.name)} has no values.")
    return Column(cells.name, "categorical", None, codes, tuple(outcomes), first_text)


def _explain_text(cells: _Cells, notes: list[str]) -> Cell:
    """The first cell that is not a number, with a note if the column seems meant as numbers."""
    if not matches(cells.values, r".*\d.*").any():
        return cells.first(cells.filled)
    fits = (matches(cells.texts, numbers.PATTERNS[mark]) for mark in cells.allowed_marks)
    stray = cells.filled & ~max(fits, key=np.count_nonzero)
    if (words := stray & ~among(cells.texts, labels.NUMBER_GAP_MARKS)).any():
        stray = words
    numeric = matches(cells.texts, f"{numbers.ANY_NUMBER}|{_WITH_UNIT}") & cells.filled
    if 2 * numeric.sum() >= cells.filled.sum():
        notes.append(
            f"The column is categorical, as {cells.cite(stray)} is not a plain number. "
            "To read it as numbers, correct such cells, list them in missing, or give decimal."
        )
    return cells.first(stray)
