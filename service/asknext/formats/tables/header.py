"""Finding the row that names the columns."""

import numpy as np

from asknext.formats.tables.grid import Grid, among, matches, texts_of, trimmed, unreadable
from asknext.formats.tables.labels import as_typed, spelling_key
from asknext.formats.tables.numbers import ANY_NUMBER
from asknext.formats.tables.options import UploadOptions
from asknext.formats.wording import quoted

_SAMPLE_ROWS = 200


def take_header(grid: Grid, options: UploadOptions, notes: list[str]) -> dict[int, str]:
    """Remove the header and what is above it. Returns the names of the columns in use, by place."""
    if not len(grid.rows):
        return {}
    if grid.names is not None:
        written = trimmed(grid.names).to_pylist()
    elif options.header_row == 0:
        written = [""] * len(grid.columns)
    else:
        place = _given_place(grid, options.header_row) if options.header_row else _find(grid, notes)
        # Cells past the header's last are not columns; they are reported with their rows.
        written = grid.texts(place)[: grid.widths[place]]
        grid.keep(grid.rows > grid.rows[place])
    names = {}
    for place, name in enumerate(written):
        if name or not among(grid.columns[place], [""]).all():
            names[place] = name or f"column_{place + 1}"
            if not name and options.header_row != 0:
                notes.append(f"Column {place + 1} has no name, so it is called {names[place]}.")
    _check_distinct(names, notes)
    return names


def _given_place(grid: Grid, row: int) -> int:
    if row not in grid.rows:
        raise unreadable(f"Row {row} is empty or skipped. Give the row of names as header_row.")
    return int(np.searchsorted(grid.rows, row))


def _find(grid: Grid, notes: list[str]) -> int:
    """The first of the fullest rows, unless that is data: then the first that is not a title."""
    sample = np.array([column[:_SAMPLE_ROWS].to_pylist() for column in grid.columns], object).T
    filled = (sample != "").sum(axis=1)
    usual = np.median(filled)
    is_comment = np.array([first.startswith("# ") for first in sample[:, 0]])
    is_wide = filled > usual / 2
    # A comment can hold separators, but is unlikely to have as many cells as the rows below.
    is_wide &= ~is_comment | (grid.widths[: len(sample)] == np.median(grid.widths))

    def share_like_data(place: int) -> float:
        """The share of a row's cells that are numbers or are seen again in their column."""
        cells = sample[place]
        others = sample[(sample != cells).any(axis=1)]
        like_data = matches(texts_of(cells), ANY_NUMBER) | (others == cells).any(axis=0)
        return float(like_data[cells != ""].mean())

    place = int((filled * is_wide).argmax())
    if share_like_data(place) > 0:
        place = int(is_wide.argmax())
    row = grid.rows[place]
    if place:
        notes.append(
            f"Skipped {place} title row{'s' * (place > 1)} above the header. "
            f"If row {row} is not the header, give header_row."
        )
    if share_like_data(place) >= 0.5:
        notes.append(
            f"Took the names of the columns from row {row}, which looks like data. "
            f"Give header_row=0 if the file has no header, or header_row={row} if this is right."
        )
    return place


def _check_distinct(names: dict[int, str], notes: list[str]) -> None:
    exact: dict[str, int] = {}
    alike: dict[str, str] = {}
    for place, name in names.items():
        if (first := exact.setdefault(as_typed(name), place)) != place:
            raise unreadable(
                f"Columns {first + 1} and {place + 1} are both called {quoted(name)}. "
                "Rename one. If the header is another row, give header_row, or 0 for none."
            )
        if (other := alike.setdefault(spelling_key(name), name)) != name:
            notes.append(f"Read {quoted(other)} and {quoted(name)} as two different columns.")
