"""`auto` on tables where evidence must be added up."""

from functools import cache

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from asknext.core.policy import Evidence
from asknext.core.stored import Stored
from asknext.formats.to_core import to_problem
from asknext.methods.tally.contest import Contest
from asknext.methods.tally.rule import Tally
from asknext.methods.trial import TIME_RAN_OUT
from tests.building import build
from tests.methods.made_up import scattered_classes, table_problem, weak_tests
from tests.oracles.costs import outcome_cost
from tests.oracles.definition import Definition
from tests.seeds import seeds

PROBLEM, ROWS = scattered_classes(900, classes=5, features=14, spread=0.6)
TRAINING, HELD_OUT = ROWS[:600], ROWS[600:]


@cache
def tallied():
    return build(PROBLEM, TRAINING, folds=0)


def mean_cost(version, rows, **fields):
    bills = []
    for row in rows:
        reply, asked = version.interview(row, **fields)
        bills.append(sum(ask["cost"] for ask in asked) + 300 * (reply["decision"] != row["y"]))
    return np.mean(bills)


def test_many_weak_features_cost_far_less_added_up_than_in_a_tree():
    tree = build(PROBLEM, TRAINING, folds=0, tree_only=True)
    assert not tree.model.policy.tree.hands_over
    assert mean_cost(tallied(), HELD_OUT) < 0.8 * mean_cost(tree, HELD_OUT)
    assert any("`tree_only`" in note for note in tallied().report["notes"])


def test_what_is_served_is_what_was_billed_and_is_the_stored_policy():
    assert mean_cost(tallied(), TRAINING) == pytest.approx(tallied().total)
    assert {tallied().interview(row)[0]["plan"] for row in HELD_OUT[:20]} == {"tree"}


def test_features_that_tell_only_together_keep_the_tree():
    rng, names = np.random.default_rng(0), list("abcd")
    rows = [
        dict(zip(names, values.round(2).tolist(), strict=True))
        | {"y": "in" if values @ values < 3.4 else "out"}
        for values in rng.normal(size=(600, 4))
    ]
    tree = build(table_problem(dict.fromkeys(names, 1), 300), rows, folds=0).model.policy.tree
    assert tree.splits > 20
    assert not tree.hands_over


@pytest.mark.parametrize("seed", seeds(4))
def test_probabilities_are_those_of_the_joint_normal_whatever_is_known(seed):
    rule, rng = tallied().model.policy.rule, np.random.default_rng(seed)
    arrays, values = rule.stored.arrays, rng.normal(size=14)
    known = np.flatnonzero(rng.random(14) < 0.6)
    assert len(arrays["linked"]) == 14
    bins = rule.model.first_bin[:-1] + rule.model.digits(values[None])[0]
    masses = arrays["priors"] * [
        multivariate_normal(mean[known], arrays["covariance"][np.ix_(known, known)]).pdf(
            arrays["scores"][bins[known]]
        )
        for mean in arrays["means"].T
    ]
    reply = tallied().classify({f"f{j}": values[j] for j in known})
    assert list(reply["probabilities"].values()) == pytest.approx(masses / masses.sum())


def fitted(rows):
    features = {name: 1 for name in rows[0] if name != "y"}
    version = build(table_problem(features, 300), rows, folds=0)
    assert version.model.policy.rule.correlated
    return version


@pytest.mark.parametrize(("absent", "present", "shown_by"), [("no", "yes", 0.5), (0, 7.5, 1)])
def test_lacking_a_sign_counts_against_a_rare_class_as_often_as_the_rows_do(
    absent, present, shown_by
):
    rare = [row for row in ROWS if row["y"] == "c4"][:20]
    rows = [row | {"sign": absent} for row in ROWS if row["y"] != "c4"]
    rows += [row | {"sign": present if n < 20 * shown_by else absent} for n, row in enumerate(rare)]
    version = fitted(rows)
    before, after = (version.classify(a)["probabilities"]["c4"] for a in ({}, {"sign": absent}))
    assert after / before == pytest.approx((20 * (1 - shown_by) + 1) / 21, rel=0.2)


def test_a_column_with_two_values_in_it_proves_nothing():
    sparse = [row | {"rare": [0.3, -1.2][n] if n < 2 else None} for n, row in enumerate(TRAINING)]
    version = fitted(sparse)
    assert max(version.classify({"rare": 1})["probabilities"].values()) < 0.4
    rows = HELD_OUT[:150]
    given = [row | {"rare": (-1) ** n} for n, row in enumerate(rows)]
    assert mean_cost(version, given) < 1.15 * mean_cost(tallied(), rows)


def test_folds_bill_the_kind_of_policy_that_is_stored(monkeypatch):
    verdicts, contest = [], Contest.winner

    def only_in_time_once(self, rivals, effort):
        verdicts.append(None if verdicts else contest(self, rivals, effort))
        return verdicts[-1]

    monkeypatch.setattr(Contest, "winner", only_in_time_once)
    version = build(PROBLEM, TRAINING)
    assert version.report["expected"]["basis"] == "cross_validated"
    assert version.total < 0.85 * build(PROBLEM, TRAINING, tree_only=True, folds=2).total
    assert version.report["baselines"]["all_features"] <= 14 + version.report["expected"]["loss"]


def test_the_report_says_when_time_ends_the_contest(monkeypatch):
    contest = Contest.winner

    def too_late(self, rivals, effort):
        object.__setattr__(effort, "deadline", -np.inf)
        return contest(self, rivals, effort)

    monkeypatch.setattr(Contest, "winner", too_late)
    assert TIME_RAN_OUT in build(PROBLEM, TRAINING, folds=0).report["notes"]


