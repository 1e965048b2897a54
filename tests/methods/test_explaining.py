"""`explain`, and the warnings of a reply."""

import json
import math

import pytest

from tests.building import build
from tests.methods.made_up import binary, definition, noisy_table, weak_tests
from tests.methods.served import served_cost, served_recall
from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition
from tests.problems import example
from tests.seeds import seeds


@pytest.mark.parametrize("seed", seeds(25))
def test_a_definitions_costs_are_those_of_a_brute_force(seed):
    problem = random_definition(seed)
    oracle, version = Definition(problem), build(problem)
    last = problem["features"][-1]
    possible = [
        {last["name"]: o} for o in last["outcomes"] if oracle.probability({last["name"]: o})
    ]
    for answers in ({}, *possible):
        reply = version.classify(answers, explain=True)
        explained, actions = reply["explanation"], oracle.actions(answers)
        assert explained["stop_cost"] == pytest.approx(oracle.risk(answers))
        assert explained["expected_cost"] == pytest.approx(oracle.optimum(answers))
        for alternative in explained["alternatives"]:
            assert alternative["expected_cost"] == pytest.approx(actions[alternative["feature"]])
        if reply["ask"]:
            assert explained["alternatives"][0]["feature"] == reply["ask"]["feature"]
        assert explained["training_rows"] is None
        assert reply == version.classify(answers) | {"explanation": explained}
        json.dumps(reply, allow_nan=False)


@pytest.mark.parametrize("seed", seeds(10))
def test_a_budget_counts_in_the_cost_to_come(seed):
    problem = random_definition(seed)
    budget = sum(feature["cost"] for feature in problem["features"]) / 2
    explained = build(problem).classify(budget=budget, explain=True)["explanation"]
    assert explained["expected_cost"] == pytest.approx(Definition(problem).optimum(budget=budget))


@pytest.mark.parametrize("method", ["lookahead", "all_features", "thresholds", "pairwise"])
def test_the_cost_to_come_is_that_of_the_policy_being_followed(method):
    problem = example("chest-pain")
    version = build(problem, name=method, **({"most_nodes": 9999} if method == "pairwise" else {}))
    ask = version.classify()["ask"]
    answers = {ask["feature"]: ask["outcomes"][-1]}
    explained = version.classify(answers, explain=True)["explanation"]
    assert explained["basis"] == "policy"
    assert explained["expected_cost"] == pytest.approx(
        served_cost(version, Definition(problem), answers)
    )


def test_an_answer_weighs_its_log_likelihood_ratio():
    features = [binary("a", 1, {"s": 0.9, "w": 0.1}), binary("b", 1, {"s": 0.6, "w": 0.2})]
    reply = build(definition(features, 100)).classify({"a": "yes", "b": "no"}, explain=True)
    assert reply["explanation"]["leading_class"] == "s"
    assert reply["explanation"]["evidence"] == [
        {"feature": "a", "weight": pytest.approx(math.log(9))},
        {"feature": "b", "weight": pytest.approx(math.log(0.5))},
    ]


def test_two_answers_that_each_settle_the_class_both_get_the_most_weight():
    features = [binary(name, 1, {"s": 1, "w": 0}) for name in "ab"]
    reply = build(definition(features, 100)).classify({"a": "yes", "b": "yes"}, explain=True)
    assert [item["weight"] for item in reply["explanation"]["evidence"]] == [20, 20]


@pytest.fixture(scope="module")
def learnt():
    problem, rows = noisy_table(600, seed=0)
    return build(problem, rows, name="exact", max_depth=2, folds=0), rows


def test_a_datasets_step_counts_the_rows_that_came_the_same_way(learnt):
    version, rows = learnt
    first = version.classify(explain=True)
    assert first["explanation"]["training_rows"] == 600
    assert first["explanation"]["expected_cost"] == pytest.approx(version.total, rel=0.1)
    name, threshold = first["ask"]["feature"], version.model.policy.tree.nodes.upper[0]
    explained = version.classify({name: -3}, explain=True)["explanation"]
    lowest = version.model.policy.tree.thresholds(version.model.feature_at[name])[0]
    assert explained["training_rows"] == sum(row[name] <= min(lowest, threshold) for row in rows)
    assert explained["leading_class"] == "well"
    assert explained["evidence"][0]["weight"] > 0


