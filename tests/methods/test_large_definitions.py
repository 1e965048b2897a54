"""Definitions that time or memory put beyond a proof by the dense programme."""

import numpy as np
import pytest

from asknext.core.effort import Effort
from asknext.formats.to_core import to_definition, to_problem
from asknext.methods.definitions.bound import lower_bound
from asknext.methods.definitions.grid import Grids
from tests.building import build
from tests.methods.made_up import binary, definition, weak_tests
from tests.methods.served import served_cost
from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition
from tests.seeds import seeds


@pytest.mark.parametrize("seed", seeds(100))
def test_the_lower_bound_never_exceeds_the_optimum(seed):
    document = random_definition(seed)
    problem, population = to_problem(document), to_definition(document)
    grid = Grids(problem, population).for_build(None, Effort())
    assert lower_bound(problem, population, grid.lattices) <= Definition(document).optimum() + 1e-9


@pytest.mark.parametrize("seed", seeds(60))
def test_the_widening_search_ends_in_the_optimum(seed, monkeypatch):
    monkeypatch.setattr("asknext.methods.definitions.anytime.fits_memory", lambda *_: False)
    problem = random_definition(seed)
    oracle, version = Definition(problem), build(problem, name="exact")
    assert version.objective["proven_optimal"]
    assert served_cost(version, oracle) == pytest.approx(oracle.optimum())


def test_what_cannot_fit_is_not_started_and_the_result_is_near_the_optimum():
    problem = weak_tests(14, classes=4, loss=200)
    optimum, cramped = build(problem), build(problem, memory=2**22, time_limit=1)
    assert optimum.objective["proven_optimal"]
    assert not cramped.objective["proven_optimal"]
    assert 0 < cramped.objective["lower_bound"] <= optimum.total
    assert cramped.total == pytest.approx(optimum.total, rel=0.04)


def test_two_threads_give_the_same_policy_as_one():
    problem = weak_tests(14, classes=3, loss=100)
    one, two = (build(problem, threads=threads).model.policy.tree for threads in (1, 2))
    assert all(map(np.array_equal, [*one.nodes, one.decision], [*two.nodes, two.decision]))


def test_forty_noisy_tests_get_the_best_policy_so_far_and_progress_shows_it_improve():
    version = build(weak_tests(40, classes=8, loss=400), time_limit=1)
    assert not version.objective["proven_optimal"]
    assert (
        version.objective["lower_bound"]
        < version.total
        < version.report["baselines"]["all_features"]
    )
    shown = [step.best_cost for step in version.progress if step.best_cost is not None]
    assert len(set(shown)) > 3
    assert shown[:-1] == sorted(shown[:-1], reverse=True)


@pytest.mark.parametrize("time_limit", [0.1, 1.5])
def test_the_report_covers_what_is_planned_at_request_time(time_limit):
    problem = weak_tests(60, classes=20, loss=300)
    version, rng, bills = build(problem, time_limit=time_limit), np.random.default_rng(0), []
    assert version.report["expected"]["basis"] == "simulated"
    for label in [f"c{k}" for k in range(20)] * 5:
        case = {
            f["name"]: "yes" if rng.random() < f["likelihood"][label]["yes"] else "no"
            for f in problem["features"]
        }
        reply, asked = version.interview(case)
        risk = 300 * (1 - reply["probabilities"][reply["decision"]])
        bills.append(sum(question["cost"] for question in asked) + risk)
    low, high = version.report["expected"]["interval"]
    margin = 3 * np.std(bills) / np.sqrt(len(bills)) + (high - low)
    assert np.mean(bills) == pytest.approx(version.total, abs=margin)


def xor_pair():
    first = binary("a", 1, {"c0": 0.5, "c1": 0.5})
    rows = lambda same: [  # noqa: E731
        {"given": [z], "probabilities": {z if same else other: 1}}
        for z, other in (("no", "yes"), ("yes", "no"))
    ]
    return [
        first,
        first
        | {"name": "b", "parents": ["a"], "likelihood": {"c0": rows(True), "c1": rows(False)}},
    ]


def gated_test():
    perfect = binary("perfect", 500, {"c0": 0, "c1": 1}) | {"cost_after": {"gate": 1}}
    return [binary("gate", 1, {"c0": 0.5, "c1": 0.5}), perfect]


@pytest.mark.parametrize("pair", [xor_pair(), gated_test()])
def test_a_feature_that_tells_nothing_alone_is_found_among_many(pair):
    weak = [binary(f"w{j}", 1, {"c0": 0.45, "c1": 0.55 + j / 1000}) for j in range(40)]
    assert build(definition(weak + pair, 100), time_limit=1).total == pytest.approx(2)


def test_a_very_rare_class_counts_by_its_loss():
    def total(prior):
        problem = weak_tests(24, classes=2, loss=100)
        problem["classes"] = [{"name": "c0", "prior": 1 - prior}, {"name": "c1", "prior": prior}]
        problem["loss"]["entries"] = [{"actual": "c1", "decided": "c0", "loss": 100 / prior}]
        return build(problem, time_limit=0.7).total

    assert total(1e-8) == pytest.approx(total(1e-3), rel=0.05)


def test_two_hundred_unlikely_answers_do_not_underflow():
    features = [binary(f"f{j}", 1, {"c0": 0.01, "c1": 0.01 + 0.01 * (j == 0)}) for j in range(200)]
    reply = build(definition(features, 1.5)).classify({f["name"]: "yes" for f in features})
    assert reply["probabilities"] == pytest.approx({"c0": 1 / 3, "c1": 2 / 3})


def test_a_long_chain_of_parents_gives_the_probabilities_of_its_transition_matrices():
    stay = {"c0": 0.9, "c1": 0.6}
    features = [binary("f0", 1, {"c0": 1.0, "c1": 1.0})]
    for j in range(1, 30):
        likelihood = {
            label: [
                {"given": [z], "probabilities": {z: p, other: 1 - p}}
                for z, other in (("no", "yes"), ("yes", "no"))
            ]
            for label, p in stay.items()
        }
        features.append(
            features[0] | {"name": f"f{j}", "parents": [f"f{j - 1}"], "likelihood": likelihood}
        )
    version = build(definition(features, 30), time_limit=1)
    assert any("depend on each other" in note for note in version.report["notes"])
    assert not version.objective["proven_optimal"]
    same = {
        label: (1 + (2 * p - 1) ** 6) / 2 * (1 + (2 * p - 1) ** 23) / 2 for label, p in stay.items()
    }
    reply = version.classify({"f6": "yes", "f29": "yes"})
    assert reply["probabilities"]["c0"] == pytest.approx(same["c0"] / sum(same.values()))


@pytest.mark.parametrize("seed", seeds(20))
def test_a_forbidding_loss_does_not_round_away_the_prices(seed):
    problem = random_definition(seed)
    problem["loss"] = {"default": 1e15}
    problem["extra_decisions"] = [{"name": "refer", "loss": 37.3}]
    assert build(problem).total == pytest.approx(Definition(problem).optimum())
