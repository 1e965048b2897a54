import csv
import io
import json
import random
import time

import numpy as np
import pytest
from scipy import stats

from asknext.errors import Refusal
from asknext.formats.evaluations import check_evaluation, evaluate
from asknext.formats.tables import read_table, summarise
from tests.building import build
from tests.client import GLUCOSE, RASH, glucose_csv, noisy_tests
from tests.oracles.costs import outcome_cost
from tests.oracles.generate import random_definition, random_table, to_csv
from tests.seeds import seeds


def run(version, rows, against=None, started=None, **fields):
    """The result, and the lines of the CSV."""
    table = read_table(rows if isinstance(rows, bytes) else to_csv(rows), {})
    versions = [version, against] if against else [version]
    stored = [{"model": "m", "number": 1, "problem": each.problem} for each in versions]
    document = {"dataset": "d", "against": against and {}, **fields}
    request = check_evaluation(
        document, stored[0], lambda *_: stored[1], lambda _: summarise(table)
    )
    models = [each.model for each in versions]
    result, text = evaluate(
        request, models, table, on_progress=lambda _: None, started=started or time.monotonic()
    )
    return result, list(csv.DictReader(io.StringIO(text.decode(), newline="")))


def column(lines, name):
    return np.array([float(line[name]) for line in lines])


def assert_served_alike(version, case, line):
    features = {feature["name"]: feature for feature in version.problem["features"]}
    case = {
        name: feature.get("missing_outcome") if case[name] is None else case[name]
        for name, feature in features.items()
    }
    reply, asked = version.interview(case)
    names = [ask["feature"] for ask in asked]
    bill = sum(ask["cost"] for ask in asked) + sum(
        outcome_cost(features[n], case[n]) for n in names
    )
    assert (line["decision"], json.loads(line["asked"])) == (reply["decision"], names)
    assert float(line["measurement"]) == pytest.approx(bill)


def assert_means_of(lines, result):
    weights = column(lines, "weight") if "weight" in lines[0] else None
    for name in ("total", "measurement", "loss"):
        assert result[name] == pytest.approx(np.average(column(lines, name), weights=weights))
    for name, share in result["asked"].items():
        asked = [name in json.loads(line["asked"]) for line in lines]
        assert share == pytest.approx(np.average(asked, weights=weights))


@pytest.mark.parametrize("seed", seeds(30))
def test_rows_are_billed_as_classify_serves_a_dataset_version(seed):
    problem, rows = random_table(seed, gaps=seed % 3 > 0)
    version = build(problem, rows, name=("auto", "lookahead")[seed % 2], folds=0)
    result, lines = run(version, rows)
    for row, line in zip(rows, lines, strict=True):
        assert line["actual"] == row["label"]
        assert_served_alike(version, row, line)
    assert_means_of(lines, result)
    assert result["total"] == pytest.approx(version.total)


@pytest.mark.parametrize("seed", seeds(30))
def test_rows_are_billed_as_classify_serves_a_definition(seed):
    version, rng = build(random_definition(seed)), random.Random(seed)
    rows = [
        {f["name"]: rng.choice([None, *f["outcomes"] * 2]) for f in version.problem["features"]}
        | {"y": rng.choice(version.problem["classes"])["name"], "id": f"case{number}"}
        for number in range(30)
    ]
    result, lines = run(version, to_csv(rows), target="y")
    refusals = []
    for row, line in zip(rows, lines, strict=True):
        try:
            assert_served_alike(version, row, line)
        except Refusal as refusal:
            refusals.append(refusal.code)
    assert set(refusals) <= {"contradictory_answers"}
    assert (f"can produce: {len(refusals)}." in " ".join(result["notes"])) == bool(refusals)
    assert_means_of(lines, result)


def test_every_row_that_leaves_the_tree_is_planned():
    version = build(noisy_tests(3))
    rows = [{"f0": None, "f1": None, "f2": None, "y": "c0", "id": "x"}] * 2500
    _, lines = run(version, rows, target="y")
    assert_served_alike(version, rows[0], lines[0])
    assert len({(line["asked"], line["total"]) for line in lines}) == 1
    with pytest.raises(Refusal, match="2,500 rows leave the tree"):
        run(version, rows, target="y", time_limit=1, started=time.monotonic() - 2)


def rash(no, yes, classes=("well", "sick")):
    likelihoods = [{no: 0.9, yes: 0.1}, {no: 0.2, yes: 0.8}]
    feature = {
        "name": "rash",
        "cost": 1,
        "likelihood": dict(zip(classes, likelihoods, strict=True)),
    }
    classes = [{"name": name, "prior": 0.5} for name in classes]
    return build(RASH | {"classes": classes, "features": [feature]})


