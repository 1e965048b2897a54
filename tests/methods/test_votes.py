"""`pairwise`, `one_vs_rest` and `elimination`."""

import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from asknext.errors import Refusal
from tests.building import build
from tests.methods.made_up import noisy_table, scattered_classes, weak_tests
from tests.methods.served import every_case, served_cost
from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition
from tests.problems import example
from tests.seeds import seeds


def with_referral(seed):
    return weak_tests(6, 4, loss=400, seed=seed) | {
        "extra_decisions": [{"name": "refer", "loss": 250}]
    }


def beliefs(version, oracle, case):
    """What each classifier believes, from its own features alone."""
    stored = version.model.policy.rule.stored
    panels = stored.lists("panels", None, below=len(case))
    assert len({tuple(sorted(panel)) for panel in panels}) > 1
    return [oracle.posterior({f"f{j}": case[f"f{j}"] for j in panel}) for panel in panels]


def check_verdicts(version, oracle, winners_of):
    rejections = 0
    for case in every_case(oracle):
        winners, reply = winners_of(beliefs(version, oracle, case)), version.interview(case)[0]
        assert reply["decision"] == (winners[0] if len(winners) == 1 else "refer")
        assert (reply["reason"] == "rejected") == (len(winners) != 1)
        rejections += len(winners) != 1
    return rejections


@pytest.mark.parametrize("vote", ["unanimous", "majority"])
def test_pairwise_decides_as_if_every_match_were_played(vote):
    def winners_of(believed):
        pairs = zip(combinations(believed[0], 2), believed, strict=True)
        wins = Counter(max(pair, key=belief.get) for pair, belief in pairs)
        needed = 3 if vote == "unanimous" else max(wins.values())
        return [label for label, count in wins.items() if count == needed]

    rejections = 0
    for problem in map(with_referral, seeds(4)):
        version = build(problem, name="pairwise", vote=vote, reject_as="refer", **UNUNROLLED)
        rejections += check_verdicts(version, Definition(problem), winners_of)
    assert rejections


@pytest.mark.parametrize("vote", ["unique", "first"])
def test_one_vs_rest_decides_as_if_every_classifier_were_asked(vote):
    def winners_of(believed):
        accepting = [c for c in ("c2", "c0", "c1", "c3") if believed[int(c[1])][c] >= 0.5]
        return accepting[:1] if vote == "first" else accepting

    rejections = 0
    for problem in map(with_referral, seeds(4)):
        options = {"vote": vote, "order": ["c2"], "reject_as": "refer"} | UNUNROLLED
        version = build(problem, name="one_vs_rest", **options)
        rejections += check_verdicts(version, Definition(problem), winners_of)
    assert rejections


UNUNROLLED = {"most_nodes": 1, "time_limit": 0.4}


def rejects_some(problem, method):
    confusion = build(problem, name=method, reject_as="refer").report["confusion"]
    return any(shares["refer"] for shares in confusion.values())


@pytest.mark.parametrize("method", ["pairwise", "one_vs_rest"])
def test_a_rejection_is_billed_or_else_falls_back_on_the_class_of_least_risk(method):
    problem = next(p for p in map(with_referral, range(9)) if rejects_some(p, method))
    oracle = Definition(problem)
    rejecting, falling_back = (build(problem, name=method, reject_as=r) for r in ("refer", None))
    assert served_cost(rejecting, oracle) == pytest.approx(rejecting.total)
    rejected = [c for c in every_case(oracle) if rejecting.interview(c)[0]["reason"] == "rejected"]
    assert rejected
    for case in rejected:
        reply = falling_back.interview(case)[0]
        assert reply["decision"] == max(reply["probabilities"], key=reply["probabilities"].get)


@pytest.mark.parametrize(
    ("method", "pointer", "said"),
    [
        ({"name": "pairwise", "reject_as": "c0"}, "/method/reject_as", "Unknown extra decision"),
        ({"name": "one_vs_rest", "order": ["c999"]}, "/method/order/0", "Unknown class"),
        ({"name": "pairwise", "vote": "first"}, "/method/vote", "unanimous, majority"),
        ({"name": "pairwise"}, "/method/name", "'elimination'"),
        ({"name": "one_vs_rest"}, "/method/name", "'elimination'"),
        ({"name": "state_space"}, "/method/name", "'elimination'"),
    ],
)
def test_what_cannot_be_built_is_refused_with_the_request(method, pointer, said):
    with pytest.raises(Refusal) as refused:
        build(weak_tests(2, 201, loss=100), **method)
    [fault] = refused.value.faults
    assert fault.pointer == pointer
    assert said in fault.detail


