"""The default learner, lookahead and re-planning on rows."""

from dataclasses import replace

import numpy as np
import pytest

from asknext.methods import METHODS
from tests.building import build
from tests.methods.made_up import noisy_table, scattered_classes, table_problem
from tests.oracles.generate import random_table
from tests.oracles.rows import optimum
from tests.seeds import seeds


def held_out(version, rows, loss):
    bills = []
    for row in rows:
        reply, asked = version.interview(row)
        bills.append(
            sum(q["cost"] for q in asked) + loss[row["y"]] * (reply["decision"] != row["y"])
        )
    return np.mean(bills)


def test_auto_is_small_cheap_on_new_rows_and_reported_truly():
    (problem, rows), (_, new_rows) = noisy_table(600, seed=0), noisy_table(3000, seed=1)
    auto, exact = build(problem, rows), build(problem, rows, name="exact", folds=0)
    cost = held_out(auto, new_rows, {"sick": 100, "well": 100})
    assert cost < 0.8 * held_out(exact, new_rows, {"sick": 100, "well": 100})
    low, high = auto.report["expected"]["interval"]
    assert low < cost < high
    assert auto.report["size"]["leaves"] < 50
    assert auto.report["asked"]["noise"] < 0.05


def test_the_report_adds_up():
    report = build(*noisy_table(300, seed=0), folds=0).report
    confusion, expected = report["confusion"], report["expected"]
    assert sum(sum(row.values()) for row in confusion.values()) == pytest.approx(1)
    assert expected["loss"] == pytest.approx(
        100 * (confusion["sick"]["well"] + confusion["well"]["sick"])
    )
    assert report["recall"]["sick"] == pytest.approx(
        confusion["sick"]["sick"] / sum(confusion["sick"].values())
    )
    prices = {"a": 1, "b": 2, "c": 8, "noise": 1}
    assert expected["measurement"] == pytest.approx(
        sum(report["asked"][f] * prices[f] for f in prices)
    )
    assert (
        report["savings"]["no_features"] == report["baselines"]["no_features"] - expected["total"]
    )


def test_a_rare_class_that_is_dear_to_miss_is_looked_for():
    problem, rows = noisy_table(3000, seed=0, sick_share=0.02)
    problem["loss"]["entries"] = [{"actual": "sick", "decided": "well", "loss": 5000}]
    new_rows = noisy_table(4000, seed=1, sick_share=0.02)[1]
    assert held_out(build(problem, rows, folds=0), new_rows, {"sick": 5000, "well": 100}) < 40


def test_declared_priors_count_however_small():
    problem, rows = noisy_table(500, seed=0, sick_share=0.5)

    def total(prior):
        classes = [{"name": "sick", "prior": prior}, {"name": "well", "prior": 1 - prior}]
        loss = {
            "default": 100,
            "entries": [{"actual": "sick", "decided": "well", "loss": 100 / prior}],
        }
        return build(problem | {"classes": classes, "loss": loss}, rows).total

    assert total(1e-5) < 40
    assert total(1e-5) == pytest.approx(total(0.01), rel=0.15)


def test_a_gap_is_evidence_of_nothing():
    _, rows = noisy_table(400, seed=0, sick_share=0.5)
    rows = [row | {"noise": None} if row["y"] == "sick" and row["a"] > 0 else row for row in rows]
    version = build(table_problem({"noise": 5}), rows)
    assert version.report["asked"]["noise"] == 0


@pytest.mark.parametrize("seed", seeds(40))
def test_lookahead_over_all_steps_equals_exact(seed):
    problem, rows = random_table(seed)
    steps = len(problem["features"])
    version = build(
        problem, rows, name="lookahead", steps=steps, smoothing=0, intervals=64, folds=0
    )
    numeric = any(feature["kind"] == "numeric" for feature in version.problem["features"])
    # It cuts a number only where that tells something at once, so it may miss a later use.
    least = optimum(problem, rows)
    assert version.total >= least * (1 - 1e-9) if numeric else version.total == pytest.approx(least)


def test_a_branch_that_no_row_took_gets_its_parents_decision():
    rows = [{"x": "p", "y": "a"}] * 6 + [{"x": "q", "y": "b"}] * 4
    problem = table_problem({"x": 1})
    problem["features"][0]["outcomes"] = ["p", "q", "r"]
    reply = build(problem, rows, name="lookahead").classify({"x": "r"})
    assert (reply["decision"], reply["reason"]) == ("a", "unseen_branch")


@pytest.mark.parametrize("method", ["exact", "lookahead"])
def test_replanning_keeps_what_the_stored_tree_knows(method):
    rows = [{"a": a, "b": b, "y": "same" if a == b else "other"} for a in "ny" for b in "ny"] * 50
    version = build(table_problem({"a": 1, "b": 1}), rows, name=method, folds=0)
    assert version.classify({"b": "y"})["ask"]["feature"] == "a"
    assert version.classify(budget=1000)["status"] == "ask"
    assert version.classify(budget=1.5)["reason"] == "budget"
    assert version.classify({"a": "n", "b": "y"}, budget=0)["decision"] == "other"


