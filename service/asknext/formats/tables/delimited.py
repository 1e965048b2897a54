"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TextIO

from asknext.formats.tables.grid import Grid, grid_of_texts, unreadable
from asknext.formats.tables.limits import MAX_ROW_CHARACTERS, check_limit
from asknext.formats.tables.options import SEPARATORS, UploadOptions

_SAMPLE_CHARACTERS = 50_000
_SAMPLE_LINES = 200
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?[,;\s]*', re.IGNORECASE)


def read_delimited(text: TextIO, options: UploadOptions, notes: list[str]) -> Grid:
    lines = iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), "")
    sample = _sample(lines)
    separator = options.separator and SEPARATORS.get(options.separator, options.separator)
    if declared := _SEPARATOR_LINE.fullmatch(sample[0]):
        separator = separator or declared[1]
        sample[0] = "\n"
    separator = separator or _find_separator(sample, notes)
    grid = grid_of_texts(_records(chain(sample, lines), separator))
    grid.separator = separator
    return grid


def _sample(lines: Iterator[str]) -> list[str]:
    sample = [next(lines, "").lstrip("\ufeff")]
    size = 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if len(sample) == _SAMPLE_LINES or size > _SAMPLE_CHARACTERS:
            break
    return sample


def _split(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip(" \n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _find_separator(sample: list[str], notes: list[str]) -> str:
    """The separator that gives the most rows the same number of cells."""
    lines = [line for line in sample if line.strip()]
    agreeing = dict.fromkeys(SEPARATORS, 0)
    for name, separator in SEPARATORS.items():
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(len(row) for row in _split(lines, separator) if len(row) > 1)
        agreeing[name] = max(widths.values(), default=0)
    # Spaces are in all kinds of text, so they count only when nothing else splits the rows.
    if agreeing.pop("space") == len(lines) > 2 * max(agreeing.values()):
        return " "
    best, *rivals = (name for name in agreeing if agreeing[name] == max(agreeing.values()))
    if lines and not agreeing[best]:
        raise unreadable(
            "Found only one column, and a dataset needs a target and a feature. If cells are "
            "separated by something other than commas, semicolons, tabs or pipes, give separator."
        )
    if rivals:
        notes.append(f"Split rows at each {best}. If that is wrong, give separator={rivals[0]}.")
    return SEPARATORS[best]


def _records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    record_lines: list[str] = []

    def remembered() -> Iterator[str]:
        size = 0
        for line in lines:
            size = len(line) + (size if record_lines else 0)
            check_limit(size, MAX_ROW_CHARACTERS, "characters in one row")
            record_lines.append(line)
            yield line

    row = 1
    try:
        for record in _split(remembered(), separator):
            # A quote that is never closed swallows the rows after it. Only records of several
            # lines are read strictly, since strictness also refuses a space after a quote.
            if len(record_lines) > 1:
                next(_split(record_lines, separator, strict=True))
            record_lines.clear()
            yield record
            row += 1
    except csv.Error as error:
        raise unreadable(
            f"Row {row} has a quote that is not closed, or a cell of more than "
            f"{csv.field_size_limit():,} characters. Inside a quoted cell, write a quote twice."
        ) from error
