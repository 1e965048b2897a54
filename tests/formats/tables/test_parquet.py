from datetime import datetime
from decimal import Decimal

import pyarrow as pa

from asknext.errors import Refusal
from asknext.formats.tables import parquet
from tests.formats.tables.samples import as_parquet, assert_note, read, refusal, values


def test_each_type_reads_as_it_would_from_csv():
    columns = {
        "single": pa.array([0.1, float("nan")], pa.float32()),
        "decimal": [Decimal("1.500"), None],
        "category": pa.array(["b", "a"]).dictionary_encode(),
        "seen": [datetime(2024, 1, 2), datetime(2024, 1, 2, 3, 4)],
    }
    assert values(read(as_parquet(columns), decimal="comma")) == {
        "single": [0.1, None],
        "decimal": [1.5, None],
        "category": ["b", "a"],
        "seen": ["2024-01-02", "2024-01-02 03:04:00"],
    }


def test_a_nested_column_is_left_out_with_a_note():
    table = read(as_parquet({"tags": [[1], [2]], "x": [1, 2]}))
    assert values(table) == {"x": [1, 2]}
    assert_note(table, "'tags'")


def test_a_binary_column_is_refused():
    assert "Column 'scan'" in refusal(as_parquet({"scan": [b"\xff"], "x": [1]})).detail


def test_a_truncated_file_is_refused():
    assert "damaged" in refusal(as_parquet()[:-20]).detail


def test_no_damage_to_a_columns_metadata_ends_the_process():
    whole = as_parquet({"x": ["a", None]})
    footer = range(len(whole) - 8 - int.from_bytes(whole[-8:-4], "little"), len(whole) - 8)
    refused = 0
    for at in footer[:120]:
        # In the right place, this sets the column's type against its statistics.
        try:
            read(whole[:at] + b"\0" + whole[at + 1 :])
        except Refusal:
            refused += 1
    assert refused


def test_repeated_text_counts_at_its_full_size(monkeypatch):
    monkeypatch.setattr(parquet, "MAX_BYTES", 50_000)
    assert "bytes unpacked" in refusal(as_parquet({"x": ["a" * 1000] * 100})).detail
