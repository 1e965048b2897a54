"""Policies for definitions, held against brute force through what classify really serves."""

import random

import pytest

from tests.building import build
from tests.methods.served import served_cost
from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition
from tests.problems import CATEGORICAL, EXPECTED, example
from tests.seeds import seeds


@pytest.mark.parametrize("name", CATEGORICAL)
def test_examples_cost_what_they_should(name):
    problem, expected = example(name), EXPECTED[name]
    assert build(problem, name="lookahead", steps=1).total == pytest.approx(expected["lookahead_1"])
    assert build(problem, name="lookahead").total == pytest.approx(expected["lookahead_2"])
    assert build(problem, name="auto").total == pytest.approx(expected["optimal"])
    exact = build(problem, name="exact")
    assert exact.total == pytest.approx(expected["optimal"])
    assert exact.objective["proven_optimal"]
    assert exact.report["baselines"] == pytest.approx(
        {baseline: expected[baseline] for baseline in ("no_features", "all_features")}
    )


def test_the_second_question_depends_on_the_first_answer():
    version = build(example("three-tests"), name="exact")
    assert version.classify()["ask"]["feature"] == "f1"
    assert version.classify({"f1": "0"})["ask"]["feature"] == "f2"
    assert version.classify({"f1": "1"})["ask"]["feature"] == "f3"


@pytest.mark.parametrize("seed", seeds(150))
def test_exact_serves_and_reports_the_optimum(seed):
    problem = random_definition(seed)
    oracle, version = Definition(problem), build(problem, name="exact")
    optimum = pytest.approx(oracle.optimum())
    assert served_cost(version, oracle) == optimum
    assert version.total == optimum
    assert version.objective == {"value": optimum, "lower_bound": optimum, "proven_optimal": True}
    assert version.report["baselines"]["all_features"] == pytest.approx(oracle.all_features())


@pytest.mark.parametrize("seed", seeds(60))
def test_lookahead_serves_and_reports_its_rule(seed):
    problem, steps = random_definition(seed), 1 + seed % 3
    oracle, version = Definition(problem), build(problem, name="lookahead", steps=steps)
    assert version.total == pytest.approx(oracle.lookahead(steps))
    assert served_cost(version, oracle) == pytest.approx(version.total)
    far = build(problem, name="lookahead", steps=len(problem["features"]))
    assert far.total == pytest.approx(oracle.optimum())


def some_answers(oracle, rng):
    answers = {}
    for name, feature in oracle.features.items():
        more = answers | {name: rng.choice(feature["outcomes"])}
        if rng.random() < 0.3 and oracle.probability(more):
            answers = more
    return answers


@pytest.mark.parametrize("seed", seeds(100))
def test_replanning_is_optimal_whatever_the_caller_brings(seed):
    problem, rng = random_definition(seed), random.Random(seed)
    oracle, version = Definition(problem), build(problem, name="exact")
    answers = some_answers(oracle, rng)
    unavailable = [name for name in oracle.features if name not in answers and rng.random() < 0.25]
    assert served_cost(version, oracle, answers, unavailable=unavailable) == pytest.approx(
        oracle.optimum(answers, unavailable=unavailable)
    )
    budget = rng.uniform(0, sum(feature["cost"] for feature in problem["features"]))
    assert served_cost(version, oracle, answers, budget, unavailable=unavailable) == pytest.approx(
        oracle.optimum(answers, unavailable=unavailable, budget=budget)
    )


@pytest.mark.parametrize("seed", seeds(40))
def test_overrides_equal_a_problem_that_states_them(seed):
    problem, rng = random_definition(seed), random.Random(seed)
    version, changed = build(problem), random_definition(seed)
    shares = [rng.random() + 0.1 for _ in changed["classes"]]
    for label, share in zip(changed["classes"], shares, strict=True):
        label["prior"] = share / sum(shares)
    feature = rng.choice(changed["features"])
    feature["cost"] = rng.uniform(0, 10)
    feature.pop("cost_after", None)
    oracle, priors = Definition(changed), {c["name"]: c["prior"] for c in changed["classes"]}
    served = served_cost(version, oracle, priors=priors, costs={feature["name"]: feature["cost"]})
    assert served == pytest.approx(oracle.optimum())


def with_discounts(seed):
    """Nearly every order of asking has a bill of its own."""
    problem, rng = random_definition(seed), random.Random(seed)
    for feature in problem["features"]:
        others = [other["name"] for other in problem["features"] if other is not feature]
        feature["cost_after"] = {name: rng.choice([0.1, 0.2, rng.uniform(0, 3)]) for name in others}
    return problem


@pytest.mark.parametrize("seed", seeds(20))
def test_a_budget_is_used_best_where_the_order_of_asking_changes_the_bill(seed):
    problem = with_discounts(seed)
    oracle, version = Definition(problem), build(problem)
    budget = problem["features"][0]["cost"] + 3.3
    optimum = pytest.approx(oracle.optimum(budget=budget))
    assert served_cost(version, oracle, budget=budget) == optimum
    assert version.classify(budget=budget, explain=True)["explanation"]["expected_cost"] == optimum


@pytest.mark.parametrize("seed", seeds(5))
def test_bills_that_are_too_many_to_tell_apart_still_keep_the_budget(seed, monkeypatch):
    monkeypatch.setattr("asknext.methods.definitions.budgeted._MOST_KEYS", 0)
    problem = with_discounts(seed)
    oracle = Definition(problem)
    cost = served_cost(build(problem), oracle, budget=8)
    assert oracle.optimum(budget=8) - 1e-9 <= cost <= oracle.optimum(budget=0) + 1e-9
