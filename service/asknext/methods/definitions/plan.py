"""A search that has been run from one state, and what else can be read from it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from asknext.core.problem import Problem
from asknext.core.states import States
from asknext.kernels.jit import Floats, FloatTable, Ints
from asknext.kernels.lattices import Lattices

_MOST_FOLLOWED_CELLS = 20_000


def each_budget(
    search: Callable[[States, float], Floats | Ints], states: States, budgets: Floats
) -> Floats:
    """A search takes one budget, so states are handed to it in groups."""
    results = np.empty(len(budgets))
    for budget in np.unique(budgets).tolist():
        results[budgets == budget] = search(states.pick(budgets == budget), budget)
    return results


def after_asking(
    problem: Problem, lattices: Lattices, states: States, features: Ints
) -> tuple[States, Ints, Floats]:
    """The states that follow, with their parents and what each has paid for the answer."""
    children, parents, outcomes = states.ask(lattices, features)
    prices = problem.prices(states.digits < lattices.width, features)
    return children, parents, prices[parents] + problem.surcharges(features[parents], outcomes)


class Plan(NamedTuple):
    problem: Problem
    lattices: Lattices
    start: States
    budget: float
    first: int
    # For later states that have some budget left.
    costs: Callable[[States, float], Floats]
    choose: Callable[[States, float], Ints]

    def costs_of_asking(self, features: Ints) -> Floats:
        """The expected cost of asking each feature first, and going on as well as it can."""
        starts = self.start.pick(np.zeros_like(features))
        children, parents, bills = after_asking(self.problem, self.lattices, starts, features)
        onward = each_budget(self.costs, children, self.budget - bills)
        onward += bills * children.masses.sum(axis=1)
        return np.bincount(parents, onward, len(features)).astype(np.float64)

    def decided(self) -> FloatTable:
        """[decision, class]: the mass that the plan ends with. Unlikely paths stop early."""
        problem, states, budgets = self.problem, self.start, np.array([self.budget])
        classes = len(problem.classes)
        decided, chosen = np.zeros(problem.loss.shape[::-1]), np.array([self.first])
        while len(budgets):
            decisions, risks = problem.decide_each(states.masses)
            asks = chosen >= 0
            asks[np.argsort(-risks * asks)[1 + _MOST_FOLLOWED_CELLS // (classes + 50) :]] = False
            np.add.at(decided, decisions[~asks], states.masses[~asks])
            states, parents, bills = after_asking(
                problem, self.lattices, states.pick(asks), chosen[asks]
            )
            budgets = budgets[asks][parents] - bills
            chosen = each_budget(self.choose, states, budgets).astype(np.int64)
        return decided
