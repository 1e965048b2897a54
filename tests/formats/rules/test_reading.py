from io import BytesIO

import pytest

from asknext.errors import Refusal
from asknext.formats.builds import check_build
from asknext.formats.rules import overlap
from asknext.formats.rules.table import RuleTable
from asknext.formats.tables import pack, summarise
from asknext.formats.tables.storage import Archive
from asknext.formats.to_core import to_definition
from tests.formats.rules.building import built, checked, faults, problem_of
from tests.formats.tables.samples import as_csv, read, saved, workbook


def one_column(cells):
    rows = ([f"c{at}", cell, "on"] for at, cell in enumerate(cells))
    return as_csv([["fault", "t", "other"], *rows])


def allowed(problem):
    """By feature, the outcomes that each row allows."""
    columns = RuleTable.of(problem).columns
    return [
        [[z for z, fits in zip(f["outcomes"], row, strict=True) if fits] for row in column.allowed]
        for f, column in zip(problem["features"], columns, strict=True)
    ]


@pytest.mark.parametrize(
    ("cells", "feature", "expected"),
    [
        (["a", "A ", "b", "a/B", "N/A", "?"], {}, ["a", "a", "b", "a b", "a b", "a b"]),
        (["Y", "yes", "y", "N", "Y/N", "-"], {}, ["Y", "Y", "Y", "N", "N Y", "N Y"]),
        (["Yes", "-"], {}, ["Yes", "No Yes"]),
        (["Y", "n", "TRUE"], {"outcomes": ["no", "yes"]}, ["yes", "no", "yes"]),
        (["+", "-", "+/-", ""], {}, ["+", "-", "+ -", "+ -"]),
        (["1", "2", "1,2", "-", "3.0"], {}, ["1", "2", "1 2", "1 2 3.0", "3.0"]),
        (["1,2", "3"], {"outcomes": ["1", "2", "3"]}, ["1 2", "3"]),
        (["on/off, x", "on/off"], {"outcomes": ["on/off", "x", "z"]}, ["on/off x", "on/off"]),
        (["not a", "!= b", "a"], {"outcomes": ["a", "b", "c"]}, ["b c", "a c", "a"]),
        (["lit", "not lit"], {}, ["lit", "not lit"]),
        (["NA", "any", "*"], {"outcomes": ["NA", "any"]}, ["NA", "any", "NA any"]),
        (["<5", "5+"], {"outcomes": ["<5", "5+"]}, ["<5", "5+"]),
        (["AA", "Aa"], {"outcomes": ["AA", "Aa"]}, ["AA", "Aa"]),
        (["x", "", "*"], {"missing_outcome": "no"}, ["x", "no", "x no"]),
    ],
)
def test_cells_as_people_write_them(cells, feature, expected):
    problem = checked(problem_of([{"name": "t"} | feature]), one_column(cells))["problem"]
    assert list(map(" ".join, allowed(problem)[0])) == expected


@pytest.mark.parametrize(
    ("cells", "feature", "complaint"),
    [
        (["a", "open/short"], {}, "one outcome or several"),
        (["3", "1,2"], {}, "two ways"),
        (["red", "not red", "blue"], {}, "all but 'red'"),
        (["Y", "X", "N"], {}, "or mean any"),
        (["EU", "NA"], {}, "or mean any"),
        (["neg", "#REF!"], {}, "spreadsheet's error"),
        (["<5", "2027-05-10"], {}, "took for a date"),
        (["<5", "high"], {}, "not a number or a range"),
        (["0", "1+", "2+"], {}, "grade or a range"),
        (["<5 V", ">5 mV"], {}, "one unit"),
        (["<5", ">20"], {"max": 10}, "outside"),
        (["a", '"'], {}, "quotation mark"),
        (["a", "b, any"], {}, "among outcomes"),
        (["red", "gren"], {"outcomes": ["red", "green"]}, "Did you mean 'green'"),
        (["AA", "aa"], {"outcomes": ["AA", "Aa"]}, "could mean any of"),
        (["a", "not a, b"], {"outcomes": ["a", "b", "c"]}, "negation"),
    ],
)
def test_an_unclear_cell_is_named(cells, feature, complaint):
    [fault] = faults(problem_of([{"name": "t"} | feature]), one_column(cells))
    assert f"Row 3, column 't': {cells[1]!r} " in fault
    assert complaint in fault


