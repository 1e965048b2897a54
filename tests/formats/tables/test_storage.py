from io import BytesIO

import pytest

from asknext.errors import Refusal
from asknext.formats.tables import pack, storage, summarise, unpack
from tests.formats.tables.samples import EXPECTED, as_csv, read, values


@pytest.mark.parametrize("distinct", [1, 128, 129, 1001])
def test_a_table_comes_back_whole(distinct):
    rows = [[row / 7, f"é{row}"] for row in range(distinct)]
    table = read(as_csv([["Title"], ["x", "y"], *rows, ["", "a"], [0, ""]]))
    back = unpack(BytesIO(pack(table)))
    assert values(back) == values(table)
    assert summarise(back) == summarise(table)
    assert (back.rows, back.notes) == (distinct + 2, table.notes)


def test_only_the_columns_asked_for_are_read():
    table = unpack(BytesIO(pack(read(as_csv()))), ["zip", "age", "absent"])
    assert values(table) == {"age": EXPECTED["age"], "zip": EXPECTED["zip"]}


def test_a_later_format_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(storage, "FORMAT", 2)
        data = pack(read(as_csv()))
    with pytest.raises(Refusal, match="format 2"):
        unpack(BytesIO(data))
