"""Why a step is what it is."""

from typing import NamedTuple

import numpy as np

from asknext.kernels.jit import Floats

CANDIDATES = 5  # features that are costed, besides the one that is asked
MOST_WEIGHT = 20.0


class Explanation(NamedTuple):
    following: float | None  # the cost of going on as the stored policy does, if that is known
    asking: dict[int, float]  # the expected cost from here if a feature is asked next
    weights: dict[int, float]  # what each answer adds to the log odds of the leading class
    share_of_node: float = 1.0  # of the training rows at the node, those that are like the case


def log_odds(logs: Floats, label: int) -> float:
    """Of one class against all others, from unnormalised log probabilities."""
    return float(logs[label] - np.logaddexp.reduce(np.delete(logs, label), initial=-np.inf))