def test_volunteered_answers_move_the_probabilities():
    version = build(*noisy_table(600, seed=0), folds=0)
    high, low = (version.classify({"b": x, "c": x}, unavailable=["a"]) for x in (2.5, -1))
    assert high["plan"] == low["plan"] == "replanned"
    assert low["probabilities"]["sick"] < 0.1 < 0.8 < high["probabilities"]["sick"]


def test_without_its_first_test_it_does_about_as_well_as_a_rebuild():
    (problem, rows), (_, new_rows) = noisy_table(600, seed=0), noisy_table(800, seed=1)
    version = build(problem, rows, folds=0)
    first = version.classify()["ask"]["feature"]
    rest = problem | {"features": [f for f in problem["features"] if f["name"] != first]}
    loss, paid_for_nothing = {"sick": 100, "well": 100}, version.classify()["ask"]["cost"]
    without = held_out(version, [row | {first: None} for row in new_rows], loss) - paid_for_nothing
    assert without < 1.12 * held_out(build(rest, rows, folds=0), new_rows, loss)


def test_exact_out_of_time_gives_a_tree_and_a_true_bound():
    rng = np.random.default_rng(0)
    names = [f"x{j}" for j in range(14)]
    rows = [
        dict(zip(names, x.tolist(), strict=True))
        | {"y": "ab"[int(x[:4].sum() + rng.normal(0, 3) > 8)]}
        for x in rng.integers(5, size=(600, 14))
    ]
    problem = table_problem(dict.fromkeys(names, 0.1))
    deep = build(problem, rows, name="exact", max_depth=9, folds=0, time_limit=0.5)
    shallow = build(problem, rows, name="exact", max_depth=2, folds=0)
    assert not deep.objective["proven_optimal"]
    assert deep.objective["lower_bound"] <= deep.total < shallow.total
    assert deep.total == pytest.approx(deep.objective["value"])


@pytest.mark.parametrize("method", ["auto", "exact"])
def test_a_column_of_many_categories_is_used_in_full(method):
    rows = [{"x": f"k{k}", "y": "ab"[k % 2]} for k in range(600)] * 5
    assert build(table_problem({"x": 1}), rows, name=method, folds=0).total == pytest.approx(1)


def test_the_report_says_what_looks_wrong():
    _, rows = noisy_table(200, seed=0)
    rows = [row | {"id": 1000 + n, "code": row["y"].upper() + "!"} for n, row in enumerate(rows)]
    notes = build(table_problem({"id": 500, "code": 600, "a": 700}), rows, folds=0).report["notes"]
    assert [note.split(":")[0] for note in notes[:2]] == [
        "'id' looks like an identifier",
        "'code' looks like a copy of the target",
    ]
    assert "measures nothing" in notes[2]
    assert "the cheapest test alone costs 500" in notes[2]
    assert len(notes) == 3


def test_a_budget_that_cannot_bind_costs_no_more_than_the_tree():
    problem, rows = scattered_classes(2100, classes=20, features=12, spread=1)
    version = build(problem, rows[100:], name="top_down", alpha=0.3, folds=0)
    planned, stored = (
        sum(version.interview(row, **terms)[0]["decision"] != row["y"] for row in rows[:100])
        for terms in ({"budget": 100}, {})
    )
    assert planned <= stored + 5


def test_folds_that_time_left_bare_do_not_stand_for_the_stored_tree(monkeypatch):
    problem, rows = noisy_table(300, seed=0)
    quick = METHODS["top_down"]

    def slow_on_folds(problem, some, options, effort):
        while len(some) < len(rows) and not effort.stop[0]:
            pass
        return quick.fit(problem, some, replace(options, alpha=0), effort)

    monkeypatch.setitem(METHODS, "top_down", replace(quick, from_dataset=slow_on_folds))
    report = build(problem, rows, name="top_down", time_limit=1).report
    assert report["expected"]["basis"] == "training"
    assert report["expected"]["measurement"] > 0
    assert "The time limit left room for 0 of 5 folds." in report["notes"]


def test_with_no_answers_the_probabilities_are_the_shares_of_the_classes():
    problem, rows = noisy_table(150, seed=0)
    sick = sum(row["y"] == "sick" for row in rows) / len(rows)
    assert build(problem, rows, folds=0).classify()["probabilities"]["sick"] == pytest.approx(sick)


def test_replanning_finds_a_cheap_test_behind_a_telling_one_that_is_too_dear():
    rng = np.random.default_rng(0)
    wrong = {"first": 0.05, "dear": 0.08, "cheap": 0.3} | {f"noise{j}": 0.5 for j in range(45)}
    rows = [
        {name: "ab"[label ^ (rng.random() < share)] for name, share in wrong.items()}
        | {"y": f"c{label}"}
        for label in [0, 1] * 500
    ]
    version = build(table_problem(dict.fromkeys(wrong, 2) | {"dear": 46}), rows, folds=0)
    assert version.classify()["ask"]["feature"] == "first"
    assert version.classify(unavailable=["first"])["ask"]["feature"] == "cheap"
