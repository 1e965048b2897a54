"""Write out a rule for choosing as a tree, the states that matter most first."""

from collections.abc import Callable

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.states import Digits, States
from asknext.core.tree import Tree
from asknext.kernels.jit import Floats, Ints
from asknext.kernels.walk import DECIDE, PLAN, Nodes
from asknext.methods.definitions.grid import Grid

_SMALLEST_BATCH, _LARGEST_BATCH = 512, 16_384


def unfold(
    problem: Problem,
    grid: Grid,
    priors: Floats,
    choose: Callable[[States], Ints],
    effort: Effort,
    most_nodes: int,
) -> Tree:
    """States for which there is no room or time are handed over to request-time planning."""
    lattices, features = grid.lattices, len(problem.features)
    node_bytes = 2 * features + 8 * len(priors) + 100
    capacity = max(min(most_nodes, effort.memory // 4 // node_bytes), 1)
    states = States(np.empty((capacity, features), np.uint16), np.empty((capacity, len(priors))))
    states.digits[:1], states.masses[:1] = States.start(lattices, priors)
    feature, first_child, decision = np.zeros((3, capacity), dtype=np.int64)
    risk, upper = np.empty((2, capacity))
    decision[:1], risk[:1] = problem.decide_each(priors[None])
    feature[0], size, digits = PLAN, 1, Digits.of(lattices, grid.cuts)

    waiting = np.zeros(1, dtype=np.int64)
    while len(waiting) and not effort.spent:
        count = min(max(len(waiting) // 2, _SMALLEST_BATCH), _LARGEST_BATCH, len(waiting))
        waiting = waiting[np.argpartition(-risk[waiting], count - 1)]
        batch, waiting = np.sort(waiting[:count]), waiting[count:]
        chosen = choose(states.pick(batch))
        widths = np.where(chosen >= 0, lattices.width[np.maximum(chosen, 0)], 0)
        feature[batch] = np.where((chosen >= 0) & (size + widths.cumsum() > capacity), PLAN, chosen)
        asking = batch[feature[batch] >= 0]
        children, parents, outcomes = states.pick(asking).ask(lattices, feature[asking])
        new, parents = np.arange(size, size + len(parents)), asking[parents]
        size += len(new)
        first_child[asking] = new[outcomes == 0]
        states.digits[new], states.masses[new] = children
        upper[new] = digits.upper[digits.first[feature[parents]] + outcomes]
        decision[new], risk[new] = problem.decide_each(children.masses)
        impossible = ~children.masses.any(axis=1)
        decision[new[impossible]] = decision[parents[impossible]]
        feature[new] = np.where(risk[new] > 0, PLAN, DECIDE)
        waiting = np.concatenate([waiting, new[risk[new] > 0]])

    feature, asks = feature[:size].copy(), feature[:size] >= 0
    counts = np.where(asks, lattices.width[np.maximum(feature, 0)], 0)
    # Every node but the root is the end of one edge, which takes the number before its own.
    first_edge = np.where(asks, first_child[:size] - 1, 0)
    edge_upper = upper[1:size].copy()
    edge_upper[(first_edge + counts - 1)[asks]] = np.inf
    nodes = Nodes(feature, first_edge, counts, edge_upper, np.arange(1, size))
    return Tree(nodes, decision[:size].copy()).merged(problem)