@pytest.mark.parametrize(
    ("outcomes", "cells"),
    [
        (("0.0", "1.50"), ("0", "1.5")),
        (("False", "True"), ("FALSE", "true")),
        (("a\xa0b", "e\u0301"), ("a\xa0b", "e\u0301")),
    ],
)
def test_cells_that_an_upload_respells_match_by_value(outcomes, cells):
    rows = [{"rash": cell, "y": cell} for cell in cells]
    result, lines = run(rash(*outcomes, classes=outcomes), rows, target="y")
    assert tuple(line["decision"] for line in lines) == outcomes
    assert (result["loss"], result["notes"]) == (0, [])


def test_a_cell_outside_the_outcomes_is_paid_for_and_noted():
    rows = [{"rash": cell, "y": "sick"} for cell in ("Yes", "maybe", None, "yes")]
    result, lines = run(build(RASH), rows, target="y")
    assert [line["total"] for line in lines] == ["101", "101", "101", "1"]
    assert "2 in 'rash', such as 'Yes'" in result["notes"][0]


def test_a_number_outside_its_range_is_a_gap():
    version = build(
        GLUCOSE | {"features": [{"name": "glucose", "cost": 2, "max": 200}]}, glucose_csv()
    )
    result, lines = run(version, b"glucose,diagnosis\n999,sick\n,sick\n200,sick\n")
    assert_served_alike(version, {"glucose": None}, lines[0])
    assert "1 in 'glucose', such as '999'" in result["notes"][0]


def test_numbers_too_varied_for_outcomes_are_still_matched():
    rows = [{"rash": number, "y": "sick"} for number in range(1500)]
    result, lines = run(rash("0", "1"), rows, target="y")
    assert lines[1]["decision"] == "sick"
    assert "1,498 in 'rash', such as '2'" in result["notes"][0]


def test_the_intervals_are_students_and_the_difference_is_paired():
    problem, rng = noisy_tests(4), random.Random(0)
    rows = [
        {f"f{n}": rng.choice(["no", "yes"]) for n in range(4)} | {"y": f"c{rng.randrange(4)}"}
        for _ in range(40)
    ]
    fewer = build(problem | {"features": problem["features"][:2]})
    result, lines = run(build(problem), rows, against=fewer, target="y")
    ours, theirs = column(lines, "total"), column(lines, "against_total")
    assert result["interval"] == pytest.approx(stats.ttest_1samp(ours, 0).confidence_interval())
    assert result["against"]["total"] == pytest.approx(theirs.mean())
    paired = stats.ttest_rel(ours, theirs).confidence_interval()
    assert result["difference"]["interval"] == pytest.approx(paired)
    assert result["notes"] == []


def test_unlike_prices_are_noted_and_one_row_has_no_interval():
    dearer = build(RASH | {"loss": {"default": 200}})
    result, _ = run(build(RASH), b"rash,y\nno,sick\n", against=dearer, target="y")
    assert (result["difference"]["total"], result["interval"]) == (-100, None)
    assert "different prices or losses" in result["notes"][0]


def test_rows_are_reweighted_to_the_declared_priors():
    classes = [{"name": "well", "prior": 0.9}, {"name": "sick", "prior": 0.1}]
    version = build(GLUCOSE | {"classes": classes}, glucose_csv())
    header = b"glucose,scan,diagnosis,w\n"
    result, _ = run(
        version, header + b"60,dark,well,1\n60,dark,sick,3\n160,dark,sick,1\n", weight="w"
    )
    assert result["loss"] == pytest.approx(0.1 * 0.75 * 100)
    assert "class priors" in result["notes"][1]
    result, _ = run(version, header + b"60,dark,well,1\n160,dark,well,1\n")
    assert (result["loss"], result["recall"]["sick"]) == (50, None)
    assert "No row stands for 'sick'" in result["notes"][1]


@pytest.mark.parametrize(
    ("name", "cell"),
    [("=1+1", "'=1+1"), ("@a", "'@a"), ("-a", "'-a"), ("-1", "-1"), ('a,"b', 'a,"b')],
)
def test_a_name_is_never_a_formula(name, cell):
    version = rash("no", "yes", classes=("well", name))
    _, [line] = run(version, [{"rash": "yes", "y": name}], target="y")
    assert line["actual"] == line["decision"] == cell
