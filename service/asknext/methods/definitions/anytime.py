"""The optimal policy of a definition if it is in reach, and otherwise the best one found in time."""

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.methods.definitions.dense import Dense
from asknext.methods.definitions.grid import build_grid
from asknext.methods.definitions.unfold import unfold
from asknext.methods.method import Fit


def best_in_time(
    problem: Problem, definition: Definition, intervals: int | None, effort: Effort
) -> Fit:
    grid = build_grid(problem, definition, intervals, effort.memory)
    dense = Dense(
        problem, grid.lattices, definition.priors, problem.no_features(), grid.lattices.width > 0
    )
    dense.solve(effort)
    tree = unfold(problem, grid, definition.priors, dense.choose, effort, 2_000_000).tree
    return Fit(tree.merged(problem), lower_bound=dense.cost, proven=True, notes=grid.notes)
