"""Parquet files."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from asknext.formats.tables.grid import Grid, Texts, texts_of, trimmed, unreadable
from asknext.formats.tables.limits import MAX_BYTES, check_effort, check_shape, check_unpacked
from asknext.formats.wording import quoted

_DELTA_BATCH_ROWS = 32


def read_parquet(data: bytes, notes: list[str]) -> Grid:
    try:
        return _read(data, notes)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise unreadable(f"The Parquet file is damaged ({error}). Export it again.") from error


def _read(data: bytes, notes: list[str]) -> Grid:
    metadata = pq.read_metadata(pa.BufferReader(data))
    check_shape(metadata.num_rows, metadata.num_columns)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    stored = sum(group.total_byte_size for group in groups)
    check_unpacked(stored, MAX_BYTES)
    # Values of a fixed length are never kept in their dictionary.
    row_bytes = sum(metadata.schema.column(place).length for place in range(metadata.num_columns))
    check_unpacked(row_bytes * metadata.num_rows, MAX_BYTES)
    names = []
    for field in metadata.schema.to_arrow_schema():
        if pa.types.is_nested(field.type):
            notes.append(f"Left out column {quoted(field.name)}, which holds lists or records.")
        else:
            names.append(field.name)
    # Text stays in its dictionary until it is measured: a small file can repeat a huge value.
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=names)
    rows = metadata.num_rows
    grid = Grid([], np.arange(1, rows + 1), np.full(rows, len(names)), texts_of(names))
    text_bytes = 0
    for place, name in enumerate(names):
        try:
            column = file.read([name], use_threads=False).column(0)
        except (OSError, pa.ArrowNotImplementedError):
            # The column's metadata would tell why, but Arrow aborts the process if it is damaged.
            check_effort(unpacked=stored * _DELTA_BATCH_ROWS)
            column = _in_small_batches(data, name, text_bytes)
            text_bytes += column.nbytes
        if len(column) != rows:
            raise ValueError(f"column {quoted(name)} has {len(column):,} of {rows:,} rows")
        if pa.types.is_dictionary(column.type):
            for chunk in column.chunks:
                lengths = pc.binary_length(chunk.dictionary).take(chunk.indices)
                text_bytes += pc.sum(lengths, min_count=0).as_py()
            check_unpacked(text_bytes, MAX_BYTES)
        elif pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
            grid.typed.add(place)
        grid.columns.append(_spelled(column, name))
    return grid


def _in_small_batches(data: bytes, name: str, text_bytes: int) -> pa.ChunkedArray:
    """Text that is written as differences has no dictionary, and each row may repeat the last."""
    file, parts = pq.ParquetFile(pa.BufferReader(data)), []
    for batch in file.iter_batches(_DELTA_BATCH_ROWS, columns=[name], use_threads=False):
        parts.append(batch.column(0))
        text_bytes += batch.nbytes
        check_unpacked(text_bytes, MAX_BYTES)
    return pa.chunked_array([pa.concat_arrays(parts)])


def _spelled(column: pa.ChunkedArray, name: str) -> Texts:
    try:
        texts = column.cast(pa.string())
        texts.validate(full=True)
    except pa.ArrowException as error:
        raise unreadable(
            f"Column {quoted(name)} holds neither numbers nor text. Export the table without it."
        ) from error
    if pa.types.is_temporal(column.type):
        texts = pc.replace_substring_regex(texts, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    return trimmed(texts.fill_null(""))
