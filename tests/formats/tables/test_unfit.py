import pytest

from asknext.formats.tables import summarise
from tests.formats.tables.samples import as_csv, read

SCATTERED = [100_000 + n * n * 37 for n in range(40)]


@pytest.mark.parametrize(
    ("name", "cells", "unfit"),
    [
        ("x", [""] * 40, "empty"),
        ("x", ["4B", ""] * 20, "constant"),
        ("x", [7] * 40, "constant"),
        ("x", ["2026-01-02", "2026-03-04 10:00"] * 20, "dates"),
        ("x", ["2/1/26", "14.03.2026"] * 20, "dates"),
        ("x", ["1-2", "3-5"] * 20, None),
        ("x", range(1, 2_000), "identifier"),
        ("x", [n for n in range(60) if n % 3], "identifier"),
        ("x", [f"P{n}" for n in range(40)] + [""] * 60, "identifier"),
        ("x", [f"P{n}" for n in range(10)], None),
        ("x", [n + 0.5 for n in range(40)], None),
        ("x", [f"remark {n // 2}" for n in range(2_100)], "free_text"),
        *((name, SCATTERED, "identifier") for name in ("MRN", "case_no.", "PatientId", "Bed #")),
        *((name, SCATTERED, None) for name in ("platelets", "uric acid", "number of reads")),
    ],
)
def test_a_column_that_is_no_use_as_a_feature_is_marked(name, cells, unfit):
    rows = [["y", name], *(["ab"[n % 2], cell] for n, cell in enumerate(cells))]
    assert [column.get("unfit") for column in summarise(read(as_csv(rows)))] == [None, unfit]
