"""`top_down` and `partition`."""

from itertools import product

import numpy as np
import pytest

from asknext.formats.tables import read_table
from asknext.formats.to_core import to_rows
from tests.building import build
from tests.methods.made_up import noisy_table, table_problem
from tests.oracles.costs import loss_table, outcome_cost, price
from tests.oracles.generate import random_table, to_csv
from tests.oracles.rows import row_shares
from tests.seeds import seeds


def subtrees(version, node, rows, known=frozenset()):
    """The cost and the leaves of every way to prune the tree below a node."""
    problem, tree = version.problem, version.model.policy.tree
    classes = [label["name"] for label in problem["classes"]]
    losses = loss_table(problem, classes).values()
    found = [(min(sum(w * own[row[problem["target"]]] for row, w, _ in rows) for own in losses), 1)]
    if (place := tree.nodes.feature[node]) >= 0:
        feature, edges = problem["features"][place], tree.edges(np.array([node]))
        name, children = feature["name"], tree.nodes.child[edges]
        bill = sum(
            w * (price(problem, feature, known) + outcome_cost(feature, row[name]))
            for row, w, _ in rows
            if name not in known
        )
        goes = [children[np.searchsorted(tree.nodes.upper[edges], v[place])] for *_, v in rows]
        parts = [
            subtrees(
                version,
                child,
                [r for r, to in zip(rows, goes, strict=True) if to == child],
                known | {name},
            )
            for child in set(children)
        ]
        found += [
            (bill + sum(c for c, _ in way), sum(n for _, n in way)) for way in product(*parts)
        ]
    return found


@pytest.mark.parametrize("seed", seeds(20))
def test_pruning_keeps_the_subtree_of_least_cost_and_complexity(seed):
    problem, rows = random_table(seed)
    options = {"name": "top_down", "folds": 0, "max_depth": 4, "min_rows": 1}
    grown = build(problem, rows, alpha=0, **options)
    values = to_rows(grown.problem, read_table(to_csv(rows), {})).values
    weighed = [(row, w) for row, w in zip(rows, row_shares(problem, rows), strict=True) if w]
    every = subtrees(grown, 0, [(*pair, v) for pair, v in zip(weighed, values, strict=True)])
    for alpha in grown.report["baselines"]["no_features"] * np.array([0, 0.02, 0.1, 0.4]):
        pruned = build(problem, rows, alpha=float(alpha), **options)
        total = pruned.total + alpha * pruned.report["size"]["leaves"]
        assert total == pytest.approx(min(cost + alpha * leaves for cost, leaves in every))


def test_cross_validation_prunes_noise_away_and_the_stopping_rules_hold():
    problem, rows = noisy_table(1000, seed=1)

    def leaves(**options):
        return build(problem, rows, name="top_down", folds=0, **options).report["size"]["leaves"]

    assert 2 <= leaves() < leaves(alpha=0) / 3
    assert leaves(alpha=0, max_depth=1) == 2
    assert leaves(alpha=0, min_rows=1000) == 2
    assert leaves(alpha=0, min_rows=1001) == leaves(alpha=0, min_gain=1) == 1


def errors(version, problem, rows):
    return sum(version.interview(row)[0]["decision"] != row[problem["target"]] for row in rows)


@pytest.mark.parametrize("seed", seeds(20))
def test_strict_partition_makes_no_error_on_consistent_rows(seed):
    problem, rows = random_table(seed)
    names = [feature["name"] for feature in problem["features"]]
    label_of = {tuple(row[name] for name in names): row[problem["target"]] for row in rows}
    rows = [row | {problem["target"]: label_of[tuple(row[name] for name in names)]} for row in rows]
    problem = {"target": problem["target"], "loss": {"default": 1}} | {
        part: problem[part] for part in ("features", "groups") if part in problem
    }
    rows += [rows[0] | {problem["target"]: "clashing"}] * (len(set(label_of.values())) < 2)
    version = build(problem, rows, name="partition", strict=True, folds=0)
    assert errors(version, problem, rows) == (len(set(label_of.values())) < 2)


def test_strict_partition_solves_parity_where_no_single_cut_tells_anything():
    rows = [
        {f"x{j}": "ft"[bit] for j, bit in enumerate(bits)} | {"y": "eo"[sum(bits) % 2]}
        for bits in product([0, 1], repeat=6)
    ]
    problem = table_problem({f"x{j}": 1000 for j in range(6)}, loss=1)
    assert errors(build(problem, rows, name="partition", strict=True, folds=0), problem, rows) == 0


def test_the_default_partition_allows_errors_and_is_cheaper_on_new_cases():
    problem, rows = noisy_table(400, seed=2)
    strict, tolerant = (build(problem, rows, name="partition", strict=s) for s in (True, False))
    assert errors(strict, problem, rows) == 0 < errors(tolerant, problem, rows)
    assert tolerant.total < strict.total


def test_rows_that_clash_are_reported():
    problem = table_problem({"x": 1})
    rows = [{"x": x, "y": y} for x, y in ["aa", "aa", "ab", "bb"]]
    version = build(problem, rows, name="partition", strict=True, folds=0)
    assert errors(version, problem, rows) == 1
    assert any(note.startswith("3 rows have the same values") for note in version.report["notes"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", [{"name": "partition", "strict": True}, {"name": "top_down"}])
def test_rows_may_have_a_gap_in_a_prerequisite(method):
    problem = table_problem({"first": 1, "x": 1, "z": 9})
    problem["features"][1]["requires"] = ["first"]
    rows = [{"first": "same", "x": x, "z": "n", "y": x} for x in "ababab"]
    rows += [{"first": None, "x": x, "z": "y", "y": x} for x in "ab"]
    version = build(problem, rows, folds=0, **method)
    assert [version.interview(row)[0]["decision"] for row in rows[:6]] == list("ababab")


def test_strict_partition_spreads_its_cuts_over_the_numbers(monkeypatch):
    monkeypatch.setattr("asknext.methods.partition._MOST_STRICT_WORK", 2000 * 300)
    problem, rows = noisy_table(2000, seed=0)
    version = build(problem, rows, name="partition", strict=True, max_cuts=5, folds=0)
    assert version.report["expected"]["loss"] == 0