def test_headers_are_found_whatever_their_case():
    problem = checked(problem_of(["Lamp", "=x"]), 'FAULT,lamp,"""=x"""\na,on,1\nb,off,2\n')[
        "problem"
    ]
    assert allowed(problem) == [[["on"], ["off"]], [["1"], ["2"]]]


def test_ticks_are_not_taken_for_a_test_that_tells_nothing():
    [fault] = faults(problem_of(["t"]), one_column(["x", "", "x"]))
    assert "missing_outcome" in fault


def test_a_workbook_with_a_title_a_heading_and_merged_cells():
    book = workbook(
        faults=[
            ["Pump faults"],
            [],
            ["fault", "share", "lamp", "relay"],
            ["Electrical"],
            ["Total loss of power", 0.25, "off", None],
            ["Fuse", 0.75, "on", None],
            [None, None, "off", "off"],
            ["total loss of power ", None, "off", "on"],
        ]
    )
    for cells in ("A1:D1", "A4:D4", "A6:A7", "B6:B7", "C6:D6"):
        book["faults"].merge_cells(cells)
    version = built(problem_of(["lamp", "relay"], prior="share"), saved(book))
    assert [(row["row"], row["class"], row["weight"]) for row in version.problem["rows"]] == [
        (5, "Total loss of power", 0.125),
        (6, "Fuse", 0.375),
        (7, "Fuse", 0.375),
        (8, "Total loss of power", 0.125),
    ]
    assert allowed(version.problem)[1] == [["off", "on"], ["on"], ["off"], ["on"]]
    assert version.report["notes"][0] == "Read 4 rows as a diagnostic table: 5 to 8."


def with_figures(figures):
    rows = zip("aab", figures, "xyz", strict=True)
    return as_csv([["fault", "p", "t"], *rows], delimiter=";")


@pytest.mark.parametrize(
    ("fields", "figures", "first"),
    [
        ({}, "111", 1 / 2),
        ({"table": "decision"}, "111", 2 / 3),
        ({"prior": "p"}, ["12,5 %", "", "87.5%"], 0.125),
        ({"prior": "p"}, ["30", "30", "10"], 0.75),
        ({"weight": "p"}, ["30", "30", "20"], 0.75),
        ({"weight": "p"}, ["0,1", "0,2", "0,7"], 0.3),
        (
            {"prior": "p", "classes": [{"name": "A", "prior": 0.9}, {"name": "B", "prior": 0.1}]},
            "111",
            0.9,
        ),
    ],
)
def test_priors(fields, figures, first):
    problem = checked(problem_of(["t"], **fields), with_figures(figures))["problem"]
    assert to_definition(problem).priors == pytest.approx([first, 1 - first])


@pytest.mark.parametrize(
    ("role", "figures", "complaint"),
    [
        ("prior", "123", "Row 3, column 'p': '2' differs from the prior of 'a'"),
        ("prior", ["1", "", ""], "Row 4, column 'p': The empty cell leaves 'b' without"),
        ("prior", ["30%", "", "0.7"], "Row 4, column 'p': '0.7' must be a percentage"),
        ("weight", ["1", "", "1"], "Row 3, column 'p': The empty cell needs a weight"),
        ("weight", "101", "Row 3, column 'p': '0' must be a count"),
        ("weight", ["1", "nan ish", "1"], "Row 3, column 'p': 'nan ish' must be a count"),
        ("weight", ["30%", "30%", "70%"], "sum to 130"),
    ],
)
def test_faulty_priors(role, figures, complaint):
    [fault] = faults(problem_of(["t"], **{role: "p"}), with_figures(figures))
    assert complaint in fault


RULES = "Discounts\nrule,member,total,fault\n1,Y,5-10,a\n2,N,-,b\n"


def test_conflicting_rules_are_named_with_a_case():
    problem = problem_of(["member", "total"], "decision")
    assert faults(problem, RULES + "3,-,10-20,b\n") == [
        "Rows 3 and 5 overlap and disagree. When 'member' is Y and 'total' is 10, the first says "
        "'a' and the second 'b'. Narrow one of them."
    ]
    assert "write else" in faults(problem, RULES + "3,,,b\n")[0]


def test_what_no_rule_covers():
    problem = problem_of(["member", "total"], "decision")
    version = built(problem, RULES)
    assert "when 'member' is Y and 'total' is < 5." in version.report["notes"][1]
    with pytest.raises(Refusal, match="'member' and 'total'"):
        version.classify({"member": "Y", "total": 4})
    complete = built(problem, RULES + "Else,,,c\n")
    assert complete.interview({"member": "Y", "total": 4})[0]["decision"] == "c"
    assert not any("No rule" in note for note in complete.report["notes"])


