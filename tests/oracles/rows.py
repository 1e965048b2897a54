"""The cheapest tree on a small table, by trying every one. Shares no code with the service."""

import math
from functools import cache

from tests.oracles.costs import cheapest, loss_table, may_ask, outcome_cost, price


def optimum(problem, rows, max_depth=None):
    """The least mean cost on `rows` (dicts, with None for a gap) over trees of binary splits.

    Asking and splitting are separate steps. Asking costs and adds no depth; splitting on a known
    feature is free and adds one. A row whose asked cell is empty pays the price and stops, with
    the decision that is best for all the rows that were asked.
    """
    features = problem["features"]
    labels = [row[problem["target"]] for row in rows]
    classes = [item["name"] for item in problem.get("classes", [])] or sorted(set(labels))
    losses = loss_table(problem, classes)
    weights = _weights(problem, rows, labels)
    cells = {feature["name"]: [_cell(feature, row) for row in rows] for feature in features}

    @cache
    def risks(here):
        return {d: sum(weights[i] * losses[d][labels[i]] for i in here) for d in losses}

    def ask(here, known, depth, feature):
        column = cells[feature["name"]]
        answered = frozenset(i for i in here if column[i] is not None)
        return (
            price(problem, feature, known) * sum(weights[i] for i in here)
            + sum(weights[i] * outcome_cost(feature, column[i]) for i in answered)
            + risks(here - answered)[cheapest(risks(here))]
            + least(answered, known | {feature["name"]}, depth)
        )

    @cache
    def least(here, known, depth):
        costs = [min(risks(here).values())]
        if costs[0] == 0:
            return 0
        for feature in features:
            if may_ask(feature, known):
                costs.append(ask(here, known, depth, feature))
            elif feature["name"] in known and depth > 0:
                costs += [
                    least(left, known, depth - 1) + least(here - left, known, depth - 1)
                    for left in _left_sides(feature, cells[feature["name"]], here)
                ]
        return min(costs)

    depth = math.inf if max_depth is None else max_depth
    return least(frozenset(range(len(rows))), frozenset(), depth)


def _cell(feature, row):
    value = row[feature["name"]]
    return feature.get("missing_outcome") if value is None else value


def _weights(problem, rows, labels):
    """Each row's share of the population."""
    weights = [row[problem["weight"]] if "weight" in problem else 1 for row in rows]
    priors = {item["name"]: item["prior"] for item in problem.get("classes", []) if "prior" in item}
    if priors:
        pairs = list(zip(weights, labels, strict=True))
        totals = {label: sum(w for w, other in pairs if other == label) for label in priors}
        weights = [w and w * priors[label] / totals[label] for w, label in pairs]
    return [weight / sum(weights) for weight in weights]


def _left_sides(feature, column, here):
    values = sorted({column[i] for i in here})
    inferred = "categorical" if isinstance(values[0], str) else "numeric"
    if feature.get("kind", inferred) == "numeric":
        sides = [frozenset(i for i in here if column[i] <= value) for value in values]
    else:
        sides = [frozenset(i for i in here if column[i] == value) for value in values]
    return [side for side in sides if side != here]
