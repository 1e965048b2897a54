"""Uploaded tables: reading them from users' files, describing them and storing them."""

from typing import Any

from asknext.formats.tables.limits import MAX_BYTES, Unwieldy, sparingly
from asknext.formats.tables.options import UploadOptions, UploadOptionsSchema
from asknext.formats.tables.profiling import ProfileSchema, profile
from asknext.formats.tables.storage import pack, unpack
from asknext.formats.tables.summary import ColumnSchema, summarise
from asknext.formats.tables.table import Column, Table

__all__ = [
    "MAX_BYTES",
    "Column",
    "ColumnSchema",
    "ProfileSchema",
    "Table",
    "Unwieldy",
    "UploadOptionsSchema",
    "pack",
    "profile",
    "read_table",
    "sparingly",
    "summarise",
    "unpack",
]


def read_table(data: bytes, options: dict[str, Any]) -> Table:
    """Read a file of any supported format, with options as `UploadOptionsSchema` loads them."""
    # Imported here so that processes that only build or classify never load Arrow.
    from asknext.formats.tables.reading import read

    return read(data, UploadOptions(**options))
