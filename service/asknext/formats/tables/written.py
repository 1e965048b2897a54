"""What a small table keeps of how it was written, in case it holds rules and not cases.

In a rule, "1,2" may be two outcomes and "-" a result, where a case has a fraction and a gap.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from asknext.formats.tables.cells import in_quotes
from asknext.formats.tables.grid import Grid, among, matches
from asknext.formats.tables.options import UploadOptions
from asknext.formats.tables.table import MAX_RULE_CELLS, MAX_RULES, MISSING, Column, Written


def may_hold_rules(grid: Grid, names: dict[int, str]) -> bool:
    return len(grid.rows) <= MAX_RULES and len(grid.rows) * len(names) <= MAX_RULE_CELLS


def as_written(
    grid: Grid, names: dict[int, str], columns: dict[str, Column], options: UploadOptions
) -> Written:
    cells = {name: _changed(grid, place, columns[name], options) for place, name in names.items()}
    # Only a damaged workbook has merged ranges that overlap, and so more cells than this.
    for row, place, text in islice(_merged_across(grid), MAX_RULE_CELLS):
        if place in names:
            cells[names[place]][row] = text
    return Written(grid.rows.tolist(), {name: own for name, own in cells.items() if own})


def _changed(grid: Grid, place: int, column: Column, options: UploadOptions) -> dict[int, str]:
    texts = grid.columns[place]
    if column.codes is None:
        return {}
    differs = column.codes == MISSING
    if column.kind == "numeric" and not options.decimal:
        differs |= matches(texts, ".*,.*")
    rows = np.flatnonzero(differs & ~among(texts, ["", *options.missing]))
    changed = dict(zip(rows.tolist(), texts.take(rows).to_pylist(), strict=True))
    for row in np.flatnonzero(among(texts, options.not_missing)).tolist():
        changed[row] = in_quotes(texts[row].as_py())
    return changed


def _merged_across(grid: Grid) -> Iterator[tuple[int, int, str]]:
    for (top, left), (bottom, right) in grid.merges:
        places = range(left + 1, min(right + 1, len(grid.columns)))
        rows = range(*np.searchsorted(grid.rows, [top + 1, bottom + 2])) if places else ()
        for row in rows:
            text = grid.columns[left][row].as_py()
            yield from ((row, place, text) for place in places)
