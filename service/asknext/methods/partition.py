"""Cut the whole space into a table of cells, and then turn that table into a cheap tree."""

from dataclasses import dataclass, replace
from itertools import islice, product, takewhile

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree
from asknext.errors import Refusal, TooLarge
from asknext.kernels.grow import Style
from asknext.kernels.jit import Floats, FloatTable, Ints
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import between, bin_rows, fitting_memory, make_sample, totals
from asknext.methods.datasets.cells import Cut, in_mixed_cells, refined, successive_cuts
from asknext.methods.datasets.greedy import grow_tree, priced_style
from asknext.methods.datasets.pruning import masses_at_nodes
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options, option

_INTERVALS = 33
_CUT_CELLS, _FEWEST_CUT_ROWS, _MOST_CUT_ROWS = 600_000, 3_000, 30_000
_PATIENCE = 6
_RIVAL_CELLS = 200_000
_CUTS_A_TURN = (64, 256, 1024)
_MOST_STRICT_WORK = 300_000_000  # rows times thresholds

# The thresholds of each feature that is cut. A category has none, and is cut by outcome.
Grid = dict[int, Floats]


@dataclass(frozen=True)
class PartitionOptions(Options):
    strict: bool = option(False, "Allow no error on the training rows, whatever that costs.")
    max_cuts: int = option(
        40, "The most cuts chosen one by one. `strict` adds all that it needs.", least=1, most=1000
    )


def _from_dataset(problem: Problem, rows: Rows, options: PartitionOptions, effort: Effort) -> Fit:
    rng, count = options.rng("partition"), _CUT_CELLS // len(problem.features)
    some = rows.at_most(min(max(count, _FEWEST_CUT_ROWS), _MOST_CUT_ROWS), rng)
    some = fitting_memory(problem, some, rng)
    sample = bin_rows(problem, some, _INTERVALS)
    with effort.share(0.6) as cutting:
        if options.strict:
            steps = islice(successive_cuts(problem, sample, np.inf), options.max_cuts)
            cuts = [cut for cut, _ in takewhile(lambda _: not cutting.spent, steps)]
            tree, notes = _faultless_tree(problem, rows, _grid(sample, cuts), effort)
            return Fit(tree, notes=notes, sample=sample)
        cuts, table = _tolerant_table(problem, some, sample, options.max_cuts, cutting)
    cells = _on_grid(problem, _grid(sample, cuts), some, table * sample.mass.sum(axis=1)[:, None])
    return Fit(
        grow_tree(problem, cells, _style(problem, cells), stop=effort.stop).tree, sample=sample
    )


def _tolerant_table(
    problem: Problem, rows: Rows, sample: Sample, most: int, effort: Effort
) -> tuple[list[Cut], FloatTable]:
    """The cuts that do best on rows left out in turn, and the probabilities in each row's cell.

    A cell's frequencies lean by one row towards those of the cell that it was cut from.
    """
    masses, weights = sample.mass, sample.mass.sum(axis=1)
    sizes = np.full(len(rows), len(rows))
    table = np.tile(masses.sum(axis=0) / weights.sum(), (len(rows), 1))

    def loss(beliefs: FloatTable) -> float:
        losses = problem.loss[rows.labels, problem.decide_each(beliefs)[0]]
        return float(np.average(losses, weights=weights))

    cuts: list[Cut] = []
    left_out, least, best = table, loss(table), (0, table)
    for cut, cells in islice(successive_cuts(problem, sample, least), most):
        cuts.append(cut)
        counts, before, sizes = totals(masses, cells)[cells], sizes, np.bincount(cells)[cells]
        parted, total = (sizes < before)[:, None], counts.sum(axis=1, keepdims=True) + 1
        table = np.where(parted, (counts + table) / total, table)
        others = np.maximum(counts - masses, 0) + left_out
        left_out = np.where(parted, others / others.sum(axis=1, keepdims=True), left_out)
        # The tree will ask a case for only some of the features.
        bill = problem.bills(problem.in_order(cut.feature for cut in cuts)).sum() / 2
        if (cost := bill + loss(left_out)) < least * (1 - 1e-9):
            least, best = cost, (len(cuts), table)
        if len(cuts) >= best[0] + _PATIENCE or effort.spent:
            break
    return cuts[: best[0]], best[1]


def _grid(sample: Sample, cuts: list[Cut]) -> Grid:
    grid: Grid = {cut.feature: np.empty(0) for cut in cuts}
    for feature, last_bin in cuts:
        if last_bin is not None:
            upper = sample.upper[sample.first_bin[feature] + last_bin]
            grid[feature] = np.union1d(grid[feature], [upper])
    return grid


