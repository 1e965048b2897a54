"""From a version to the view that a request asks for."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TypeVar

import numpy as np

from asknext.core.evaluator import reach
from asknext.core.problem import Feature
from asknext.core.tree import Tree
from asknext.errors import Fault
from asknext.formats.exports.conditions import Condition, Intervals, Outcomes
from asknext.formats.exports.limits import MAX_CHARACTERS, too_large, too_many_nodes
from asknext.formats.exports.view import Branch, Node, View
from asknext.formats.schema import refusal
from asknext.formats.versions import Model
from asknext.kernels.jit import Floats, Ints
from asknext.kernels.walk import PLAN

Part = TypeVar("Part")
_CHARACTERS_PER_PROBABILITY = 24


def select(
    model: Model, title: str, root: int, depth: int | None, most_nodes: int, probabilities: bool
) -> View:
    """The subtree at `root`, down to `depth` questions. Its size is checked before it is made."""
    policy = model.policy
    problem, tree, paths = policy.problem, policy.tree, policy.paths
    if root >= len(tree):
        detail = f"There is no such node. This tree's are numbered from 0 to {len(tree) - 1}."
        raise refusal([Fault(("node",), detail)])
    levels = _levels(tree, root, depth, most_nodes)
    shown = np.concatenate(levels)
    table = tree.probabilities if probabilities else None
    _check_text(model, tree.nodes.feature[shown], table is not None)

    nodes, shares = {}, reach(paths, model.ended)
    for node, level, place, share, price, first_time, decision, size, row in zip(
        shown.tolist(),
        np.repeat(np.arange(len(levels)), [len(level) for level in levels]).tolist(),
        tree.nodes.feature[shown].tolist(),
        shares[shown].tolist(),
        paths.price[shown].tolist(),
        paths.first_time[shown].tolist(),
        tree.decision[shown].tolist(),
        reach(paths, np.ones(len(tree)))[shown].tolist(),
        [None] * len(shown) if table is None else table[shown].tolist(),
        strict=True,
    ):
        if place < 0:
            kind = "plan" if place == PLAN else "decide"
        else:
            kind = "cut" if level == depth else "ask"
        nodes[node] = Node(
            id=node,
            kind=kind,
            level=level,
            share=share,
            feature=model.document["features"][place] if place >= 0 else {},
            prices=(price, price),
            again=place >= 0 and not first_time,
            decision=decision,
            below=int(size) - 1,
            branches=branches(tree, shares, node, problem.features[place]) if kind == "ask" else [],
            probabilities=row,
        )
    given = _given(tree, shares, paths.parent, problem.features, root)
    features = {feature["name"]: feature for feature in model.document["features"]}
    return View(title, problem.classes, problem.decisions, features, given, root, nodes)


def _levels(tree: Tree, root: int, depth: int | None, most_nodes: int) -> list[Ints]:
    levels, count = [np.array([root])], 1
    while len(levels) - 1 != depth:
        children = np.unique(tree.nodes.child[tree.edges(levels[-1])])
        if not len(children):
            break
        count += len(children)
        if count > most_nodes:
            raise too_many_nodes(most_nodes, len(levels) - 1)
        levels.append(children)
    return levels


def _check_text(model: Model, asked: Ints, with_probabilities: bool) -> None:
    """A few nodes can stand for much text, since each lists every outcome or class."""
    problem = model.policy.problem
    lengths = np.array([len(" or ".join([f.name, *f.outcomes])) for f in problem.features])
    characters = int(lengths[asked[asked >= 0]].sum())
    if with_probabilities:
        characters += len(asked) * sum(
            len(c) + _CHARACTERS_PER_PROBABILITY for c in problem.classes
        )
    if characters > MAX_CHARACTERS:
        raise too_large(f"has more than {MAX_CHARACTERS:,} characters")


def branches(tree: Tree, shares: Floats, node: int, feature: Feature) -> list[Branch]:
    first = tree.nodes.first_edge[node]
    edges = slice(first, first + tree.nodes.edge_count[node])
    uppers, children = tree.nodes.upper[edges], tree.nodes.child[edges]
    if feature.numeric:
        ends = pairwise([-np.inf, *uppers[:-1].tolist(), np.inf])
        return [
            Branch(Intervals(intervals), child, shares.item(child))
            for child, intervals in _by_child(children, ends)
        ]
    taken = children[uppers.searchsorted(np.arange(len(feature.outcomes)))]
    return [
        Branch(Outcomes(names), child, shares.item(child))
        for child, names in _by_child(taken, feature.outcomes)
    ]


def _by_child(children: Ints, parts: Iterable[Part]) -> list[tuple[int, tuple[Part, ...]]]:
    groups: dict[int, list[Part]] = {}
    for child, part in zip(children.tolist(), parts, strict=True):
        groups.setdefault(child, []).append(part)
    return [(child, tuple(group)) for child, group in groups.items()]


def _given(
    tree: Tree, shares: Floats, parents: Ints, features: tuple[Feature, ...], node: int
) -> dict[str, Condition]:
    steps = []
    while (parent := parents[node]) >= 0:
        feature = features[tree.nodes.feature[parent]]
        conditions = (
            each for each, child, _ in branches(tree, shares, parent, feature) if child == node
        )
        steps.append((feature.name, next(conditions, Outcomes(()))))
        node = parent
    given: dict[str, Condition] = {}
    for name, condition in reversed(steps):
        given[name] = condition & given.get(name, condition)
    return given
