"""Problems of a chosen shape."""

import numpy as np


def binary(name, cost, chances):
    """`chances` maps each class to the probability of "yes"."""
    likelihood = {label: {"no": 1 - p, "yes": p} for label, p in chances.items()}
    return {"name": name, "cost": cost, "outcomes": ["no", "yes"], "likelihood": likelihood}


def definition(features, loss, priors=None):
    labels = list(features[0]["likelihood"])
    priors = priors or [1 / len(labels)] * len(labels)
    classes = [{"name": name, "prior": p} for name, p in zip(labels, priors, strict=True)]
    return {"classes": classes, "loss": {"default": loss}, "features": features}


def weak_tests(count, classes, loss, seed=0):
    rng = np.random.default_rng(seed)
    features = [
        binary(f"f{j}", rng.uniform(1, 3), {f"c{k}": rng.uniform(0.1, 0.9) for k in range(classes)})
        for j in range(count)
    ]
    return definition(features, loss)


def table_problem(costs, loss=100):
    features = [{"name": name, "cost": cost} for name, cost in costs.items()]
    return {"target": "y", "loss": {"default": loss}, "features": features}


def noisy_table(count, seed, sick_share=0.3):
    """Three numbers that tell more the more they cost, and one that tells nothing."""
    rng, shifts = np.random.default_rng(seed), {"a": 1, "b": 1.3, "c": 2, "noise": 0}
    rows = [
        {name: round(rng.normal(shift * sick), 3) for name, shift in shifts.items()}
        | {"y": "sick" if sick else "well"}
        for sick in rng.random(count) < sick_share
    ]
    return table_problem({"a": 1, "b": 2, "c": 8, "noise": 1}), rows


def scattered_classes(count, classes, features, spread):
    """Numbers with unit noise around class means that lie `spread` apart, each at a price of 1."""
    rng = np.random.default_rng(0)
    means, names = rng.normal(0, spread, (classes, features)), [f"f{j}" for j in range(features)]
    rows = [
        dict(zip(names, rng.normal(means[label]).round(2).tolist(), strict=True))
        | {"y": f"c{label}"}
        for label in rng.integers(classes, size=count)
    ]
    return table_problem(dict.fromkeys(names, 1), loss=300), rows
