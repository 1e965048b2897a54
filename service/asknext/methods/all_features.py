"""Bayes's minimum risk: measure everything, and then decide."""

from dataclasses import replace

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import unmixed
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.rule import Case, Verdict
from asknext.core.stored import Stored
from asknext.core.tree import Sapling, Tree
from asknext.kernels.jit import Floats
from asknext.kernels.walk import PLAN, Nodes
from asknext.methods.datasets.distil import distil
from asknext.methods.definitions.grid import Grids
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options
from asknext.methods.orders.sequence import DefinitionBranching, Sequential

# With coarser intervals than this, deciding from the numbers themselves is worth a rule.
_FEWEST_INTERVALS = 40


class Everything:
    """For a definition with too many states to list. It needs nothing stored."""

    def __init__(self, problem: Problem, stored: Stored) -> None:
        self.problem, self.stored = problem, stored

    def decide(self, case: Case) -> Verdict:
        for feature in self.problem.declared_order:
            case.read(feature)
        return Verdict(None)

    def probabilities(self, values: Floats) -> Floats:
        return np.full(classes := len(self.problem.classes), 1 / classes)


def _from_definition(problem: Problem, definition: Definition, _: Options, effort: Effort) -> Fit:
    plain, parts = unmixed(problem, definition)
    grids, everything = Grids(plain, parts), ~problem.no_features()
    is_fine = grids.fineness(everything) >= _FEWEST_INTERVALS
    if is_fine or parts is not definition or not problem.numeric.any():
        grid = grids.for_build(None, effort, everything)
        if grid.complete:
            population = DefinitionBranching(grid, parts.priors)
            sequential = Sequential(plain, population, problem.declared_order, stopping=False)
            if sequential.whole:
                return Fit(sequential.tree_of_definition(), notes=grid.notes)
    sapling = Sapling(decision := problem.decide(definition.priors))
    sapling.settle(0, PLAN, decision)
    return Fit(sapling.tree(), rule=Everything(problem, Stored({})))


def _from_dataset(problem: Problem, rows: Rows, options: Options, effort: Effort) -> Fit:
    """Once all is paid for, the default learner decides as if features were free."""
    fit = distil(problem.free_of_charge(), rows, options, effort)
    (feature, first_edge, edge_count, upper, child), count = fit.tree.nodes, len(problem.features)
    nodes = Nodes(
        np.append(problem.declared_order, feature),
        np.append(np.arange(count), first_edge + count),
        np.append(np.ones(count, np.int64), edge_count),
        np.append(np.full(count, np.inf), upper),
        np.append(np.arange(1, count + 1), child + count),
    )
    assert fit.tree.probabilities is not None
    like = np.maximum(np.arange(-count, len(fit.tree)), 0)
    return replace(fit, tree=Tree(nodes, fit.tree.decision[like], fit.tree.probabilities[like]))


ALL_FEATURES = Method(
    "all_features",
    "Measures everything, in the declared order as far as prerequisites allow, and then decides.",
    Options,
    _from_definition,
    _from_dataset,
    rule=Everything,
)