def _on_grid(problem: Problem, grid: Grid, rows: Rows, masses: FloatTable) -> Sample:
    """Rows that can be told apart only by the grid's cuts."""
    is_cut = np.isin(np.arange(len(problem.features)), list(grid))
    cuts = {f: grid.get(f, np.empty(0)) for f in range(len(is_cut))}
    return make_sample(problem, cuts, np.where(is_cut, rows.values, 0), masses)


def _style(problem: Problem, cells: Sample) -> Style:
    style = priced_style(problem, power=1.0, penalty=0.0)._replace(least_information=-1.0)
    small = cells.bins.size * cells.mass.shape[1] <= _RIVAL_CELLS
    return style._replace(rivals=4, rival_depth=4) if small else style


def _faultless_tree(
    problem: Problem, rows: Rows, grid: Grid, effort: Effort
) -> tuple[Tree, tuple[str, ...]]:
    classes, masses = len(problem.classes), rows.masses(len(problem.classes))
    cells = _cut_until_pure(problem, grid, rows, masses)
    if len(rows) * max(map(len, grid.values()), default=0) > _MOST_STRICT_WORK:
        raise TooLarge(
            "These rows need too many cuts for a tree with no errors. Leave `strict` out, or use "
            "the method 'top_down'."
        )
    wanted = (totals(masses, cells) @ problem.loss[:, :classes]).argmin(axis=1)[cells]
    clashing = in_mixed_cells(masses, cells)
    wanted = np.where(clashing, wanted, rows.labels)
    # An error on the lightest row must cost more than all tests on all rows.
    vast = 10 * (problem.most_to_pay or 1) * rows.weights.sum() / rows.weights.min()
    exacting = replace(problem, loss=vast * (1 - np.eye(classes)))
    table = _on_grid(problem, grid, rows, replace(rows, labels=wanted).masses(classes))
    tree = grow_tree(exacting, table, _style(exacting, table), stop=effort.stop).tree
    has_gap = np.isnan(rows.values[:, problem.in_order(grid)]).any(axis=1)
    if ((tree.decision[tree.descend(rows.values)] != wanted) & ~has_gap).any():
        raise Refusal(
            "timed_out" if effort.spent else "too_large",
            "No tree without errors was found within `time_limit` and 1,000 levels. Give it more "
            "time, leave `strict` out, or use the method 'top_down'.",
        )
    passing = masses_at_nodes(problem, tree, rows)[0]
    tree = replace(tree, probabilities=passing / passing.sum(axis=1, keepdims=True))
    note = (
        f"{clashing.sum():,} rows have the same values as a row of another class, so some errors "
        "remain. Each such set gets its class of least risk."
    )
    return tree, (note,) if clashing.any() else ()


def _cut_until_pure(problem: Problem, grid: Grid, rows: Rows, masses: FloatTable) -> Ints:
    """Adds to the grid: first in features that it has, and then in the cheapest others."""

    def parts(feature: int) -> Ints:
        edges = grid[feature] if problem.numeric[feature] else np.arange(problem.widths[feature])
        return np.searchsorted(np.append(edges, np.inf), rows.values[:, feature])

    cells = np.zeros(len(rows), dtype=np.int64)
    for feature in grid:
        cells = refined(cells, parts(feature))
    prices = problem.first_prices
    features = sorted(range(len(prices)), key=lambda f: (f not in grid, prices[f]))
    # A few cuts in each of several numbers part as many rows as very many cuts in one.
    turns = [*product(_CUTS_A_TURN, features[: len(grid)]), *product([len(rows)], features)]
    for most, feature in turns:
        mixed = in_mixed_cells(masses, cells)
        if not mixed.any():
            break
        values, own = rows.values[mixed, feature], cells[mixed]
        order = np.lexsort((values, own))
        values, own = values[order], own[order]
        differ = np.flatnonzero((np.diff(own) == 0) & (np.diff(values) > 0))
        if len(differ):
            grid.setdefault(feature, np.empty(0))
            if problem.numeric[feature]:
                some = differ[np.argsort(values[differ])][:: 1 + len(differ) // most]
                grid[feature] = np.union1d(grid[feature], between(values[some], values[some + 1]))
            cells = refined(cells, parts(feature))
    return cells


PARTITION = Method(
    "partition",
    "Cuts the whole space into cells, then turns that table into a cheap tree.",
    PartitionOptions,
    None,
    _from_dataset,
)