def test_volunteered_answers_are_weighed_for_and_against(learnt):
    version, _ = learnt
    reply = version.classify({"a": -1.5, "b": -1, "c": 4, "noise": 0}, explain=True)
    weights = {item["feature"]: item["weight"] for item in reply["explanation"]["evidence"]}
    sign = 1 if reply["explanation"]["leading_class"] == "sick" else -1
    assert weights.keys() == {"a", "b", "c", "noise"}
    assert sign * weights["c"] > 0 > sign * (weights["a"] + weights["b"])
    assert 0 < reply["explanation"]["training_rows"] < 600


def test_a_number_far_outside_the_rows_is_flagged_without_giving_any_away(learnt):
    version, rows = learnt
    assert all("warnings" not in version.classify({"a": row["a"]}) for row in rows[:50])
    for number, side in ((40, "above"), (-40, "below")):
        [warning] = version.classify({"a": number, "b": None})["warnings"]
        assert (warning["code"], warning["feature"]) == ("outside_training_range", "a")
        assert side in warning["detail"]
        assert not any(character.isdigit() for character in warning["detail"])


def test_a_number_in_too_large_a_unit_is_flagged():
    rows = [{"glucose": 44 + n, "y": "ws"[n > 70]} for n in range(156)]
    problem = {"target": "y", "loss": {"default": 99}, "features": [{"name": "glucose", "cost": 1}]}
    version = build(problem, rows, folds=0)
    assert "warnings" in version.classify({"glucose": 5.5})
    assert "warnings" not in version.classify({"glucose": 35})


SCREENING = definition(
    [
        binary("good", 5, {"sick": 0.97, "well": 0.02}),
        binary("poor", 1, {"sick": 0.6, "well": 0.05}),
        binary("idle", 1, {"sick": 0.5, "well": 0.5}),
    ],
    loss=100,
    priors=[0.05, 0.95],
) | {"min_recall": {"sick": 0.95}}


def test_a_reply_says_when_its_terms_put_a_floor_out_of_reach():
    version, oracle = build(SCREENING), Definition(SCREENING)
    for terms in ({"unavailable": ["good"]}, {"budget": 2}):
        [warning] = version.classify(**terms)["warnings"]
        assert (warning["code"], warning["class"]) == ("floor_out_of_reach", "sick")
        recall = served_recall(version, oracle, unavailable=["good"])["sick"]
        assert recall < 0.95
        assert f"{recall:.1%}" in warning["detail"]
    assert version.classify({"poor": "no"}, budget=1)["warnings"] == [warning]
    assert "warnings" in version.classify(unavailable=["good"], follow="tree")
    for harmless in ({}, {"unavailable": ["idle"]}, {"budget": 6.5}, {"answers": {"idle": "no"}}):
        assert "warnings" not in version.classify(**harmless)


def test_a_large_definition_is_explained_the_same_every_time():
    version = build(weak_tests(30, classes=4, loss=300), time_limit=0.3)
    first, again = (version.classify({"f3": "yes"}, budget=9, explain=True) for _ in range(2))
    assert first == again
    assert first["explanation"]["basis"] == "planner"
    assert len(first["explanation"]["alternatives"]) == 5
    assert first["explanation"]["expected_cost"] < first["explanation"]["stop_cost"]


def test_priors_that_leave_no_training_row_are_explained_without_a_warning():
    problem, rows = noisy_table(200, seed=0)
    problem["classes"] = [{"name": name} for name in ("well", "sick", "unseen")]
    version = build(problem | {"min_recall": {"sick": 0.5}}, rows, name="top_down", folds=2)
    assert "warnings" not in version.classify(priors={"unseen": 1})
    reply = version.classify(priors={"unseen": 1}, follow="tree", explain=True)
    assert reply["explanation"]["alternatives"][0]["feature"] == reply["ask"]["feature"]


def test_a_floor_is_not_missed_where_its_class_does_not_occur():
    assert "warnings" not in build(SCREENING).classify(priors={"well": 1})


@pytest.mark.parametrize("terms", ["outcome_costs", "cost_after"])
def test_a_budget_never_lowers_the_cost_to_come_of_a_dozen_features(terms):
    problem = weak_tests(12, classes=3, loss=400)
    for place in range(1, 12, 2):
        own = {"yes": 0.1 * place} if terms == "outcome_costs" else {f"f{place - 1}": 0.1}
        problem["features"][place][terms] = own
    version = build(problem)
    tight, loose, free = (
        version.classify(explain=True, **budget)["explanation"]["expected_cost"]
        for budget in ({"budget": 8}, {"budget": 14}, {})
    )
    assert tight > loose > free
