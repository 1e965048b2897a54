from io import BytesIO

import pytest

from asknext.formats.tables import pack, unpack
from asknext.formats.tables.table import MAX_OUTCOMES
from tests.formats.tables.samples import as_csv, assert_note, read, refusal, values


def read_cells(cells, separator=",", **query):
    rows = [["y", "x"], *(["a", cell] for cell in cells)]
    return read(as_csv(rows, delimiter=separator), **query)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["+1", ".5", "2.", "1E-3", "\u22124"], [1, 0.5, 2, 0.001, -4]),
        (["1e-300", "5e-324", "1e-999", "-2.5E+300"], [1e-300, 5e-324, 0, -2.5e300]),
        (["2,5e-300", "2,5e300", "1e\u22123"], [2.5e-300, 2.5e300, 0.001]),
        (["1,234.5", "1,000,000"], [1234.5, 1e6]),
        (["1.234,5", "2,25"], [1234.5, 2.25]),
        (["1\xa0234,5", "1'000"], [1234.5, 1000]),
        (["1", "?", "NA", "", "NaN"], [1, None, None, None, None]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, numbers):
    table = read_cells(cells, ";")
    assert (values(table)["x"], table.notes) == (numbers, ())


@pytest.mark.parametrize(
    ("cell", "separator", "guess", "decimal", "settled"),
    [
        ("1.500", ";", 1.5, "comma", 1500),
        ("1.500", "\t", 1.5, "comma", 1500),
        ("1,500", ";", 1.5, "point", 1500),
        ("1,500", ",", 1500, "comma", 1.5),
        ("1,5", ",", 1.5, "point", "1,5"),
    ],
)
def test_an_ambiguous_number_gets_a_note(cell, separator, guess, decimal, settled):
    table = read_cells(["2", cell], separator)
    assert values(table)["x"][1] == guess
    assert_note(table, f"'{cell}' in row 3 of column 'x'", f"decimal={decimal}")
    assert values(read_cells(["2", cell], separator, decimal=decimal))["x"][1] == settled


@pytest.mark.parametrize("cells", [["1,5", "2.125"], ["1.5", "2,125"]])
def test_thousands_that_may_be_a_fraction_with_the_other_mark_get_a_note(cells):
    table = read_cells(cells, ";")
    assert values(table)["x"] == [1.5, 2125]
    assert_note(table, f"'{cells[1]}' in row 3", "as 2125", "one decimal mark")
    assert read_cells(cells, ";", decimal=cells[0][1]).notes == ()


def test_what_cannot_be_seen_does_not_tell_names_or_outcomes_apart():
    header = "Gro\u0308\xdfe\xa0cm,y\n"
    table = read(f"{header}S\xe3o Paulo,a\nS\xe3o\xa0Paulo,b\n{header}Sa\u0303o Paulo,a\n")
    assert values(table)["Gr\xf6\xdfe cm"] == ["S\xe3o Paulo"] * 3
    assert_note(table, "repeat of the header")
    assert "both called" in refusal("a b,a\xa0b\n1,2\n").detail
    assert_note(read_cells(["not sure", "not sure", "Not\xa0sure"]), "in row 4")


def test_other_columns_show_the_decimal_mark():
    assert values(read("x;z\n1.500;2,5\n"))["x"] == [1500]
    table = read("x;z\n1.500;2.5\n")
    assert (values(table)["x"], table.notes) == ([1.5], ())
    assert read_cells(["1.500"]).notes == ()


@pytest.mark.parametrize("stray", ["<5", "inf", "1e999", "9999999999e299", "None", "12 mg", "07"])
def test_stray_text_among_numbers_gets_a_note(stray):
    table = read_cells(["1", "2", stray, "4"])
    assert table.columns["x"].first_text == (4, stray)
    assert_note(table, "categorical", f"'{stray}' in row 4 of column 'x'", "missing")
    assert values(read_cells(["1", "2", stray, "4"], missing=stray))["x"] == [1, 2, None, 4]


@pytest.mark.parametrize("cells", [["12%", "7.5%"], ["$5", "$1,200"], ["5 kg", "6 kg"]])
def test_numbers_with_units_get_a_note(cells):
    assert_note(read_cells(cells), "categorical", f"'{cells[0]}' in row 2")


@pytest.mark.parametrize(
    "cells",
    [["007", "010"], ["12345678901234567", "12345678901234568"], ["+", "-"], ["None", "mild"]],
)
def test_codes_and_words_survive(cells):
    table = read_cells(cells)
    assert (values(table)["x"], table.notes) == (cells, ())


def test_a_doubtful_gap_gets_a_note():
    assert_note(read_cells(["EU", "NA"]), "'NA' in row 3", "not_missing")
    assert values(read_cells(["EU", "NA"], not_missing="NA"))["x"] == ["EU", "NA"]
    assert values(read_cells(["1", "."]))["x"] == [1, None]
    assert_note(read_cells(["", ""]), "'x' has no values")


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["10", "1.0", "2", "1", "-0.0", "0"], ("0", "1", "2", "10")),
        (["b", "10", "2.0", "a", "2", "C", "d"], ("2", "10", "C", "a", "b", "d")),
        (["TRUE", "False", "true"], ("false", "true")),
    ],
)
def test_labels_do_not_depend_on_spelling_or_row_order(cells, labels):
    assert read_cells(cells).columns["x"].labels == labels
    assert read_cells(cells[::-1]).columns["x"].labels == labels


def test_codes_that_are_one_number_stay_two_outcomes():
    cells = ["1.10", "2.50", "", "1.1", "1.2"]
    table = read_cells(cells)
    assert_note(table, "'1.10' in row 2", "spellings=merge")
    column = unpack(BytesIO(pack(table))).columns["x"]
    assert column.labels == ("1.1", "1.10", "1.2", "2.5")
    assert column.codes.tolist() == [1, 3, -1, 0, 2]
    assert values(table)["x"] == [1.1, 2.5, None, 1.1, 1.2]
    assert read_cells(cells, spellings="merge").columns["x"].labels == ("1.1", "1.2", "2.5")
    assert read_cells(["1,5", "1.500"], ";", decimal="comma").columns["x"].labels == ("1.5", "1500")


def test_numbers_are_also_outcomes_while_they_are_few():
    few = read_cells(range(MAX_OUTCOMES)).columns["x"]
    assert few.codes.tolist() == few.numbers.tolist()
    assert read_cells(range(MAX_OUTCOMES + 1)).columns["x"].codes is None


def test_spellings_of_one_outcome_get_a_note():
    cells = ["yes", "Yes", "no", "yes"]
    assert_note(read_cells(cells), "'Yes' in row 3 of column 'x'", "spellings=merge")
    assert values(read_cells(cells, spellings="merge"))["x"] == ["yes", "yes", "no", "yes"]
    kept = read_cells(cells, spellings="keep")
    assert (values(kept)["x"], kept.notes) == (cells, ())
