"""Find features that are worth more than they tell alone, so that a narrowed search tries them."""

import numpy as np

from asknext.core.problem import Problem
from asknext.kernels.jit import Floats
from asknext.kernels.lattices import Lattices
from asknext.methods.definitions.grid import information

_LARGEST_BLOCK_CELLS = 200_000


def _joint(lattices: Lattices, features: list[int]) -> Floats:
    """The likelihoods of some features of one block, class first."""
    rows = lattices.first_row[lattices.block[features[0]] + 1, None] - 1
    for feature in features:
        steps = np.arange(1, lattices.width[feature] + 1) * lattices.stride[feature]
        rows = (rows[:, None] - steps).ravel()
    return lattices.table[rows].T


def hopes(problem: Problem, lattices: Lattices, priors: Floats) -> Floats:
    """The best information per price of a set that each feature opens, if that beats its own.

    The sets are a feature with one that it discounts, with one of its block, or its whole block.
    The result is relative to the best rate of a single feature.
    """
    after, members = problem.tariff.after, lattices.members
    shared_blocks = np.flatnonzero(np.diff(members.start) > 1)
    best = np.zeros(len(problem.features))
    if not (len(after.items) or len(shared_blocks)):
        return best
    belief, prices = problem.emphasised(priors), problem.first_prices + 1e-200
    told = np.array([information(_joint(lattices, [f]), belief) for f in range(len(prices))])
    discounted = np.repeat(np.arange(len(prices)), np.diff(after.start))
    rates = told[discounted] / (prices[after.items] + problem.tariff.cost_after)
    np.maximum.at(best, after.items, rates)
    for block in shared_blocks:
        mates = members.items[members.start[block] : members.start[block + 1]].tolist()
        sets = [[first, second] for first in mates for second in mates if first < second]
        if np.prod(lattices.width[mates]) * len(priors) <= _LARGEST_BLOCK_CELLS:
            sets.append(mates)
        for features in sets:
            together = information(_joint(lattices, features), belief)
            if together > 1.2 * told[features].sum():
                best[features] = np.maximum(best[features], together / prices[features].sum())
    own = told / prices
    return np.asarray(np.where(best > own, best / max(own.max(), 1e-9 * best.max(), 1e-300), 0))
