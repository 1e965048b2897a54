"""What a diagnostic or decision table needs beyond a definition."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import Tabulated
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options
from asknext.methods.whole_rows import or_whole_rows

_SEEKING_THE_OPTIMUM = ("auto", "exact")
_MOST_CASES, _MOST_CELLS, _FEWEST_CASES = 50_000, 2_000_000, 1_000


def taking_tables(method: Method[Any]) -> Method[Any]:
    """A method for datasets learns from a table's cases, and is then billed on the table itself."""

    def cheapest(problem: Problem, table: Definition, options: Options, effort: Effort) -> Fit:
        search = partial(method.fit, problem, table, options)
        return or_whole_rows(search, problem, table, effort, options.rng("whole rows"))

    def from_cases(problem: Problem, table: Definition, options: Options, effort: Effort) -> Fit:
        assert isinstance(table, Tabulated)
        cases, complete = cases_of(table, options.rng("cases"))
        fit = method.fit(problem, cases, options, effort)
        notes = fit.notes
        if not complete:
            notes += (
                f"The table allows too many combinations to list, so {method.name!r} learnt from "
                f"{len(cases):,} drawn from its rows. `auto` works on the table itself.",
            )
        tree = _on_own_cuts(fit.tree, table)
        return replace(fit, tree=tree, cost=None, lower_bound=None, proven=False, notes=notes)

    if method.name in _SEEKING_THE_OPTIMUM:
        return replace(method, from_definition=cheapest)
    return method if method.from_definition else replace(method, from_definition=from_cases)


def cases_of(table: Tabulated, rng: np.random.Generator) -> tuple[Rows, bool]:
    """Weighted cases that stand for a table, and whether they are all that it allows."""
    columns, priors = table.mixture.columns, table.by_row.priors
    width = max(len(columns), len(table.priors))
    live, room = np.flatnonzero(priors), min(_MOST_CASES, _MOST_CELLS // width)
    choices = np.array([np.count_nonzero(column.table[live], axis=1) for column in columns])
    complete = sum(map(math.prod, choices.T.tolist())) <= room
    if complete:
        rows, weights, values = live, priors[live], np.empty((len(live), 0))
        for column in columns:
            cases, results = np.nonzero(column.table[rows])
            rows = rows[cases]
            weights = weights[cases] * column.table[rows, results]
            values = np.column_stack([values[cases], column.marks[results]])
    else:
        rows = np.repeat(live, max(room // len(live), 1))
        weights, values = priors[rows], np.empty((len(rows), len(columns)))
        for column in columns:
            column.sample(rows, rng, values)
    # Rules about the least rows in a leaf suit samples. Here even one case is certain.
    copies = np.tile(np.arange(len(rows)), -(-_FEWEST_CASES // len(rows)))
    return Rows(values, table.mixture.labels[rows], weights)[copies], complete


def _on_own_cuts(tree: Tree, table: Tabulated) -> Tree:
    """A threshold between two cases moves down to the end of the lower one's band."""
    upper = tree.nodes.upper.copy()
    for feature, column in enumerate(table.mixture.columns):
        edges = tree.edges(np.flatnonzero(tree.nodes.feature == feature))
        edges = edges[(column.marks[0] <= upper[edges]) & (upper[edges] < np.inf)]
        upper[edges] = column.marks[np.searchsorted(column.marks, upper[edges], "right") - 1]
    return replace(tree, nodes=tree.nodes._replace(upper=upper), probabilities=None)