def test_the_report_says_when_few_rows_were_followed(monkeypatch):
    monkeypatch.setattr("asknext.core.evaluator._MOST_PLANNED", 5)
    notes = build(PROBLEM, TRAINING, folds=0).report["notes"]
    assert [note for note in notes if note not in tallied().report["notes"] and "far off" in note]


def tally_of(document):
    """The tally that knows a definition's true likelihoods."""
    labels, features = [c["name"] for c in document["classes"]], document["features"]
    tables = [
        [[f["likelihood"][label][outcome] for label in labels] for outcome in f["outcomes"]]
        + [[1.0] * len(labels)]
        for f in features
    ]
    arrays = {
        "priors": np.array([c["prior"] for c in document["classes"]]),
        "widths": np.full(len(features), 2),
        "upper": np.tile([0, np.inf], len(features)),
        "members_start": np.arange(len(features) + 1),
        "members_items": np.arange(len(features)),
        "table": np.concatenate(tables),
        "linked": np.zeros(0, np.int64),
        "scores": np.zeros(2 * len(features)),
        "means": np.zeros((0, len(labels))),
        "covariance": np.zeros((0, 0)),
    }
    return Tally(to_problem(build(document).problem), Stored(arrays))


@pytest.mark.parametrize("loss", [20, 200])
@pytest.mark.parametrize("seed", seeds(4))
def test_it_comes_near_the_optimum_of_a_brute_force(seed, loss):
    document = weak_tests(6, classes=3, loss=loss, seed=seed)
    oracle, rule, cost = Definition(document), tally_of(document), 0
    cases = np.indices([2] * 6).reshape(6, -1).T.astype(float)
    for case, bill, decision in zip(
        cases, *rule.interviews(rule.problem, rule.blank, cases), strict=True
    ):
        answers = {f"f{j}": ["no", "yes"][int(digit)] for j, digit in enumerate(case)}
        cost += oracle.probability(answers) * (bill + oracle.risks(answers)[f"c{decision}"])
    assert oracle.optimum() * (1 - 1e-9) <= cost <= 1.1 * oracle.optimum()


def test_replanning_costs_no_more_than_the_answers_are_worth():
    version, rows = tallied(), HELD_OUT[:150]
    given = [version.classify({f: v for f, v in row.items() if f != "y"}) for row in rows]
    errors = np.mean(
        [reply["decision"] != row["y"] for reply, row in zip(given, rows, strict=True)]
    )
    assert 300 * errors < mean_cost(version, rows)
    first = version.classify()["ask"]["feature"]
    assert mean_cost(version, [row | {first: None} for row in rows]) < 1.3 * mean_cost(
        version, rows
    )


def test_costs_and_priors_steer_it():
    version = tallied()
    first = version.classify()["ask"]["feature"]
    assert version.classify(costs={first: 50})["ask"]["feature"] != first
    sure = version.classify(priors={"c0": 0, "c1": 0, "c2": 1, "c3": 0, "c4": 0})
    assert (sure["decision"], sure["reason"]) == ("c2", "not_worth_measuring")


def test_it_keeps_to_budgets_and_prerequisites_with_gaps_and_outcome_costs():
    rng = np.random.default_rng(0)
    rows = [
        {name: None if name != "y" and rng.random() < 0.05 else cell for name, cell in row.items()}
        | {"f0": "low" if row["f0"] < -0.5 else "high" if row["f0"] > 0.5 else "middle"}
        for row in ROWS
    ]
    features = {feature["name"]: dict(feature) for feature in PROBLEM["features"]}
    features["f0"]["outcome_costs"] = {"high": 2}
    features["f1"]["requires"], features["f2"]["requires"] = ["f0"], ["f1"]
    version = build(PROBLEM | {"features": list(features.values())}, rows[:600], folds=0)
    assert version.model.policy.rule
    met = set()
    for row, budget in zip(rows[600:660], [4.5, 9, 100] * 20, strict=True):
        answers, unavailable = {}, []
        while ask := version.classify(answers, unavailable=unavailable, budget=budget)["ask"]:
            name = ask["feature"]
            assert set(features[name].get("requires", ())) <= set(answers)
            budget -= ask["cost"] + outcome_cost(features[name], row[name])
            assert budget >= 0
            unavailable.append(name) if row[name] is None else answers.update({name: row[name]})
        met |= set(answers)
    assert {"f0", "f1", "f2"} <= met


def test_the_explanation_adds_up_and_foresees_the_cost():
    version = tallied()
    start = version.classify(explain=True)["explanation"]
    assert start["expected_cost"] == pytest.approx(version.total, rel=0.25)
    assert len(start["alternatives"]) == 5
    reply = version.classify({f"f{j}": HELD_OUT[0][f"f{j}"] for j in range(4)}, explain=True)
    leading = reply["explanation"]["leading_class"]
    odds = [(p := r["probabilities"][leading]) / (1 - p) for r in (version.classify(), reply)]
    assert reply["explanation"]["training_rows"] == len(TRAINING)
    weights = [answer["weight"] for answer in reply["explanation"]["evidence"]]
    assert sum(weights) == pytest.approx(np.log(odds[1] / odds[0]))


def test_an_answer_that_the_stored_policy_has_not_used_is_no_alternative():
    rival = tallied().classify(explain=True)["explanation"]["alternatives"][1]["feature"]
    reply = tallied().classify({rival: 0.5}, follow="tree", explain=True)
    assert rival not in [other["feature"] for other in reply["explanation"]["alternatives"]]


def test_a_small_budget_shows_in_the_recall_that_it_plans_for():
    policy = tallied().model.policy
    blank = policy.rule.blank
    tight = Evidence(blank.values, blank.unavailable, budget=2)
    assert (policy.planned_recall(tight) < policy.planned_recall(blank)).all()
