import csv

import pytest

from tests.formats.tables.samples import EXPECTED, as_csv, assert_note, read, refusal, values

FORMS = {
    "tabs": as_csv(delimiter="\t"),
    "pipes": as_csv(delimiter="|"),
    "semicolons and decimal commas": as_csv(delimiter=";").replace(".", ","),
    "spaces": as_csv(delimiter=" ", quoting=csv.QUOTE_ALL),
    "sep line": "sep=~\n" + as_csv(delimiter="~"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "padded": as_csv(delimiter=";", quoting=csv.QUOTE_ALL).replace(";", " ; "),
    "crlf": as_csv(lineterminator="\r\n"),
    "cr": as_csv(lineterminator="\r"),
    "blank lines": "\n" + as_csv(lineterminator="\n\n") + ",,,,,,\n",
    "trailing separators": as_csv(lineterminator=",,\n"),
    "no last newline": as_csv().rstrip(),
    "question marks": as_csv().replace(",,", ",?,"),
}


@pytest.mark.parametrize("form", FORMS)
def test_usual_forms_give_the_clean_table(form):
    table = read(FORMS[form])
    assert values(table) == EXPECTED
    assert table.notes == ()


def test_an_unusual_separator_can_be_given():
    assert "give separator" in refusal("x~y\n1~a\n").detail
    assert values(read("x~y\n1~a\n", separator="~")) == {"x": [1], "y": ["a"]}


def test_two_possible_separators_get_a_note():
    text = "x;u,y\na;b,c\n"
    assert_note(read(text), "semicolon", "separator=comma")
    assert list(read(text, separator="comma").columns) == ["x;u", "y"]


def test_quoted_cells_keep_line_breaks_and_quotes():
    assert values(read('x,y\n1,"a\n""b"""\n2,5" nail\n'))["y"] == ['a\n"b"', '5" nail']


@pytest.mark.parametrize("rest", ["3,c\n", '3,"c"\n4,d\n'])
def test_an_open_quote_does_not_swallow_rows(rest):
    assert "Row 3 has a quote" in refusal('x,y\n1,a\n2,"b\n' + rest).detail


def test_an_endless_row_is_refused():
    assert "characters in one row" in refusal("x,y\n" + "1," * 600_000).detail


def test_rows_keep_their_places_across_batches():
    table = read("x,y\n" + "".join(f"{row},a\n" for row in range(70_000)) + "70000,b,\n")
    assert values(table) == {"x": list(range(70_001)), "y": ["a"] * 70_000 + ["b"]}
