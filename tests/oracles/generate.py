"""Small seeded problems that between them use every kind of price and loss."""

import csv
import io
from itertools import permutations, product
from random import Random

_COSTS = [0, 0.5, 1, 1, 2, 3, 5, 8]


def random_definition(seed):
    rng = Random(seed)
    classes = _class_names(rng)
    features = [
        {"name": f"f{place}", "kind": "categorical", "outcomes": _outcome_names(rng)}
        for place in range(rng.randint(2, 5))
    ]
    # Dependencies follow an order of their own, so that some point at later declarations.
    order = rng.sample(features, len(features))
    for place, feature in enumerate(order):
        parents = _some(rng, order[:place], 0.3)
        if parents:
            feature["parents"] = [parent["name"] for parent in parents]
        feature["likelihood"] = {label: _likelihood(rng, feature, parents) for label in classes}
    return _priced(rng, features) | _losses(rng, classes) | {"classes": _with_priors(rng, classes)}


def random_table(seed, gaps=False):
    """A problem and its rows. Every class has a row, and no column is wholly empty."""
    rng = Random(seed)
    classes = _class_names(rng)
    size = rng.randint(5, 40)
    labels = classes + rng.choices(classes, k=size - len(classes))
    rng.shuffle(labels)
    rows = [{"label": label} for label in labels]
    features = [_add_column(rng, f"f{place}", rows, classes) for place in range(rng.randint(2, 4))]
    for _ in range(rng.choice([0, 0, 1, 3])):
        # The same cells, and often another class: no tree can separate the two.
        source, copy = rng.sample(rows, 2)
        copy.update(source | {"label": copy["label"]})
    if gaps:
        _add_gaps(rng, features, rows)

    problem = _priced(rng, features) | _losses(rng, classes) | {"target": "label"}
    with_priors = rng.random() < 0.3
    problem["classes"] = _with_priors(rng, classes) if with_priors else _named(classes)
    if rng.random() < 0.3:
        problem["weight"] = "weight"
        for row in rows:
            row["weight"] = rng.choice([0.25, 1, 1, 2, 3.5])
    return problem, rows


def to_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def _class_names(rng):
    return rng.sample(["low", "medium", "high", "other"], rng.randint(2, 4))


def _outcome_names(rng):
    return rng.sample(["a", "b", "c", "d"], rng.choice([1, 2, 2, 2, 2, 3, 3, 4]))


def _named(names):
    return [{"name": name} for name in names]


def _some(rng, items, chance):
    """With that chance, one or two of the items."""
    if rng.random() >= chance:
        return []
    return rng.sample(items, min(len(items), rng.choice([1, 1, 2])))


def _with_priors(rng, classes):
    shares = [rng.randint(1, 5) for _ in classes]
    if len(classes) > 2 and rng.random() < 0.1:
        shares[rng.randrange(len(classes))] = 0
    return [{"name": c, "prior": s / sum(shares)} for c, s in zip(classes, shares, strict=True)]


def _likelihood(rng, feature, parents):
    if not parents:
        return _probabilities(rng, feature["outcomes"])
    return [
        {"given": list(given), "probabilities": _probabilities(rng, feature["outcomes"])}
        for given in product(*(parent["outcomes"] for parent in parents))
    ]


def _probabilities(rng, outcomes):
    shares = {outcome: rng.choice([0, 1, 1, 2, 3]) for outcome in outcomes}
    shares[rng.choice(outcomes)] += rng.randint(1, 10)
    total = sum(shares.values())
    return {o: share / total for o, share in shares.items() if share or rng.random() < 0.5}


def _add_column(rng, name, rows, classes):
    if rng.random() < 0.5:
        values = _outcome_names(rng)
        feature = {"name": name, "kind": "categorical", "outcomes": values}
    else:
        values = rng.sample([-2.5, -1, 0, 0.1, 1.9, 2, 7, 40], rng.randint(2, 5))
        feature = {"name": name, "kind": "numeric"}
    typical = {label: rng.choice(values) for label in classes}
    noise = rng.choice([0.2, 0.5, 1])
    for row in rows:
        row[name] = rng.choice(values) if rng.random() < noise else typical[row["label"]]
    return feature


def _add_gaps(rng, features, rows):
    for feature in rng.sample(features, rng.randint(1, len(features))):
        for row in rng.sample(rows, rng.randint(1, len(rows) // 3)):
            row[feature["name"]] = None
        if feature["kind"] == "categorical" and rng.random() < 0.25:
            feature["missing_outcome"] = "unrecorded"


def _priced(rng, features):
    groups = [{"name": f"g{n}", "cost": rng.choice(_COSTS)} for n in range(rng.randint(0, 3))]
    order = rng.sample(features, len(features))
    for place, feature in enumerate(order):
        cost = feature["cost"] = rng.choice(_COSTS)
        others = [other["name"] for other in features if other is not feature]
        extras = {
            "groups": [group["name"] for group in _some(rng, groups, 0.6)],
            "requires": [earlier["name"] for earlier in _some(rng, order[:place], 0.2)],
            "cost_after": {
                name: rng.choice([0, cost / 4, cost / 2, cost + 3])
                for name in _some(rng, others, 0.25)
            },
            "outcome_costs": {
                name: rng.choice(_COSTS) for name in _some(rng, feature.get("outcomes", []), 0.3)
            },
        }
        feature.update({key: value for key, value in extras.items() if value})
    if rng.random() < 0.25:
        _add_clique(rng, rng.sample(features, rng.randint(2, len(features))))
    return {"features": features} | ({"groups": groups} if groups else {})


def _add_clique(rng, members):
    """A shared cost written as mutual discounts, which is how published benchmarks give it."""
    shared = rng.choice([1, 4])
    for feature in members:
        others = [other["name"] for other in members if other is not feature]
        feature["cost_after"] = dict.fromkeys(others, feature["cost"])
        feature["cost"] += shared


def _losses(rng, classes):
    scale = rng.choice([10, 50, 100, 100, 400])
    extras = rng.choice([[], [], ["refer"], ["refer", "wait"]])
    losses = {}
    if rng.random() < 0.5:
        for pair in permutations(classes, 2):
            if rng.random() < 0.5:
                losses[pair] = scale * rng.choice([0.25, 0.5, 2, 8])
    for label in _some(rng, classes, 0.25):
        losses[label, label] = scale * rng.choice([0.05, 0.2])
    for pair in _some(rng, list(product(classes, extras)), 0.5):
        losses[pair] = scale * rng.choice([0, 0.1, 1])
    entries = [{"actual": a, "decided": d, "loss": loss} for (a, d), loss in losses.items()]
    problem = {"loss": {"default": scale} | ({"entries": entries} if entries else {})}
    if extras:
        problem["extra_decisions"] = [
            {"name": name, "loss": scale * rng.choice([0.2, 0.35, 0.5])} for name in extras
        ]
    return problem