def test_elimination_finds_one_of_a_thousand_classes_in_a_few_tests():
    rng = np.random.default_rng(0)
    codes = rng.random((60, 1000)) < 0.5
    problem = weak_tests(60, 1000, loss=1000)
    for feature, code in zip(problem["features"], codes, strict=True):
        for likelihood, usual in zip(feature["likelihood"].values(), code, strict=True):
            likelihood.update(yes=0.98 if usual else 0.02, no=0.02 if usual else 0.98)
    version = build(problem, name="elimination", time_limit=1, most_nodes=50)
    for label in range(0, 1000, 125):
        case = {f"f{j}": "yes" if usual else "no" for j, usual in enumerate(codes[:, label])}
        reply, asked = version.interview(case)
        assert (reply["decision"], reply["plan"]) == (f"c{label}", "tree")
        assert len(asked) < 25


def test_a_dropped_class_is_gone_for_good():
    problem = weak_tests(8, 30, loss=1000)
    careful, rash = (
        build(problem, name="elimination", risk=risk, finalists=2).report for risk in (0, 0.5)
    )
    assert rash["tests_per_case"] < careful["tests_per_case"]
    assert rash["expected"]["loss"] > careful["expected"]["loss"]


def test_a_rule_gives_way_to_planning_when_the_caller_departs_from_it():
    version = build(with_referral(0), name="pairwise", **UNUNROLLED)
    first = version.classify()["ask"]["feature"]
    other = next(f"f{j}" for j in range(6) if f"f{j}" != first)
    assert version.classify({first: "yes"})["plan"] == "tree"
    assert version.classify({other: "yes"})["plan"] == "replanned"
    assert version.classify(unavailable=[first])["plan"] == "replanned"
    assert version.classify({other: "yes"}, follow="tree")["unused"] == [other]
    assert version.classify(unavailable=[first], follow="tree")["reason"] == "unavailable"


def test_one_vs_rest_buys_tests_that_no_single_class_is_worth():
    version = build(weak_tests(8, 10, loss=100), name="one_vs_rest")
    assert version.total < 0.8 * version.report["baselines"]["no_features"]


def test_a_callers_priors_count_past_the_unrolled_tree_as_they_do_in_it():
    problem, rows = noisy_table(200, seed=0)
    request = {"priors": {"sick": 0.9, "well": 0.1}, "follow": "tree"}
    short, whole = (
        build(problem, rows, name="pairwise", folds=0, intervals=2, most_nodes=nodes).classify(
            dict.fromkeys("abc", 0.5), **request
        )["probabilities"]
        for nodes in (1, 100)
    )
    assert short == pytest.approx(whole)


def test_volunteered_values_do_not_spoil_a_rule_that_adds_up_weak_answers():
    problem, rows = scattered_classes(660, classes=15, features=30, spread=0.7)
    version = build(problem, rows[60:], name="elimination", folds=0, most_nodes=1, time_limit=1)
    cases = [{name: row[name] for name in row if name != "y"} for row in rows[:60]]
    truth = np.array([row["y"] for row in rows[:60]])
    errors = (truth != [version.classify(case)["decision"] for case in cases]).sum()
    assert errors <= (truth != [version.interview(case)[0]["decision"] for case in cases]).sum()
    explained = version.classify({"f29": 0.5}, budget=20, explain=True)["explanation"]
    assert explained["expected_cost"] < explained["stop_cost"] / 2
    assert [weighed["feature"] for weighed in explained["evidence"]] == ["f29"]


def test_elimination_finds_features_that_tell_only_together():
    assert build(example("xor"), name="elimination").total == pytest.approx(0.2)


@pytest.mark.parametrize("seed", seeds(15))
def test_elimination_among_few_features_asks_only_where_that_pays(seed):
    version = build(random_definition(seed), name="elimination")
    assert version.total <= version.report["baselines"]["no_features"] * (1 + 1e-9)


@pytest.mark.parametrize("method", ["fixed_order", "pairwise", "one_vs_rest", "state_space"])
def test_a_rule_that_had_no_time_still_asks_enough(method, monkeypatch):
    monkeypatch.setattr("asknext.core.effort.Effort.spent", True)
    problem = weak_tests(40, classes=4, loss=1000)
    version, rng, right = build(problem, name=method, time_limit=0.01), random.Random(0), 0
    for label in ("c0", "c1", "c2", "c3") * 5:
        chances = {f["name"]: f["likelihood"][label]["yes"] for f in problem["features"]}
        case = {name: "yes" if rng.random() < p else "no" for name, p in chances.items()}
        right += version.classify(case, follow="tree")["decision"] == label
    assert right >= 16
