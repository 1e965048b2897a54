"""A hierarchy of classes, and the best-first search for a goal in it.

A node holds some classes and measures some features. A goal holds one class. With C the price of
a node's path, h the cheapest way on to a goal and r a lower bound on the risk of the goals below,
the open node of least s = C + h + r is expanded (Kulkarni and Kanal).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Protocol

import numpy as np
from scipy.cluster.hierarchy import linkage

from asknext.core.problem import Problem
from asknext.core.rule import Case
from asknext.core.stored import Arrays, Stored, as_arrays
from asknext.errors import Fault
from asknext.kernels.jit import Floats, Ints
from asknext.methods.options import NodeOfHierarchy, option
from asknext.methods.rules.building import Material, RuleOptions, too_many_classes
from asknext.methods.rules.panels import Question, choose_panel

_MOST_CLASSES = 200
_TIE = 1e-9
_GOAL = -1  # in place of a node


@dataclass(frozen=True)
class HierarchyOptions(RuleOptions):
    hierarchy: list[NodeOfHierarchy] | None = option(
        None,
        "Sets of classes that nest, each with the features that choose among its parts. The set "
        "of all classes is implied. Null: derived by clustering.",
    )


def hierarchy_misfits(problem: Problem, options: HierarchyOptions, name: str) -> Iterator[Fault]:
    yield from too_many_classes(problem, name, _MOST_CLASSES)
    sets = [set(node["classes"]) for node in options.hierarchy or ()]
    for (earlier, one), (later, other) in combinations(enumerate(sets[: _MOST_CLASSES + 1]), 2):
        if one == other or (one & other and not (one < other or other < one)):
            detail = (
                f"Overlaps node {earlier}. Two nodes share no class, or one lies inside the other."
            )
            yield Fault(("hierarchy", later, "classes"), detail)
            return


def design_hierarchy(material: Material, options: HierarchyOptions) -> Arrays:
    problem = material.problem
    named = {name: place for place, name in enumerate(problem.classes)}
    given = {
        frozenset(named[name] for name in node["classes"]): node.get("features")
        for node in options.hierarchy or ()
    }
    sets = {frozenset(named.values()), *(given or _clusters(material))}
    nodes = sorted((sorted(classes) for classes in sets), key=lambda own: (-len(own), own))
    # The smallest node so far that holds each class, and the features measured down to each node.
    holder, paths, panels = np.zeros(len(named), dtype=np.int64), [list[int]()], []
    for place, classes in enumerate(nodes):
        above = paths[holder[classes[0]] + 1] if place else []
        holder[classes] = place
        if (names := given.get(frozenset(classes))) is not None:
            wanted = [problem.feature_at[name] for name in names]
            panel = problem.in_order(above + wanted)[len(above) :]
        else:
            sides = np.unique(_parts(nodes, place), return_inverse=True)[1]
            losses = problem.regrets[classes, None] * (sides[:, None] != np.arange(sides.max() + 1))
            panel = choose_panel(material, Question(np.array(classes), sides, losses), above)
        paths.append(above + panel)
        panels.append(panel)
    return as_arrays("node_classes", nodes) | as_arrays("node_features", panels)


def _parts(nodes: list[list[int]], place: int) -> Ints:
    """For each class of a node, the largest later node that holds it, or its own goal below 0."""
    part = {label: -1 - label for label in nodes[place]}
    for later in range(len(nodes) - 1, place, -1):
        if nodes[later][0] in part:
            part |= dict.fromkeys(nodes[later], later)
    return np.array([part[label] for label in nodes[place]])


def _clusters(material: Material) -> list[frozenset[int]]:
    """Classes lie close when the cheap features say much the same of them."""
    problem, model = material.problem, material.model
    prices = problem.first_prices
    cheapness = np.repeat(1 / (1 + prices / (prices.mean() or 1)), model.widths)
    points = np.sqrt(model.chances(Case(problem, np.empty(0)))[0] * cheapness.round(9))
    sets = [frozenset([label]) for label in range(len(points))]
    for left, right in linkage(points, "ward")[:, :2].astype(int).tolist():
        sets.append(sets[left] | sets[right])
    return sets[len(points) :]


class Bounds(Protocol):
    """On the risk of each goal, from what a case has been asked so far."""

    def lower(self) -> Floats: ...

    def upper(self) -> Floats: ...

    def another_feature(self) -> int | None:
        """One that would narrow them, if any is left."""


class Hierarchy:
    def __init__(self, problem: Problem, stored: Stored) -> None:
        classes, features = len(problem.classes), len(problem.features)
        nodes = stored.lists("node_classes", None, below=classes)
        stored.require("node_classes", all(nodes) and nodes[:1] == [list(range(classes))])
        stored.require("node_classes", len(nodes) < classes <= _MOST_CLASSES)
        self._panels = stored.lists("node_features", len(nodes), below=features)
        self._classes = [np.array(own) for own in nodes]
        self._parts = [np.maximum(_parts(nodes, place), _GOAL) for place in range(len(nodes))]
        paths: list[list[int]] = [[] for _ in range(classes)]
        for own, panel in zip(nodes, self._panels, strict=True):
            for label in own:
                paths[label] += panel
        self.on_path = np.array([np.isin(np.arange(features), path) for path in paths])
        self.path_prices = np.array([problem.bills(path).sum() for path in paths])
        self._cheapest = np.array([self.path_prices[own].min() for own in nodes])

    def search_s(self, case: Case, bounds: Bounds) -> int:
        """Risk depends on the path alone, so a goal's bound is exact and the first one wins."""
        holder = np.zeros(len(self.path_prices), dtype=np.int64)
        while holder[goal := _first_least(self._scores(holder, bounds))] != _GOAL:
            self._expand(case, holder, holder[goal])
        return goal

    def search_b(self, case: Case, bounds: Bounds) -> int:
        """Risk depends on all features, so a goal wins once its worst is no rival's better."""
        holder = np.zeros(len(self.path_prices), dtype=np.int64)
        while True:
            scores, reached = self._scores(holder, bounds), holder == _GOAL
            worst = np.where(reached, self.path_prices + bounds.upper(), np.inf)
            goal = _first_least(worst)
            rivals = scores < worst[goal] * (1 - _TIE)
            rivals[goal] &= not reached[goal]
            if not rivals.any():
                return goal
            if (rivals & ~reached).any():
                self._expand(case, holder, holder[_first_least(np.where(reached, np.inf, scores))])
            elif (feature := bounds.another_feature()) is not None:
                case.read(feature)
            else:
                return goal

    def _scores(self, holder: Ints, bounds: Bounds) -> Floats:
        """For each goal. The least among those below an open node is that node's s."""
        prices = np.where(holder == _GOAL, self.path_prices, self._cheapest[holder])
        return np.asarray(prices + bounds.lower())

    def _expand(self, case: Case, holder: Ints, node: int) -> None:
        for feature in self._panels[node]:
            case.read(feature)
        holder[self._classes[node]] = self._parts[node]


def _first_least(amounts: Floats) -> int:
    return int(np.argmax(amounts <= amounts.min() * (1 + _TIE)))
