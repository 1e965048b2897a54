"""`min_recall`."""

import pytest

from asknext.errors import Refusal
from tests.building import build
from tests.methods.made_up import binary, definition, noisy_table, weak_tests
from tests.methods.served import served_cost, served_recall
from tests.oracles.definition import Definition
from tests.problems import example
from tests.seeds import seeds


def test_a_floor_that_already_holds_changes_nothing():
    version = build(example("three-tests") | {"min_recall": {"w1": 0.1}})
    assert version.total == pytest.approx(0.365)
    assert version.objective["proven_optimal"]


@pytest.mark.parametrize("floors", [{"c0": 0.97}, {"c0": 0.85, "c1": 0.85}])
def test_what_classify_serves_meets_the_floors_and_is_billed_by_the_declared_losses(floors):
    problem = weak_tests(7, classes=2, loss=20)
    free, floored = build(problem), build(problem | {"min_recall": floors})
    oracle = Definition(problem)
    assert any(free.report["recall"][label] < floor for label, floor in floors.items())
    recall = served_recall(floored, oracle)
    assert recall == pytest.approx(floored.report["recall"])
    assert all(recall[label] >= floor for label, floor in floors.items())
    misses = sum(prior * (1 - recall[label]) for label, prior in oracle.priors.items())
    assert floored.report["expected"]["loss"] == pytest.approx(20 * misses)
    assert free.total <= floored.objective["lower_bound"] + 1e-9 <= floored.total + 2e-9
    assert not floored.objective["proven_optimal"]


def test_it_comes_near_the_cheapest_policy_that_meets_a_floor():
    ratios = []
    for seed in seeds(12):
        problem = weak_tests(4, classes=2, loss=40, seed=seed)
        least = Definition(problem).optimum_with_floor("c0", 0.93)
        version = build(problem | {"min_recall": {"c0": 0.93}})
        assert version.objective["lower_bound"] <= least + 1e-9 <= version.total + 2e-9
        ratios.append(version.total / least)
    assert sum(ratios) / len(ratios) < 1.05, ratios


def test_replanning_uses_the_losses_that_met_the_floors():
    problem = weak_tests(7, classes=2, loss=20)
    version = build(problem | {"min_recall": {"c0": 0.97}})
    assert served_recall(version, Definition(problem), budget=1e6)["c0"] >= 0.97


def test_floors_out_of_reach_fail_and_say_how_near_it_came():
    with pytest.raises(Refusal, match=r"nearest reached 'w\d' 0\.\d+ against 0\.99") as refused:
        build(example("three-tests") | {"min_recall": {"w1": 0.99, "w2": 0.99}})
    assert refused.value.code == "floors_not_met"


def test_a_floor_on_a_class_that_never_occurs_names_the_cause():
    problem = example("three-tests") | {"min_recall": {"w2": 0.5}}
    problem["classes"] = [{"name": "w1", "prior": 1}, {"name": "w2", "prior": 0}]
    with pytest.raises(Refusal, match="'w2', which has no rows or a prior of 0"):
        build(problem)


def test_a_datasets_floor_is_judged_on_folds_and_holds_on_new_rows():
    problem, rows = noisy_table(1200, seed=1)
    version = build(problem | {"min_recall": {"sick": 0.95}}, rows, name="top_down", folds=0)
    assert version.report["expected"]["basis"] == "cross_validated"
    assert version.report["recall"]["sick"] >= 0.95 > build(problem, rows).report["recall"]["sick"]
    sick = [row for row in noisy_table(1500, seed=2)[1] if row["y"] == "sick"]
    found = [version.interview(row)[0]["decision"] == "sick" for row in sick]
    assert sum(found) / len(found) > 0.92
    given = [{name: value for name, value in row.items() if name != "y"} for row in sick]
    assert sum(version.classify(row)["decision"] == "sick" for row in given) / len(sick) > 0.92


@pytest.mark.parametrize(
    ("floors", "words"), [({"w3": 0.5}, "Unknown class"), ({"w1": 99}, "0 to 1")]
)
def test_a_faulty_floor_is_refused(floors, words):
    with pytest.raises(Refusal, match=words):
        build(example("three-tests") | {"min_recall": floors})


def test_a_floor_holds_when_a_test_that_the_tree_never_buys_is_volunteered():
    features = [binary("dear", 500, {"sick": 0.8, "well": 0.01})]
    problem = definition(features, 100, [0.3, 0.7]) | {"min_recall": {"sick": 0.9}}
    version = build(problem)
    assert version.report["tests_per_case"] == 0
    assert version.classify({"dear": "no"})["decision"] == "sick"
    assert version.total == pytest.approx(70)


def test_so_it_does_under_a_rule_which_is_served_as_it_was_designed():
    features = [
        binary("cheap", 1, {"sick": 0.95, "well": 0.3}),
        binary("dear", 500, {"sick": 0.8, "well": 0.01}),
    ]
    problem = definition(features, 100, [0.3, 0.7]) | {"min_recall": {"sick": 0.9}}
    version = build(problem, name="elimination", most_nodes=1)
    assert version.model.policy.rule
    assert version.classify({"cheap": "yes", "dear": "no"})["decision"] == "sick"
    assert version.model.policy.steering.loss[0, 1] > version.model.policy.rule.problem.loss[0, 1]
    assert served_cost(version, Definition(problem)) == pytest.approx(version.total, rel=0.1)
