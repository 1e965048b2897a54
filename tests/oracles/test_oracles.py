"""The oracles judge the service, so they are held to known answers themselves."""

import pytest

from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition, random_table, to_csv
from tests.oracles.rows import optimum
from tests.problems import CATEGORICAL, EXPECTED, example


@pytest.mark.parametrize("name", CATEGORICAL)
def test_definitions_have_their_known_costs(name):
    oracle = Definition(example(name))
    costs = {
        "no_features": oracle.risk(),
        "all_features": oracle.all_features(),
        "lookahead_1": oracle.lookahead(1),
        "lookahead_2": oracle.lookahead(2),
        "optimal": oracle.optimum(),
    }
    if "fixed_order" in EXPECTED[name]:
        costs["fixed_order"] = oracle.fixed_order()
    assert costs == pytest.approx(EXPECTED[name])


def test_a_definition_from_a_later_state():
    oracle = Definition(example("perfect-tests"))
    lit = {"lamp": "lit"}
    assert oracle.posterior(lit) == pytest.approx({"fuse": 0, "motor": 0.75, "board": 0.25})
    assert oracle.decision(lit) == "motor"
    assert oracle.optimum(lit) == oracle.optimum(lit, budget=43) == pytest.approx(43)
    assert oracle.optimum(lit, budget=42.9) == pytest.approx(50)
    assert oracle.optimum(lit, unavailable=["motor voltage"]) == pytest.approx(50)


def table(*lines):
    return [dict(zip("aby", line, strict=True)) for line in lines]


def problem(a=None, b=None, **more):
    features = [{"name": "a", "cost": 1} | (a or {}), {"name": "b", "cost": 2} | (b or {})]
    return {"target": "y", "loss": {"default": 100}, "features": features} | more


XOR = table("00n", "01p", "10p", "11n")
BAND = table((1, 0, "n"), (2, 0, "p"), (3, 0, "n"))
GAP = table("00n", "00n", "10p", (None, "0", "p"))
PRIORS = [{"name": "n", "prior": 0.9}, {"name": "p", "prior": 0.1}]


@pytest.mark.parametrize(
    ("given", "rows", "depth", "cost"),
    [
        (problem(), XOR, 1, 50),
        (problem(), XOR, 2, 3),
        (problem(b={"outcome_costs": {"1": 4}}), XOR, None, 5),
        (problem(classes=PRIORS), XOR, 0, 10),
        (problem(extra_decisions=[{"name": "refer", "loss": 2}]), XOR, None, 2),
        (problem(), BAND, 1, 100 / 3),
        (problem(), BAND, 2, 1),
        (problem(a={"requires": ["b"]}), BAND, 2, 3),
        (problem(a={"cost": 9, "cost_after": {"b": 4}}), BAND, 2, 6),
        (problem(weight="a"), BAND, 0, 100 * 2 / 6),
        (problem(), GAP, 1, 26),
        (problem(a={"missing_outcome": "none"}), GAP, 1, 1),
    ],
)
def test_tables_have_their_worked_costs(given, rows, depth, cost):
    assert optimum(given, rows, depth) == pytest.approx(cost)


def test_measuring_pays_in_most_random_problems():
    definitions = [Definition(random_definition(seed)) for seed in range(20)]
    assert sum(oracle.optimum() < oracle.risk() - 1e-9 for oracle in definitions) > 10
    tables = [random_table(seed) for seed in range(20)]
    assert sum(optimum(*table, 2) < optimum(*table, 0) - 1e-9 for table in tables) > 10


def test_a_gap_is_written_as_an_empty_cell():
    assert to_csv([{"a": None, "y": "n"}, {"a": 1.9, "y": "p"}]) == b"a,y\r\n,n\r\n1.9,p\r\n"
