"""The class of least path price plus distance to its nearest stored example.

The distance is a sum over the hierarchy's features: a mismatch of outcomes, or a difference in
rank. Each is scaled to average one between two examples, which is also what a gap counts for.
The part of the sum that is known bounds it from below, so search B can often stop early.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Arrays, Stored
from asknext.kernels.jit import Floats, FloatTable
from asknext.methods.datasets.binning import totals
from asknext.methods.method import Method
from asknext.methods.options import option
from asknext.methods.rules.building import Design, Material, ModelledRule
from asknext.methods.rules.hierarchy import (
    Hierarchy,
    HierarchyOptions,
    design_hierarchy,
    hierarchy_misfits,
)

_ERRORS_A_UNIT = 10
_NO_EXAMPLE = 1e200


@dataclass(frozen=True)
class NeighbourOptions(HierarchyOptions):
    intervals: int = option(64, "The most ranks that a number is cut into.", least=2, most=256)
    examples: int = option(5_000, "About how many rows are kept.", least=10, most=30_000)
    distance_cost: float | None = option(
        None,
        f"What one unit of distance costs. Null: {_ERRORS_A_UNIT} times the mean loss of an error.",
        least=0,
        most=1e15,
    )


class NearestNeighbour(ModelledRule):
    def __init__(self, problem: Problem, stored: Stored) -> None:
        super().__init__(problem, stored)
        self.hierarchy, classes = Hierarchy(problem, stored), len(problem.classes)
        prices = problem.first_prices
        measured = np.flatnonzero(self.hierarchy.on_path.any(axis=0))
        labels = stored.places("labels", None, below=classes)
        stored.require("labels", len(labels) > 0 and (np.diff(labels) >= 0).all())
        digits = stored.places(
            "examples", len(labels), len(measured), below=self.model.widths[measured] + 1
        )
        self._columns = dict(zip(measured.tolist(), digits.T.copy(), strict=True))
        self.cheapest_first = sorted(self._columns, key=prices.item)
        self._present, self._first = np.unique(labels, return_index=True)
        self._unit_cost = float(stored.amounts("distance_cost"))
        self._scales = {feature: self._scale(feature) for feature in self._columns}
        self.examples = len(labels)
        self.furthest = sum(map(self.greatest_distances, self._columns), np.zeros(len(labels)))

    def decide(self, case: Case) -> Verdict:
        return Verdict(self.hierarchy.search_b(case, _DistanceBounds(self, case)))

    def distances(self, feature: int, digit: int) -> Floats:
        """To each example, in one feature."""
        marks = self._scales[feature]
        if self.problem.numeric[feature]:
            apart = np.abs(marks - marks[digit])
        else:
            apart = marks * (np.arange(len(marks)) != digit)
        return np.asarray(np.append(apart, 1.0)[self._columns[feature]])

    def greatest_distances(self, feature: int) -> Floats:
        ends = self.distances(feature, 0), self.distances(feature, self._last(feature))
        return np.asarray(np.maximum(*ends))

    def nearest(self, distances: Floats) -> Floats:
        """What the nearest example of each class costs."""
        costs = np.full(len(self.problem.classes), _NO_EXAMPLE)
        costs[self._present] = self._unit_cost * np.minimum.reduceat(distances, self._first)
        return costs

    def _last(self, feature: int) -> int:
        return int(self.model.widths[feature]) - 1

    def _scale(self, feature: int) -> Floats:
        """For each bin: of a number its scaled rank, and of an outcome what a mismatch counts."""
        counts = np.bincount(self._columns[feature], minlength=self._last(feature) + 2)[:-1]
        shares = counts / max(counts.sum(), 1)
        if not self.problem.numeric[feature]:
            return np.full(len(shares), 1 / ((1 - shares @ shares) or 1))
        ranks = shares.cumsum() - shares / 2
        mean_apart = 2 * (shares * ranks) @ (2 * ranks - 1)
        return np.asarray(ranks / (mean_apart if mean_apart > 1e-12 else 1))


class _DistanceBounds:
    def __init__(self, rule: NearestNeighbour, case: Case) -> None:
        self._rule, self._case, self._taken_in = rule, case, 0
        self._distances: FloatTable = np.array([np.zeros(rule.examples), rule.furthest])

    def lower(self) -> Floats:
        return self._rule.nearest(self._caught_up()[0])

    def upper(self) -> Floats:
        return self._rule.nearest(np.maximum(*self._caught_up()))

    def another_feature(self) -> int | None:
        return next((f for f in self._rule.cheapest_first if not self._case.known[f]), None)

    def _caught_up(self) -> FloatTable:
        rule = self._rule
        for feature in self._case.way[self._taken_in :]:
            if feature in rule.cheapest_first:
                self._distances += rule.distances(feature, rule.model.digit(self._case, feature))
                self._distances[1] -= rule.greatest_distances(feature)
        self._taken_in = len(self._case.way)
        return self._distances


def _design(material: Material, options: NeighbourOptions) -> Arrays:
    problem, arrays = material.problem, design_hierarchy(material, options)
    rows = material.cases.at_most(options.examples, material.rng)
    digits = material.model.digits(rows.values)[:, np.unique(arrays["node_features_items"])]
    # Rows that the distance cannot tell apart would always tie, so they make one example.
    examples, alike = np.unique(digits, axis=0, return_inverse=True)
    classes = len(problem.classes)
    labels = (totals(rows.masses(classes), alike) @ problem.loss[:, :classes]).argmin(axis=1)
    order = np.argsort(labels, kind="stable")
    usual_cost = _ERRORS_A_UNIT * material.model.priors @ problem.regrets
    cost = usual_cost if options.distance_cost is None else options.distance_cost
    return arrays | {
        "labels": labels[order],
        "examples": examples[order],
        "distance_cost": np.array(cost, dtype=np.float64),
    }


NEAREST_NEIGHBOUR = Method(
    "nearest_neighbour",
    "The class of least path price plus distance to its nearest stored example.",
    NeighbourOptions,
    None,
    Design(_design, NearestNeighbour).from_dataset,
    partial(hierarchy_misfits, name="nearest_neighbour"),
    NearestNeighbour,
)
