"""Versions to export, and cases to put through them."""

import itertools
import json
import math
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np

from asknext.core.tree import Tree
from asknext.errors import Refusal
from asknext.formats.exports import export
from asknext.kernels.walk import DECIDE, PLAN, Nodes
from tests.building import build
from tests.oracles.generate import random_definition, random_table

AWKWARD = [
    "A & B <5",
    'say "hi", it\'s',
    "two\nlines",
    "back\\slash \\N \\G\\",
    "=cmd()",
    "-1+2",
    "bell\x07\x1b\u202e",
    "<script>alert(1)</script>",
    "&amp; &#60; ]]> -->",
    "%%{init: {}}%% #35;",
    "`**b**` $$x$$ fa:fa-car _x_",
    "direction TB",
    "a ... go to 2",
    "any result",
    "a | b",
    "A | B",
    " padded ",
    "größe 日本語",
]


def one_test_tells_all(names, feature="f", **described):
    return {
        "classes": [{"name": name, "prior": 1 / len(names)} for name in names],
        "loss": {"default": 100},
        "features": [
            {"name": feature, "cost": 1, "outcomes": names}
            | {"likelihood": {name: {name: 1} for name in names}}
            | described
        ],
    }


@cache
def awkward():
    return build(one_test_tells_all(AWKWARD, '=<"f">\\\n', unit="<b>&"))


@cache
def glucose():
    """It splits at 1.89999998, which single precision cannot tell from 1.9."""
    levels = {1.89999996: "low", 1.9: "fine", 8: "high"}
    rows = [{"glucose": level, "is": label} for level, label in levels.items()] * 5
    feature = {"name": "glucose", "kind": "numeric", "cost": 1, "unit": "mmol/l"}
    problem = {"target": "is", "loss": {"default": 100}, "features": [feature]}
    return build(problem, rows, name="exact", folds=0)


@cache
def generated(seed):
    """From a table or a definition in turn, and with more than one decision."""
    for attempt in itertools.count(100 * seed):
        if seed % 2:
            version = build(*random_table(attempt), name="exact", max_depth=4, folds=0)
        else:
            version = build(random_definition(attempt))
        if len({node.get("decision") for node in as_json(version)["nodes"]} - {None}) > 1:
            break
    return version


def as_json(version, **part):
    return json.loads(export(version.model, "json", **part))


def decided_cases(version, count=30):
    """Cases with the decision that classify gives. Numbers lie on thresholds and just past them."""
    rng, numbers = Random(0), {}
    for node in as_json(version)["nodes"]:
        for branch in node.get("branches", ()):
            if (end := branch.get("at_most")) is not None:
                numbers.setdefault(node["feature"], []).extend([end, math.nextafter(end, math.inf)])
    choices = {
        feature["name"]: feature.get("outcomes") or numbers.get(feature["name"], [0])
        for feature in version.problem["features"]
    }
    for _ in range(count):
        case = {name: rng.choice(values) for name, values in choices.items()}
        try:
            yield case, version.interview(case)[0]["decision"]
        except Refusal as refusal:
            if refusal.code != "contradictory_answers":
                raise


def with_tree(version, *nodes):
    """The version with another tree. A node is a decision, None to plan, or {upper: child}."""
    edges = [node if isinstance(node, dict) else {} for node in nodes]
    counts = np.array([len(each) for each in edges])
    arrays = Nodes(
        np.array(
            [0 if e else PLAN if n is None else DECIDE for n, e in zip(nodes, edges, strict=True)]
        ),
        np.cumsum(counts) - counts,
        counts,
        np.array([upper for each in edges for upper in each], dtype=float),
        np.array([child for each in edges for child in each.values()], dtype=int),
    )
    decisions = np.array([node if isinstance(node, int) else 0 for node in nodes])
    classes = len(version.model.policy.problem.classes)
    tree = Tree(arrays, decisions, np.full((len(nodes), classes), 1 / classes))
    ended = (counts == 0) / np.count_nonzero(counts == 0)
    model = replace(version.model, policy=replace(version.model.policy, tree=tree), ended=ended)
    return replace(version, model=model)


def scattered():
    """Intervals that are not neighbours share a child, and one threshold stands for `< 5`."""
    below_five = math.nextafter(5, 0)
    root = {-1e-7: 1, 2: 2, below_five: 1, 5: 3, math.inf: 2}
    return with_tree(glucose(), root, {-3: 4, 1: 5, 1.5: 6, 3: 7, math.inf: 4}, 0, 1, 2, 0, 1, 1)
