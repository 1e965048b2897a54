"""Split greedily until a stopping rule holds, and then prune back as Breiman does."""

from dataclasses import dataclass

import numpy as np

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree
from asknext.kernels import walk
from asknext.kernels.jit import Floats, Ints
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import choose_cuts, fitting_memory, make_sample
from asknext.methods.datasets.greedy import grow_tree, priced_style
from asknext.methods.datasets.pruning import NodeCosts, Pruner
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options, option

_ALPHAS, _FOLDS = 32, 5
_MANY_ROWS = 20_000  # with more, one fold is enough to choose alpha
_CUT_ROWS = 50_000


@dataclass(frozen=True)
class TopDownOptions(Options):
    max_depth: int = option(20, "The most splits on a path.", least=0, most=1000)
    min_rows: int = option(5, "A node with fewer rows is not split.", least=1, most=10**9)
    min_gain: float = option(
        0.0, "The least information of a split, in nats times its share of rows.", least=0, most=100
    )
    price_power: float = option(
        0.5, "A split scores its information over its price to this power.", least=0, most=4
    )
    alpha: float | None = option(
        None,
        "What a leaf must save on an average case to be kept. Null: chosen by cross-validation.",
        least=0,
        most=1e15,
    )
    intervals: int = option(64, "The most intervals that a number is cut into.", least=2, most=4096)


@dataclass(frozen=True)
class _Grower:
    problem: Problem
    rows: Rows
    sample: Sample
    options: TopDownOptions

    def grow(self, chosen: Ints, effort: Effort) -> tuple[Tree, Pruner, NodeCosts]:
        problem, options, rows = self.problem, self.options, self.rows[chosen]
        style = priced_style(problem, options.price_power, penalty=-1.0)._replace(
            max_depth=options.max_depth, least_information=float(options.min_gain * len(rows))
        )
        tree = grow_tree(problem, self.sample, style, rows=chosen, stop=effort.stop).tree
        counts = np.bincount(tree.descend(rows.values), minlength=len(tree)).astype(np.float64)
        walk.add_upwards(tree.paths(problem).parent, counts)
        pruner = Pruner(problem, tree, counts >= options.min_rows)
        return tree, pruner, NodeCosts.of(problem, tree, rows)

    def held_out_costs(self, alphas: Floats, effort: Effort) -> Floats:
        fold_of, costs = self.rows.folds(_FOLDS, self.options.rng("alpha")), np.zeros(len(alphas))
        for fold in range(min(_FOLDS, len(self.rows)) if len(self.rows) <= _MANY_ROWS else 1):
            held_out = self.rows[fold_of == fold]
            tree, pruner, own = self.grow(np.flatnonzero(fold_of != fold), effort)
            if effort.spent:
                break
            bills = pruner.bills(
                NodeCosts.of(self.problem, tree, held_out), pruner.asking(own, alphas)
            )
            costs += bills * held_out.weights.sum()
        return costs


def _from_dataset(problem: Problem, rows: Rows, options: TopDownOptions, effort: Effort) -> Fit:
    rng = options.rng("top down")
    rows = fitting_memory(problem, rows, rng)
    cuts, _ = choose_cuts(problem, rows.at_most(_CUT_ROWS, rng), options.intervals)
    sample = make_sample(problem, cuts, rows.values, rows.masses(len(problem.classes)))
    grower, alpha, notes = _Grower(problem, rows, sample, options), options.alpha, tuple[str, ...]()
    tree, pruner, costs = grower.grow(np.arange(len(rows)), effort)
    if alpha is None:
        alphas = costs.stopping[0] * np.geomspace(1, 0.1 / len(rows), _ALPHAS)
        held_out = grower.held_out_costs(alphas, effort) if len(rows) > 1 else np.zeros(1)
        # Without time for a fold, the middle of the range is the safest.
        best = (
            np.argmax(held_out <= held_out.min() * (1 + 1e-9)) if held_out.any() else _ALPHAS // 2
        )
        alpha = float(alphas[best])
        notes = (f"Cross-validation chose an `alpha` of {alpha:.4g}.",)
    pruned = tree.cut_back(pruner.asking(costs, np.array([alpha]))[:, 0])
    return Fit(pruned, notes=notes, sample=sample)


TOP_DOWN = Method(
    "top_down",
    "Splits greedily by information per price, then prunes by cost and complexity.",
    TopDownOptions,
    None,
    _from_dataset,
)
