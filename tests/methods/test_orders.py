"""`fixed_order`, `all_features` and `thresholds`."""

from collections import defaultdict

import pytest

from asknext.errors import Refusal
from tests.building import build
from tests.methods.made_up import binary, noisy_table, weak_tests
from tests.methods.served import every_case
from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition
from tests.problems import EXPECTED, example
from tests.seeds import seeds

KNOWN = [(n, m) for n in EXPECTED for m in ("fixed_order", "all_features") if m in EXPECTED[n]]


def names(asked):
    return [question["feature"] for question in asked]


@pytest.mark.parametrize(("name", "method"), KNOWN)
def test_the_examples_cost_what_they_are_known_to(name, method):
    tolerance = 1e-3 if name == "three-gaussians" else 1e-9
    total = build(example(name), name=method).total
    assert total == pytest.approx(EXPECTED[name][method], rel=tolerance)


@pytest.mark.parametrize("method", ["fixed_order", "all_features"])
@pytest.mark.parametrize("seed", seeds(30))
def test_they_cost_what_a_brute_force_says(method, seed):
    problem = random_definition(seed)
    assert build(problem, name=method).total == pytest.approx(
        getattr(Definition(problem), method)()
    )


def test_stopping_looks_past_a_test_that_tells_nothing_yet():
    order = [feature["name"] for feature in example("xor")["features"]][::-1]
    version = build(example("xor"), name="fixed_order", order=order)
    assert version.total < EXPECTED["xor"]["lookahead_1"]
    assert version.classify()["ask"]["feature"] == order[0]


def test_a_given_order_is_kept_and_nothing_else_is_asked():
    problem, rows = noisy_table(300, seed=0)
    version = build(problem, rows, name="fixed_order", order=["b", "a"], folds=0)
    assert {tuple(names(version.interview(row)[1])) for row in rows} == {("b",), ("b", "a")}


def test_an_order_too_long_to_list_stops_early_and_beats_both_baselines():
    problem = weak_tests(40, classes=3, loss=300)
    version = build(problem, name="fixed_order", time_limit=3)
    cases = [{f"f{j}": ("no", "yes")[j % step == 0] for j in range(40)} for step in range(1, 9)]
    orders = [names(version.interview(case)[1]) for case in cases]
    longest = max(orders, key=len)
    assert all(order == longest[: len(order)] for order in orders)
    assert len(set(map(len, orders))) > 1
    assert version.total < 0.6 * min(version.report["baselines"].values())


@pytest.mark.parametrize(
    ("order", "pointer", "said"),
    [
        (["ecg", "ekg"], "/method/order/1", "Unknown feature 'ekg'"),
        (["ecg", "ecg"], "/method/order/1", "listed twice"),
        ([next(f["name"] for f in example("chest-pain")["features"] if "requires" in f)],
         "/method/order/0", "requires"),
    ],
)  # fmt: skip
def test_an_order_that_cannot_be_followed_is_refused(order, pointer, said):
    with pytest.raises(Refusal) as refused:
        build(example("chest-pain"), name="fixed_order", order=order)
    [fault] = refused.value.faults
    assert fault.pointer == pointer
    assert said in fault.detail


def test_all_features_asks_everything_in_declared_order_at_any_size():
    problem, rows = noisy_table(200, seed=0)
    version = build(problem, rows, name="all_features", folds=0)
    assert names(version.interview(rows[0])[1]) == ["a", "b", "c", "noise"]
    assert version.report["expected"]["measurement"] == pytest.approx(12)

    version = build(weak_tests(30, classes=3, loss=100), name="all_features")
    reply, asked = version.interview({f"f{j}": "yes" for j in range(30)})
    assert names(asked) == [f"f{j}" for j in range(30)]
    assert (reply["plan"], reply["reason"]) == ("tree", "nothing_left")
    assert reply["decision"] == max(reply["probabilities"], key=reply["probabilities"].get)
    assert version.total == pytest.approx(version.report["baselines"]["all_features"], rel=0.02)


@pytest.mark.parametrize("seed", seeds(30))
def test_a_thresholds_node_takes_the_best_action_for_its_own_value_alone(seed):
    problem = random_definition(seed)
    oracle, version = Definition(problem), build(problem, name="thresholds")
    actions, histories = defaultdict(set), defaultdict(dict)
    for case in every_case(oracle):
        reply, asked = version.interview(case)
        way = names(asked)
        for depth, action in enumerate([*way[1:], (reply["decision"],)][: len(way)], start=1):
            node = tuple(way[:depth]), case[way[depth - 1]]
            actions[node].add(action)
            answers = {name: case[name] for name in way[:depth]}
            histories[node][tuple(answers.values())] = answers
    for node, [action] in actions.items():
        costs = defaultdict(float)
        for answers in histories[node].values():
            for option, cost in oracle.actions(answers).items():
                costs[option] += oracle.probability(answers) * cost
        assert costs[action] == pytest.approx(min(costs.values()))


def test_thresholds_on_numbers_cost_a_little_more_than_the_optimum():
    version = build(example("three-gaussians"), name="thresholds")
    assert 1 < version.total / EXPECTED["three-gaussians"]["optimal"] < 1.15
    assert version.report["size"]["nodes"] < 20


def test_the_report_says_when_a_method_costs_more_than_asking_nothing():
    for method, dearer in (("thresholds", True), ("exact", False)):
        notes = build(example("xor"), name=method).report["notes"]
        assert any("more than deciding at once" in note for note in notes) == dearer


def test_thresholds_leaves_out_the_features_that_its_memory_cannot_hold():
    problem = weak_tests(13, classes=2, loss=100)
    problem["features"][4] = binary("idle", 1, {"c0": 0.5, "c1": 0.5})
    version = build(problem, name="thresholds", memory=2**23)
    assert any("least promising" in note and "idle" in note for note in version.report["notes"])
    assert version.total < version.report["baselines"]["no_features"]
