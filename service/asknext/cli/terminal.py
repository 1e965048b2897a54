"""All that the commands print passes through here, so that no name can steer the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from math import floor, log10
from unicodedata import combining, east_asian_width

import click

# Control characters, halves of surrogate pairs, and marks that reorder or break a line.
_CONTROLS = "\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069"
_UNSAFE_IN_LINE = re.compile(f"[{_CONTROLS}\t\r\n]")
_UNSAFE_IN_TEXT = re.compile(f"[{_CONTROLS}]|\r(?!\n)")
_WIDEST_PADDING = 48


def _escape(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()


def plain(line: str) -> str:
    return _UNSAFE_IN_LINE.sub(_escape, line)


def say(line: str = "", *, err: bool = False, bold: bool = False) -> None:
    _write(click.style(plain(line), bold=True) if bold else plain(line), err)


def say_text(text: str) -> None:
    """For a document, which keeps its lines."""
    _write(_UNSAFE_IN_TEXT.sub(_escape, text.removesuffix("\n").removesuffix("\r")), err=False)


def say_json(value: object) -> None:
    """ASCII, so that control characters are escaped too."""
    click.echo(json.dumps(value, indent=2))


def say_table(rows: Iterable[Sequence[str]], align: str, *, err: bool = False) -> None:
    """`align` has a < or a > for each column."""
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [min(max(map(_width, column)), _WIDEST_PADDING) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(_padded, row, widths, align)).rstrip() for row in cells)
    _write("\n".join(lines), err)


def _write(text: str, err: bool) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text)


def _padded(cell: str, width: int, side: str) -> str:
    space = " " * (width - _width(cell))
    return cell + space if side == "<" else space + cell


def amount(value: float | None) -> str:
    """To four significant digits, without rounding off whole units."""
    if value is None:
        return "-"
    if abs(value) < 1e-4:
        return f"{value:.4g}"
    return f"{round(value, max(3 - floor(log10(abs(value))), 0)):,}".removesuffix(".0")


def percent(share: float | None) -> str:
    """Never rounds a doubt away, to 0% or 100%."""
    if share is None:
        return "-"
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{share:.1%}"


def moment(iso: str | None) -> str:
    return f"{iso[:10]} {iso[11:16]} UTC" if iso else "-"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
