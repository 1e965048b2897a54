"""What every method in the registry must do."""

import numpy as np
import pytest

from asknext.methods import METHODS
from tests.building import build
from tests.methods.made_up import noisy_table
from tests.methods.served import served_cost
from tests.oracles.costs import loss_table, may_ask, outcome_cost, price
from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition, random_table
from tests.oracles.rows import optimum, row_shares
from tests.seeds import seeds

pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.mark.parametrize("seed", seeds(15))
def test_a_definitions_report_is_what_is_served_and_no_better_than_the_optimum(method, seed):
    problem = random_definition(seed)
    oracle, version = Definition(problem), build(problem, name=method)
    assert served_cost(version, oracle) == pytest.approx(version.total)
    assert version.total >= oracle.optimum() * (1 - 1e-9)


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("seed", seeds(12))
def test_a_datasets_report_is_what_is_served_with_each_price_paid_once(method, seed, gaps):
    problem, rows = random_table(seed, gaps)
    version = build(problem, rows, name=method, folds=0)
    features = {feature["name"]: feature for feature in version.problem["features"]}
    losses, bills = loss_table(problem, [c["name"] for c in version.problem["classes"]]), []
    for row in rows:
        case = {
            name: f.get("missing_outcome") if row[name] is None else row[name]
            for name, f in features.items()
        }
        reply, asked = version.interview(case)
        known, bill = set(), losses[reply["decision"]][row[problem["target"]]]
        for question in asked:
            feature = features[question["feature"]]
            assert may_ask(feature, known)
            assert question["cost"] == pytest.approx(price(problem, feature, known))
            bill += question["cost"] + outcome_cost(feature, case[feature["name"]])
            known |= set() if case[feature["name"]] is None else {feature["name"]}
        bills.append(bill)
    assert version.total == pytest.approx(np.dot(bills, row_shares(problem, rows)))
    assert gaps or version.total >= optimum(problem, rows) * (1 - 1e-9)


def shape(version):
    tree = version.model.policy.tree
    return [part.tolist() for part in (*tree.nodes, tree.decision)]


def test_threads_change_nothing(method):
    problem, rows = noisy_table(200, seed=0)
    one, two = (build(problem, rows, name=method, threads=threads) for threads in (1, 2))
    assert shape(one) == shape(two)
    assert one.report["expected"] == two.report["expected"]


def test_the_unit_of_money_changes_nothing(method):
    problem, rows = noisy_table(300, seed=0)
    dearer = problem | {
        "loss": {"default": 1000 * problem["loss"]["default"]},
        "features": [feature | {"cost": 1000 * feature["cost"]} for feature in problem["features"]],
    }
    assert shape(build(problem, rows, name=method, folds=0)) == shape(
        build(dearer, rows, name=method, folds=0)
    )


def test_without_time_there_is_still_a_policy(method):
    problem, rows = noisy_table(3000, seed=0)
    version = build(problem, rows, name=method, time_limit=0.01)
    assert version.interview(rows[0])[0]["decision"] in ("sick", "well")
    assert version.total <= version.report["baselines"]["no_features"] * 1.2
