"""Prices and losses, read straight from a problem's JSON. `known` is a set of feature names."""

TOLERANCE = 1e-9


def price(problem, feature, known):
    """The feature's own cost, plus each of its groups that `known` has not paid for."""
    paid = {g for f in problem["features"] if f["name"] in known for g in f.get("groups", [])}
    owed = set(feature.get("groups", [])) - paid
    after = [cost for other, cost in feature.get("cost_after", {}).items() if other in known]
    own = min(after, default=feature["cost"])
    return own + sum(group["cost"] for group in problem.get("groups", []) if group["name"] in owed)


def outcome_cost(feature, value):
    return feature.get("outcome_costs", {}).get(value, 0)


def may_ask(feature, known):
    return feature["name"] not in known and set(feature.get("requires", [])) <= known


def loss_table(problem, classes):
    """table[decided][actual], with the decisions in their declared order."""
    default = problem["loss"]["default"]
    table = {d: {c: 0 if c == d else default for c in classes} for d in classes}
    for decision in problem.get("extra_decisions", []):
        table[decision["name"]] = dict.fromkeys(classes, decision["loss"])
    for entry in problem["loss"].get("entries", []):
        table[entry["decided"]][entry["actual"]] = entry["loss"]
    return table


def cheapest(costs):
    """The earliest key whose cost ties with the least."""
    least = min(costs.values())
    return next(key for key, cost in costs.items() if cost <= least * (1 + TOLERANCE))
