"""What every method in the registry must do."""

import numpy as np
import pytest

from asknext.errors import Refusal
from asknext.methods import METHODS
from tests.building import build
from tests.methods.made_up import noisy_table, scattered_classes, weak_tests
from tests.methods.served import served_cost
from tests.oracles.costs import loss_table, may_ask, outcome_cost, price
from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition, random_table
from tests.oracles.rows import optimum, row_shares
from tests.seeds import seeds

on_definitions, on_datasets = (
    pytest.mark.parametrize("method", [name for name, m in METHODS.items() if source in m.inputs])
    for source in ("definition", "dataset")
)
RULES = [name for name, method in METHODS.items() if hasattr(method.options, "most_nodes")]


@on_definitions
@pytest.mark.parametrize("seed", seeds(12))
def test_a_definitions_report_is_what_is_served_and_no_better_than_the_optimum(method, seed):
    problem = random_definition(seed)
    oracle, version = Definition(problem), build(problem, name=method)
    assert served_cost(version, oracle) == pytest.approx(version.total)
    assert version.total >= oracle.optimum() * (1 - 1e-9)


@on_datasets
@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("seed", seeds(3))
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


@on_datasets
def test_threads_change_nothing(method):
    problem, rows = noisy_table(120, seed=0)
    one, two = (build(problem, rows, name=method, folds=2, threads=threads) for threads in (1, 2))
    assert shape(one) == shape(two)
    assert one.report["expected"] == two.report["expected"]


@on_datasets
def test_the_unit_of_money_changes_nothing(method):
    problem, rows = noisy_table(300, seed=0)
    dearer = problem | {
        "loss": {"default": 1000 * problem["loss"]["default"]},
        "features": [feature | {"cost": 1000 * feature["cost"]} for feature in problem["features"]],
    }
    assert shape(build(problem, rows, name=method, folds=0)) == shape(
        build(dearer, rows, name=method, folds=0)
    )


@on_datasets
def test_without_time_there_is_still_a_policy(method):
    problem, rows = noisy_table(3000, seed=0)
    version = build(problem, rows, name=method, time_limit=0.01)
    assert version.interview(rows[0])[0]["decision"] in ("sick", "well")
    assert version.total <= 1.5 * max(version.report["baselines"].values())


@on_definitions
def test_a_large_definition_is_served_or_refused_with_a_method_that_suits(method):
    problem, faults = weak_tests(40, classes=4, loss=200), []
    try:
        version = build(problem, name=method, time_limit=0.3)
    except Refusal as refusal:
        faults = refusal.faults
    if faults:
        assert [fault.pointer for fault in faults] == ["/method/name"]
        assert "'auto'" in faults[0].detail
    else:
        reply, asked = version.interview({f["name"]: "yes" for f in problem["features"]})
        assert asked
        assert reply["decision"] in version.report["recall"]
        assert not version.objective["proven_optimal"]


def conduct(version, case):
    reply, asked = version.interview(case)
    return asked, reply["decision"], reply["reason"], reply["plan"]


@pytest.mark.parametrize("method", RULES)
@pytest.mark.parametrize("seed", seeds(4))
def test_a_rule_is_served_and_billed_alike_whether_or_not_it_was_unrolled(method, seed):
    problem, rows = random_table(seed)
    whole, bare = (build(problem, rows, name=method, folds=0, most_nodes=n) for n in (9999, 1))
    assert bare.total == pytest.approx(whole.total)
    for row in rows:
        assert conduct(bare, row) == conduct(whole, row)
        assert bare.interview(row)[0]["probabilities"] == pytest.approx(
            whole.interview(row)[0]["probabilities"]
        )


@pytest.mark.parametrize(("count", "classes", "features"), [(600, 3, 10), (2000, 100, 30)])
def test_the_baseline_of_all_features_does_not_depend_on_the_time_limit(count, classes, features):
    problem, rows = scattered_classes(count, classes, features, spread=2)
    version = build(problem, rows, name="top_down", time_limit=0.01, max_depth=0, folds=0)
    assert version.report["baselines"]["all_features"] == pytest.approx(features, abs=10)
