"""A backup is gzipped lines of JSON: a header, then batches of rows, then the number of rows."""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, NamedTuple

from asknext.errors import Refusal

FORMAT = 1
MOST_HEADER_BYTES = 1000
# What a file that is cut short, changed or something else entirely raises.
UNREADABLE = (EOFError, gzip.BadGzipFile, zlib.error, ValueError, LookupError, TypeError)


class Batch(NamedTuple):
    table: str
    columns: list[str]
    binary: list[str]  # the columns that are written in base64
    rows: list[list[Any]]


def write(file: IO[bytes], schema: str, batches: Iterable[Batch]) -> int:
    rows = 0
    # Most of the bytes are compressed already, so trying harder gains little.
    with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as lines:
        lines.write(_line({"asknext_backup": FORMAT, "schema": schema}))
        for batch in batches:
            lines.write(_line(_converted(batch, lambda data: b64encode(data).decode())._asdict()))
            rows += len(batch.rows)
        # gzip closes its stream properly even after an error, so only this line shows success.
        lines.write(_line({"rows_in_all": rows}))
    return rows


def read(file: IO[bytes]) -> tuple[str, Iterator[Batch]]:
    """The schema and the batches. Only when those have ended is the file known to be whole."""
    lines = gzip.GzipFile(mode="rb", fileobj=file)
    try:
        header = json.loads(lines.readline(MOST_HEADER_BYTES))
        number, schema = header["asknext_backup"], header["schema"]
    except UNREADABLE:
        raise Refusal("not_a_backup", "This is not a file from `asknext backup`.") from None
    if number != FORMAT:
        detail = f"The backup has format {number}, which a later asknext wrote. Upgrade asknext."
        raise Refusal("backup_too_new", detail)
    return schema, _batches(lines)


def damaged() -> Refusal:
    return Refusal("damaged_backup", "The backup is damaged or cut short. Nothing was restored.")


def _batches(lines: gzip.GzipFile) -> Iterator[Batch]:
    rows = 0
    try:
        while "table" in (entry := json.loads(lines.readline())):
            batch = _converted(Batch(**entry), b64decode)
            if any(len(row) != len(batch.columns) for row in batch.rows):
                raise damaged()
            yield batch
            rows += len(batch.rows)
        # Reading to the end makes gzip compare its checksum.
        if entry["rows_in_all"] != rows or lines.read(1):
            raise damaged()
    except UNREADABLE:
        raise damaged() from None


def _converted(batch: Batch, convert: Callable[[Any], Any]) -> Batch:
    for place in map(batch.columns.index, batch.binary):
        for row in batch.rows:
            if row[place] is not None:
                row[place] = convert(row[place])
    return batch


def _line(entry: dict[str, Any]) -> bytes:
    # Not orjson, which would write an infinite number as null.
    return json.dumps(entry, separators=(",", ":")).encode() + b"\n"
