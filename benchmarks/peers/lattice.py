"""The textbook dynamic programme over sets of measured features, vectorised in NumPy."""

import numpy as np


def least_cost(
    priors: np.ndarray, likelihoods: np.ndarray, prices: np.ndarray, loss: float
) -> float:
    """A set's costs to go are one array, with an axis of outcomes for each measured feature."""
    features = range(len(prices))
    factors = [
        np.expand_dims(table.T, [1 + other for other in features if other != feature])
        for feature, table in enumerate(likelihoods)
    ]
    nothing_measured = np.expand_dims(priors, [1 + feature for feature in features])
    to_go = {}
    for measured in reversed(range(1 << len(prices))):
        masses, open_features = nothing_measured, []
        for feature in features:
            if measured & 1 << feature:
                masses = masses * factors[feature]
            else:
                open_features.append(feature)
        chances = masses.sum(axis=0)
        least = loss * (chances - masses.max(axis=0))
        for feature in open_features:
            later = to_go[measured | 1 << feature].sum(axis=feature, keepdims=True)
            least = np.minimum(least, prices[feature] * chances + later)
        to_go[measured] = least
    return to_go[0].item()
