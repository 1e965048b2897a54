import re

import pytest

from tests.client import GLUCOSE, RASH, glucose_csv


def telling(first, second):
    """Its first outcome means well, and its second sick."""
    likelihood = {"well": {first: 0.9, second: 0.1}, "sick": {first: 0.1, second: 0.9}}
    return RASH | {"features": [{"name": "a=b", "cost": 1, "likelihood": likelihood}]}


@pytest.mark.parametrize(
    ("outcomes", "typed"),
    [
        (("no", "yes"), ["2", "YES", " yes ", "3\n\n2"]),
        (("0", "1"), ["1", "2\n1", "b"]),
        (("2+", "a"), ["a", "1\nb\na"]),
        (("/back", "back"), ["back", "2"]),
        (("Pos", "pos"), ["pos", "POS\npos"]),
    ],
)
def test_an_answer_is_never_taken_for_another(run, wire, outcomes, typed):
    wire.client().build("m", telling(*outcomes))
    for lines in typed:
        assert run("ask m --json", typed=f"{lines}\n")["asked"][0]["answer"] == outcomes[1]
    assert run("ask m --json", typed=f"{outcomes[0]}\n")["decision"] == "well"
    assert run(f"ask m -a a=b={outcomes[1]} --json")["decision"] == "sick"


def test_skip_back_why_and_quit(run, wire):
    second = RASH["features"][0] | {"name": "fever", "question": "Is there a fever?", "cost": 2}
    wire.client().build("m", RASH | {"features": [*RASH["features"], second]})
    result = run("ask m", typed="/back\n/why\n/skip\n/b\n/s\nyes\n")
    asked = re.findall(r"Question (\d): (\w+)", result.stderr)
    assert asked == [("1", "rash"), ("2", "Is"), ("1", "rash"), ("2", "Is")]
    assert re.search(r"decide well now +50\b", result.stderr)
    assert re.search(r"Decision: sick.*Spent: 2.*rash +\(not measured\)", result.stdout, re.DOTALL)
    assert run("ask m --json", status=1, typed="/quit\n")["error"]["code"] == "undecided"
    assert "no answer for 'rash'" in run("ask m", status=1, typed="").stderr
    assert "rash  4.5x for" in run("ask m -a rash=no", typed="/why\n/s\n").stderr
    assert run("ask m --budget 0.5 --json")["reason"] == "budget"
    assert "did not use: fever" in run("ask m --follow-tree -a fever=no --unavailable rash").stdout


def test_a_number_is_checked_and_a_warning_is_shown(run, wire):
    client = wire.client()
    problem = GLUCOSE | {"features": [{"name": "glucose", "cost": 2, "unit": "mg/dl", "min": 0}]}
    client.build("m", problem, dataset=client.datasets.upload(glucose_csv())["id"])
    result = run("ask m", typed="1,500\nnan\n-4\n90000\n")
    assert "A number, in mg/dl, at least 0" in result.stderr
    assert result.stderr.count("not a number") == 2
    assert "Must be at least 0" in result.stderr
    assert "Warning: " in result.stdout
    run("ask m -a glucose=1,5", status=2)
    assert "Did you mean 'glucose'" in run("ask m -a glukose=5", status=1).stderr
