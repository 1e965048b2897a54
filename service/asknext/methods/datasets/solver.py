"""Pack rows for `kernels.optimal`, and give each thread a workspace."""

import math

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree, ranks
from asknext.errors import TooLarge
from asknext.kernels import memo
from asknext.kernels.costs import offsets, reprices
from asknext.kernels.jit import Flags
from asknext.kernels.lanes import LANES
from asknext.kernels.optimal import bitsets, node, packing, pairs, search
from asknext.kernels.optimal.node import UNLIMITED
from asknext.kernels.sample import Sample, new_draft
from asknext.methods.datasets.enablers import discounts_pay_at_once, find_enablers
from asknext.methods.datasets.greedy import Grown

# The search recurses once for each level, on a thread with a stack of this size.
MOST_LEVELS, STACK_BYTES = 2_200, 64 * 2**20


def _columns(
    problem: Problem, rows: Rows, sample: Sample, own_measured: Flags, memory: int
) -> bitsets.Columns:
    """Features outside `own_measured` have no gaps, and share one `measured` column."""
    bins = np.diff(sample.first_bin) - 1
    has_outcome_costs = np.diff(problem.tariff.first_surcharge) > 0
    splits = np.where(has_outcome_costs | (~problem.numeric & (bins > 2)), bins, bins - 1)
    first, features = offsets(splits), np.arange(len(bins))
    owners, owner_of = np.unique(
        np.where(own_measured, features, own_measured.argmin()), return_inverse=True
    )
    feature = np.concatenate([np.repeat(features, splits), owners])
    cut = np.concatenate([ranks(splits), np.full(len(owners), -1)])

    weights = sample.mass[np.arange(len(rows)), rows.labels]
    # Alike rows side by side leave more words empty once the search has split them,
    # which it does mostly on cheap features.
    alike = np.zeros(len(rows), dtype=np.uint16)
    cheap_first = np.argsort(problem.least_own_costs, kind="stable")
    for place in cheap_first[np.cumsum(np.log2(bins[cheap_first] + 1)) < 16]:
        alike = alike * np.uint16(bins[place] + 1) + sample.bins[place]
    order = np.lexsort((alike, weights, rows.labels.astype(np.uint16)))
    labels, weights = rows.labels[order], weights[order]
    new_run = np.append(True, (np.diff(labels) != 0) | (np.diff(weights) != 0))
    place_in_run = np.arange(len(rows)) - np.flatnonzero(new_run)[new_run.cumsum() - 1]
    starts = np.flatnonzero(place_in_run % 64 == 0)

    width = -(-len(feature) // LANES) * LANES
    if 8 * 6 * len(starts) * width > memory:
        raise TooLarge(
            f"`exact` would need more memory than a build may use for {len(rows):,} rows and "
            f"{len(feature):,} possible splits. Lower `intervals`, or use the method `auto`."
        )
    bits = np.zeros((len(starts), width), dtype=np.int64)
    filled = np.int64(-1).view(np.uint64) >> (64 - np.diff(starts, append=len(rows))).astype(
        np.uint64
    )
    columns = bitsets.Columns(
        bits,
        filled.view(np.int64),
        labels[starts],
        weights[starts],
        feature,
        cut,
        first,
        first[-1] + owner_of,
    )
    bitsets.set_bits(
        sample, columns, order, np.append(starts, len(rows)), np.empty(bins.max() + 1, np.int64)
    )
    return columns


def make_rules(problem: Problem, rows: Rows, sample: Sample, memory: int) -> node.Rules:
    has_gaps = sample.bins.max(axis=1) == np.diff(sample.first_bin) - 1
    enablers, always_enables = find_enablers(problem.tariff, has_gaps.any())
    own_measured = has_gaps | np.isin(np.arange(len(has_gaps)), enablers)
    return node.Rules(
        columns=_columns(problem, rows, sample, own_measured, memory),
        tariff=problem.tariff,
        losses=problem.losses,
        ordered=problem.numeric,
        reprices=reprices(problem.tariff),
        enablers=enablers,
        always_enables=always_enables,
        least_loss=problem.loss.min(axis=1),
        enables_last_split=bool(always_enables.any())
        or (len(enablers) > 0 and discounts_pay_at_once(problem.tariff)),
        least_own_cost=problem.least_own_costs,
        by_pairs=not (len(problem.tariff.surcharges) or problem.has_vast_losses),
        scouts=False,
        breadth=UNLIMITED,
    )


def _pairs(problem: Problem, columns: bitsets.Columns) -> pairs.Pairs:
    (words, width), (classes, decisions) = columns.bits.shape, problem.loss.shape
    terms = int(np.bincount(columns.label, minlength=classes)[problem.losses.classes.items].sum())
    packed = packing.Packed(
        bits=np.zeros((words, width), np.int64),
        run_end=np.empty(words, np.int64),
        run_label=np.empty(words, np.int64),
        run_weight=np.empty(words),
        wide=np.empty((words + 1, width), np.int64),
        movers=np.empty(packing.ROUNDS, np.int64),
    )
    return pairs.Pairs(
        packed=packed,
        facts=np.zeros((pairs.FACTS, width + LANES)),
        savings=np.empty((decisions, width)),
        whole=np.empty(decisions + 1),
        term_end=np.empty(decisions, np.int64),
        term_run=np.empty(terms, np.int64),
        coefficient=np.empty(terms),
        first_run=np.empty(classes, np.int64),
        both=np.empty((words, LANES)),
        covered=np.empty(width // LANES + 1, np.bool_),
    )


class Solver:
    """One thread's search over all the rows."""

    def __init__(
        self,
        problem: Problem,
        sample: Sample,
        rules: node.Rules,
        depth: int,
        memory: int,
        stop: Flags,
    ) -> None:
        self._problem, self._sample, self._rules, self._depth = problem, sample, rules, depth
        columns, (classes, decisions) = rules.columns, problem.loss.shape
        words, width = columns.bits.shape
        longest_path = min(depth, len(sample.mass), int(columns.first[-1])) + len(rules.enablers)
        levels = min(longest_path + 2, MOST_LEVELS, max(memory // (64 * (width + words)), 4))
        sets = bitsets.RowSets(np.empty(levels, np.int64), *np.empty((2, levels, words), np.int64))
        sets.size[0], sets.words[0], sets.bits[0] = words, np.arange(words), columns.rows
        key_length = 1 + math.ceil(width / (2 * LANES)) + math.ceil(len(problem.features) / 64)
        self._work = node.Work(
            sets=sets,
            known=problem.no_features(),
            memo=memo.new_memo(key_length, memory // 2),
            incumbent=np.full(1, np.inf),
            mass=np.empty((levels, classes)),
            key=np.empty((levels, key_length), np.int64),
            active=np.empty((levels, width), np.int64),
            promise=np.empty((levels, width)),
            inside_bound=np.empty((levels, width)),
            rest_bound=np.empty((levels, width)),
            masses=np.empty((classes, width)),
            counts=np.empty((1, width), np.int64),
            side=np.empty((2, classes)),
            savings=np.empty(decisions),
            pairs=_pairs(problem, columns),
            too_deep=np.zeros(1, dtype=np.bool_),
            stop=stop,
        )

    def best_tree(self, breadth: int = UNLIMITED) -> Grown | None:
        """The best tree that tries so many features at each node. None if it was stopped."""
        if breadth != UNLIMITED:
            memo.clear(self._work.memo)
            self._work.incumbent[0] = np.inf
        rules, sample = self._rules._replace(breadth=breadth), self._sample
        leaves = min(len(sample.mass), 2 ** min(self._depth, 40))
        draft = new_draft((2 + len(rules.enablers)) * leaves + 2, sample.mass.shape[1])
        cost = search.write_tree(rules, self._work, sample, draft, 0, 0, self._depth)
        return None if cost == np.inf else Grown(cost, Tree.from_draft(self._problem, draft))

    def scout_for(self, other: "Solver") -> None:
        """Search from the other end of the root's features, leaving the results in its memo."""
        theirs = other._work
        work = self._work._replace(
            memo=theirs.memo, incumbent=theirs.incumbent, too_deep=theirs.too_deep
        )
        search.solve(self._rules._replace(scouts=True), work, 0, self._depth, np.inf)

    @property
    def reached_every_depth(self) -> bool:
        return not self._work.too_deep[0]

    def bound(self, limit: float) -> float:
        """The optimum if it is below the limit, else a lower bound. Infinite if it was stopped."""
        return search.solve(self._rules, self._work, 0, self._depth, limit)[0]
