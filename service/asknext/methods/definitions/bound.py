"""A lower bound on the cost of every policy, for definitions too large to solve.

Put a value v on each unit of information about the class. A feature tells at most its capacity
C and costs at least c, so tests that tell I in all cost at least v I - sum of max(0, v C - c).
And v I plus the loss is at least the dual of the rate-distortion function. Any v gives a bound.
"""

import numpy as np
from scipy.special import rel_entr

from asknext.core.definition import Definition
from asknext.core.problem import Problem
from asknext.kernels.jit import Floats, FloatTable
from asknext.kernels.lattices import Lattices

_ITERATIONS, _VALUES = 30, 12


def _capacity(chances: FloatTable) -> float:
    """No less than the most that a feature can tell, whatever the class probabilities."""
    belief = np.full(len(chances), 1 / len(chances))
    for _ in range(_ITERATIONS // 3):
        divergence = rel_entr(chances, belief @ chances).sum(axis=1)
        belief *= np.exp(divergence)
        belief /= belief.sum()
    return float(divergence.max())


def _capacities(definition: Definition, lattices: Lattices) -> Floats:
    capacities = np.full(len(lattices.width), np.log(len(definition.priors)))
    for feature, (block, width) in enumerate(zip(lattices.block, lattices.width, strict=True)):
        table = lattices.table[lattices.first_row[block] : lattices.first_row[block + 1]]
        if not definition.dependent[feature]:
            capacities[feature] = _capacity(table[:-1].T) if width else 0.0
        elif width:
            capacities[feature] = min(capacities[feature], np.log(width))
    return capacities


def _least_prices(problem: Problem) -> Floats:
    """Each feature's lowest own cost, plus an even share of its groups."""
    tariff, prices = problem.tariff, problem.least_own_costs.copy()
    sizes = np.diff(tariff.members.start)
    np.add.at(
        prices, tariff.members.items, np.repeat(tariff.group_cost / np.maximum(sizes, 1), sizes)
    )
    return prices


def _information_and_loss(loss: FloatTable, priors: Floats, value: float) -> float:
    """No more than the least `value` times information plus loss of any way to decide."""
    least = loss.min(axis=1)
    affinity = np.exp((least[:, None] - loss) / value)
    decided = np.full(loss.shape[1], 1 / loss.shape[1])
    for _ in range(_ITERATIONS):
        explained = np.maximum(affinity @ decided, 1e-300)
        growth = (priors / explained) @ affinity
        decided = decided * growth
    return float(priors @ least - value * (priors @ np.log(explained) + np.log(growth.max())))


def lower_bound(problem: Problem, definition: Definition, lattices: Lattices) -> float:
    priors = definition.priors
    capacities, prices = _capacities(definition, lattices), _least_prices(problem)
    rates = prices[capacities > 0] / capacities[capacities > 0]
    # The best value is at, or between, the rates at which features begin to pay.
    values = (
        np.quantile(rates[rates > 0], np.linspace(0, 1, _VALUES) ** 2) if rates.any() else rates[:0]
    )
    return max(
        [
            float(priors @ problem.loss.min(axis=1)),
            *(
                _information_and_loss(problem.loss, priors, value)
                - float(np.maximum(value * capacities - prices, 0).sum())
                for value in values
            ),
        ]
    )