def test_else_is_refused_past_the_work_allowed(monkeypatch):
    monkeypatch.setattr(overlap, "_MOST_STEPS", 5)
    problem = problem_of(["member", "total"], "decision")
    assert "row 5 stands for is too intricate" in faults(problem, RULES + "else,,,c\n")[0]
    assert "too intricate to tell" in built(problem, RULES).report["notes"][1]


def test_a_small_loss_that_overrides_a_rule_is_noted():
    version = built(problem_of(["member", "total"], "decision", loss={"default": 1}), RULES)
    assert "does not always apply the rules for 'b'" in version.report["notes"][-1]


@pytest.mark.parametrize(
    ("fields", "more", "complaint"),
    [
        ({}, "3,Y,<5,\n", "Row 5, column 'fault': The empty cell needs a class"),
        ({}, "3,Y,else,c\n", "Row 5, column 'member': 'Y' is in a row that says else"),
        ({}, "3,,else,c\n4,else,,c\n", "Rows 5 and 6 both say else"),
        ({}, "3,Y,<5 or >10,c\nelse,,,c\n", "Row 6 never applies"),
        ({"target": "action"}, "", "Unknown column 'action'"),
        ({"weight": "total"}, "", "already used as a feature"),
        ({"classes": [{"name": "a"}, {"name": "c"}]}, "", "Row 4, column 'fault': 'b' does not"),
        ({"extra_decisions": [{"name": "b", "loss": 1}]}, "", "makes it a class"),
        ({"min_recall": {"z": 1}}, "", "Unknown class 'z'"),
        ({"classes": [{"name": n} for n in "abz"], "min_recall": {"z": 1}}, "", "has no rows"),
        ({"table": "rules"}, "", "diagnostic, decision"),
        ({}, "".join(f"{n},Y,{n},a\n" for n in range(20, 600)), "1,000 bands"),
        ({}, "3,N,-,b\n" * 10_000, "10,000 rows"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faulty_tables(fields, more, complaint):
    [fault] = faults(problem_of(["member", "total"], "decision") | fields, RULES + more)
    assert complaint in fault


def test_classes_that_no_test_tells_apart():
    file = "fault,x,y\na,1,\nb,1,2\nc,2,1\nd,2,1\ne,3,3\n"
    report = built(problem_of("xy"), file).report
    assert report["indistinguishable"] == [
        {"classes": ["c", "d"], "rows": [4, 5], "always": True},
        {"classes": ["a", "b"], "rows": [2, 3], "always": False},
    ]
    assert "No test can tell 'c' from 'd': rows 4 and 5" in report["notes"][1]


def test_a_stored_problem_builds_without_its_dataset_or_with_a_new_one():
    stored = checked(problem_of(["member", "total"], "decision"), RULES + "else,,,b\n")["problem"]
    assert check_build({"problem": stored}, lambda _: None)["problem"] == stored
    assert len(checked(stored, RULES)["problem"]["rows"]) == 2


def test_a_floor_on_a_class_that_a_dataset_lacks_is_refused_with_the_request():
    table, problem = read(RULES), problem_of(["member"], min_recall={"z": 0.9})
    del problem["table"]
    problem["classes"] = [{"name": name} for name in "abz"]
    with pytest.raises(Refusal) as caught:
        check_build({"problem": problem, "dataset": "d"}, lambda _: summarise(table))
    assert [fault.pointer for fault in caught.value.faults] == ["/problem/min_recall/z"]


def test_upload_options_hold_for_rules():
    file, problem = one_column(["NA", "EU", "tbd"]), problem_of(["t"])
    request = checked(problem, file, upload={"not_missing": "NA", "missing": "tbd"})
    assert allowed(request["problem"])[0] == [["NA"], ["EU"], ["EU", "NA"]]
    table = read(file)
    assert Archive(BytesIO(pack(table))).written() == table.written


def test_codes_that_are_one_number_stay_two_classes():
    version = built(problem_of(["t"]), "t,fault\nx,1.1\ny,1.10\nz,2.1\n")
    assert [version.classify({"t": t})["decision"] for t in "xyz"] == ["1.1", "1.10", "2.1"]
