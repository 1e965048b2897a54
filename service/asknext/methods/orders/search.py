"""Look for the order of features that costs least."""

from collections.abc import Callable
from itertools import chain, permutations, takewhile

import numpy as np
from scipy.special import entr

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.kernels.jit import TOLERANCE
from asknext.methods.orders.sequence import Branching, Sequential, Where

_MOST_PERMUTED = 6
_SEARCH_WORK = 40_000_000  # in masses worked out
_STAGE_WORK = 4_000  # what a stage takes however small it is
_LOCAL = ("The order is the best that a local search found. A cheaper one may exist.",)


class OrderSearch:
    """Its work is bounded by a count, so that the result does not depend on the machine."""

    def __init__(
        self,
        problem: Problem,
        along: Callable[[list[int]], Sequential],
        rows: int,
        effort: Effort,
    ) -> None:
        self._problem, self._along, self._rows, self._effort = problem, along, rows, effort
        self._costs: dict[tuple[int, ...], float] = {}
        self._work = 0

    def best(self, start: list[int]) -> tuple[list[int], tuple[str, ...]]:
        """Among few features every order is tried. Otherwise one moves at a time, while it pays."""
        allowed = self._problem.in_order
        if len(start) <= _MOST_PERMUTED and not self._rows:
            in_time = takewhile(lambda _: not self._effort.spent, permutations(sorted(start)))
            return min(chain(map(allowed, in_time), [allowed(start)]), key=self._cost), ()
        order, improved = allowed(start), True
        while improved:
            improved = False
            # Early places matter most, so they are settled first.
            for place in range(len(order)):
                for other in range(place + 1, len(order)):
                    if self._work > _SEARCH_WORK or self._effort.spent:
                        return order, _LOCAL
                    early, late = order[:place], order[other + 1 :]
                    for moved in (
                        allowed([*early, order[other], *order[place:other], *late]),
                        allowed([*early, *order[place + 1 : other + 1], order[place], *late]),
                    ):
                        if self._cost(moved) < self._cost(order) * (1 - TOLERANCE):
                            order, improved = moved, True
                            break
        return order, _LOCAL

    def _cost(self, order: list[int]) -> float:
        """What comes after the last feature that could be asked changes nothing."""
        for depth in range(len(order) + 1):
            if (cost := self._costs.get(tuple(order[:depth]))) is not None:
                return cost
        sequential = self._along(order)
        stages = sequential.stages
        classes = len(self._problem.classes)
        self._work += (sequential.nodes + stages * self._rows // 2) * classes + stages * _STAGE_WORK
        cost = sequential.cost if sequential.whole or self._rows else np.inf
        return self._costs.setdefault(tuple(order[:stages]), cost)


def most_telling_first(problem: Problem, population: Branching[Where]) -> list[int]:
    """By what each feature tells alone, for its price."""
    prices = problem.first_prices

    def rate(feature: int) -> float:
        where, priors = population.start()
        masses = population.ask(where, np.ones(1, np.bool_), feature)[1]
        stakes = masses * problem.emphasis / (priors @ problem.emphasis)
        told = entr(stakes.sum(axis=0)).sum() + entr(stakes.sum(axis=1)).sum() - entr(stakes).sum()
        return round(float(told), 12) / float(prices[feature] + 1e-200)

    return sorted(range(len(prices)), key=rate, reverse=True)
