"""The cheapest tree on a small table, by trying every one. Shares no code with the service."""

import math
from functools import cache

from tests.oracles.costs import cheapest, loss_table, may_ask, outcome_cost, price


def optimum(problem, rows, max_depth=None):
    """The least mean cost on `rows` (dicts, with None for a gap) over trees of binary splits.

    A feature is paid for when it is first split on. It may also be asked without a split, which
    adds no depth. A row whose asked cell is empty pays the price and stops, with the decision that
    is best for all the rows that were asked. A gap is evidence of nothing, so where there are gaps
    a feature is asked without a split only on the way to one, for a prerequisite or a discount.
    """
    features = {feature["name"]: feature for feature in problem["features"]}
    labels = [row[problem["target"]] for row in rows]
    classes = [item["name"] for item in problem.get("classes", [])] or sorted(set(labels))
    losses = loss_table(problem, classes)
    weights = row_shares(problem, rows)
    cells = {name: [_cell(feature, row) for row in rows] for name, feature in features.items()}

    @cache
    def risks(here):
        shares = dict.fromkeys(classes, 0)
        for i in here:
            shares[labels[i]] += weights[i]
        return {d: sum(shares[c] * losses[d][c] for c in classes) for d in losses}

    has_gaps = any(None in column for column in cells.values())
    enablers = {
        name
        for f in features.values()
        for name in [*f.get("requires", ()), *f.get("cost_after", ())]
    }
    enablers |= {name for name, f in features.items() if f.get("cost_after")}

    def toll(here, answered, known, feature):
        column = cells[feature["name"]]
        return (
            price(problem, feature, known) * sum(weights[i] for i in here)
            + sum(weights[i] * outcome_cost(feature, column[i]) for i in answered)
            + risks(here - answered)[cheapest(risks(here))]
        )

    @cache
    def splits(here, name):
        answered = frozenset(i for i in here if cells[name][i] is not None)
        return answered, _left_sides(features[name], cells[name], answered) if answered else []

    @cache
    def least(here, known, depth):
        costs = [min(risks(here).values())]
        if costs[0] == 0 or depth == 0 or not any(splits(here, name)[1] for name in features):
            return costs[0]
        for name, feature in features.items():
            answered, lefts = splits(here, name)
            if name not in known and not may_ask(feature, known):
                continue
            paid, more = (
                0 if name in known else toll(here, answered, known, feature),
                known | {name},
            )
            costs += [
                paid + least(left, more, depth - 1) + least(answered - left, more, depth - 1)
                for left in lefts
            ]
            if name not in known and (name in enablers or not has_gaps):
                costs.append(paid + least(answered, more, depth))
        return min(costs)

    depth = math.inf if max_depth is None else max_depth
    return least(frozenset(range(len(rows))), frozenset(), depth)


def _cell(feature, row):
    value = row[feature["name"]]
    return feature.get("missing_outcome") if value is None else value


def row_shares(problem, rows):
    labels = [row[problem["target"]] for row in rows]
    weights = [row[problem["weight"]] if "weight" in problem else 1 for row in rows]
    priors = {item["name"]: item["prior"] for item in problem.get("classes", []) if "prior" in item}
    if priors:
        pairs = list(zip(weights, labels, strict=True))
        totals = {label: sum(w for w, other in pairs if other == label) for label in priors}
        weights = [w and w * priors[label] / totals[label] for w, label in pairs]
    total = sum(weights)
    return [weight / total for weight in weights]


def _left_sides(feature, column, here):
    values = sorted({column[i] for i in here})
    inferred = "categorical" if isinstance(values[0], str) else "numeric"
    if feature.get("kind", inferred) == "numeric":
        sides = [frozenset(i for i in here if column[i] <= value) for value in values]
    else:
        sides = [frozenset(i for i in here if column[i] == value) for value in values]
    return [side for side in sides if side != here]
