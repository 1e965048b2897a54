"""`state_space` and `nearest_neighbour`, against exhaustive searches over their goals."""

import random
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from asknext.errors import Refusal
from tests.building import build
from tests.methods.made_up import binary, definition, table_problem, weak_tests
from tests.methods.served import every_case
from tests.oracles.costs import price
from tests.oracles.definition import Definition
from tests.oracles.generate import random_definition
from tests.seeds import seeds


def random_hierarchy(classes, features, rng):
    """Nodes from the root down, with two or three parts each."""
    if len(classes) < 2:
        return []
    classes = rng.sample(classes, len(classes))
    count = min(rng.choice([2, 3]), len(classes))
    node = {
        "classes": classes,
        "features": rng.sample(features, rng.randint(0, min(2, len(features)))),
    }
    parts = (random_hierarchy(classes[part::count], features, rng) for part in range(count))
    return [node, *(below for part in parts for below in part)]


def path_of(problem, hierarchy, label):
    """The features on the way to a goal, prerequisites included, and their price."""
    features, known, bill = {f["name"]: f for f in problem["features"]}, [], 0

    def measure(name):
        nonlocal bill
        if name not in known:
            for needed in features[name].get("requires", ()):
                measure(needed)
            bill += price(problem, features[name], set(known))
            known.append(name)

    for node in hierarchy:
        for name in node["features"] if label in node["classes"] else ():
            measure(name)
    return known, bill


@pytest.mark.parametrize("algorithm", ["S", "B"])
@pytest.mark.parametrize("seed", seeds(30))
def test_the_goal_is_that_of_an_exhaustive_search(algorithm, seed):
    problem = random_definition(seed) if seed % 3 else weak_tests(5, 7, loss=30, seed=seed)
    oracle = Definition(problem)
    hierarchy = random_hierarchy(list(oracle.priors), list(oracle.features), random.Random(seed))
    version = build(problem, name="state_space", algorithm=algorithm, hierarchy=hierarchy)
    paths = {label: path_of(problem, hierarchy, label) for label in oracle.priors}
    for case in every_case(oracle):
        costs = {
            label: bill
            + oracle.risks(case if algorithm == "B" else {f: case[f] for f in path})[label]
            for label, (path, bill) in paths.items()
        }
        reply, asked = version.interview(case)
        assert costs[reply["decision"]] == pytest.approx(min(costs.values()))
        assert set(paths[reply["decision"]][0]) <= {question["feature"] for question in asked}


@pytest.mark.parametrize("algorithm", ["S", "B"])
def test_a_branch_that_cannot_win_is_not_measured(algorithm):
    features = [
        binary("side", 1, {"a": 0.001, "b": 0.001, "c": 0.999, "d": 0.999}),
        binary("a or b", 1, {"a": 0.9, "b": 0.1, "c": 0.5, "d": 0.5}),
        binary("c or d", 1, {"a": 0.5, "b": 0.5, "c": 0.9, "d": 0.1}),
    ]
    version = build(definition(features, 100), name="state_space", algorithm=algorithm)
    reply, asked = version.interview({"side": "yes", "a or b": "no", "c or d": "no"})
    assert [question["feature"] for question in asked] == ["side", "c or d"]
    assert reply["decision"] == "d"


def test_nodes_that_cross_are_refused():
    hierarchy = [{"classes": ["c0", "c1"]}, {"classes": ["c1", "c2"]}]
    with pytest.raises(Refusal) as refused:
        build(weak_tests(3, 4, 100), name="state_space", hierarchy=hierarchy)
    assert [fault.pointer for fault in refused.value.faults] == ["/method/hierarchy/1/classes"]


def distances(rows, name, value):
    """To each row, scaled to average one between two rows."""
    column = np.array([row[name] for row in rows])
    if name == "colour":
        return (column != value) / (column[:, None] != column).mean()

    def rank(number):
        return (column < number).mean() + (column == number).mean() / 2

    ranks = np.array([rank(number) for number in column])
    return abs(ranks - rank(value)) / abs(ranks[:, None] - ranks).mean()


@pytest.mark.parametrize("seed", seeds(8))
def test_the_nearest_neighbour_is_that_of_a_full_scan(seed):
    rng, labels = random.Random(seed), list("pqrst")
    rows = [
        {"u": rng.randint(0, 4), "v": rng.randint(0, 3) / 2, "colour": rng.choice("rgb"), "y": y}
        for y in labels * 4
    ]
    problem = table_problem({"u": 1, "v": 2.5, "colour": 4})
    problem["features"][0]["kind"] = problem["features"][1]["kind"] = "numeric"
    hierarchy = random_hierarchy(labels, ["u", "v", "colour"], rng)
    options = {"hierarchy": hierarchy, "distance_cost": 6, "folds": 0, "most_nodes": 1}
    version = build(problem, rows, name="nearest_neighbour", **options)
    measured = {name for node in hierarchy for name in node["features"]}
    alike = defaultdict(list)
    for row in rows:
        alike[tuple(row[name] for name in measured)].append(row)
    classes = [label["name"] for label in version.problem["classes"]]
    rows = [
        same[0] | {"y": max(classes, key=[row["y"] for row in same].count)}
        for same in alike.values()
    ]
    for values in product(*({row[name] for row in rows} for name in ("u", "v", "colour"))):
        case = dict(zip(("u", "v", "colour"), values, strict=True))
        apart = sum((distances(rows, name, case[name]) for name in measured), np.zeros(len(rows)))
        costs = dict.fromkeys(labels, np.inf)
        for row, distance in zip(rows, apart, strict=True):
            bill = path_of(problem, hierarchy, row["y"])[1]
            costs[row["y"]] = min(costs[row["y"]], bill + 6 * distance)
        assert costs[version.interview(case)[0]["decision"]] == pytest.approx(min(costs.values()))
