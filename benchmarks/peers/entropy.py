"""The usual heuristic: ask for the most information per price, then prune on total cost."""

import numpy as np


def expected_cost(
    priors: np.ndarray, likelihoods: np.ndarray, prices: np.ndarray, loss: float, rarest: float
) -> float:
    """A node that is less likely than `rarest` is a leaf."""

    def to_go(masses: np.ndarray, unasked: np.ndarray) -> float:
        chance = masses.sum()
        deciding = loss * (chance - masses.max())
        if chance < rarest or not len(unasked):
            return deciding
        outcomes = likelihoods[unasked] * masses
        information = _weighted_entropy(masses) - _weighted_entropy(outcomes).sum(axis=1)
        best = np.argmax(information / prices[unasked])
        paid = chance * prices[unasked[best]]
        if paid >= deciding:
            return deciding
        rest = np.delete(unasked, best)
        return min(deciding, paid + sum(to_go(outcome, rest) for outcome in outcomes[best]))

    return float(to_go(priors, np.arange(len(prices))))


def _weighted_entropy(masses: np.ndarray) -> np.ndarray:
    return (masses * np.log(masses.sum(axis=-1, keepdims=True) / masses)).sum(axis=-1)
