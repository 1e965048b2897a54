"""What the search works out about one set of rows before it branches."""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import Losses, Tariff, least_risk, total_of
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints, IntTable, inlined, kernel
from asknext.kernels.lanes import LANES, load, where_equal
from asknext.kernels.memo import Memo
from asknext.kernels.optimal.bitsets import Columns, RowSets, count_columns, weigh_columns
from asknext.kernels.optimal.pairs import Pairs

UNLIMITED = 1 << 30
TRIED = -1.0  # in place of a promise


class Rules(NamedTuple):
    columns: Columns
    tariff: Tariff
    losses: Losses
    ordered: Flags
    reprices: Flags  # whether knowing a feature changes the terms of another
    enablers: Ints  # the features that may be worth asking without a split
    always_enables: Flags  # as a prerequisite does; a discount helps only until it is had
    least_loss: Floats  # of each class, under its best decision
    enables_last_split: bool  # whether one may pay even with a single split left to make
    least_own_cost: Floats  # of each feature, under its best discount
    by_pairs: bool  # whether prices and losses suit `best_of_two`
    scouts: bool  # starts from the root's least promising feature, to fill the memo for another
    breadth: int  # how many features a node may try; UNLIMITED for a proof


class Work(NamedTuple):
    sets: RowSets
    known: Flags
    memo: Memo
    incumbent: Floats  # the cheapest whole tree that any thread has found
    # One row for each level.
    mass: FloatTable
    key: IntTable
    active: IntTable  # the columns that split the node, feature by feature
    promise: FloatTable  # beside `active`
    inside_bound: FloatTable
    rest_bound: FloatTable
    # Scratch.
    masses: FloatTable  # [class, column], from `weigh_columns`
    counts: IntTable
    side: FloatTable
    savings: Floats
    pairs: Pairs
    too_deep: Flags  # raised if a path was ended for want of levels
    stop: Flags


class Node(NamedTuple):
    level: int
    depth: int  # how many splits may follow
    splits: int  # how many columns are active
    gapped: bool  # whether a feature is measured in only some of its rows


@inlined
def identify(rules: Rules, work: Work, level: int, depth: int) -> int:
    """Fill in `counts` and a level's `key`, and return how many rows it has.

    The columns that hold all or none of the rows identify the set however it was reached. With
    the depth and the known features that still matter, they make the key.
    """
    columns, key, counts = rules.columns, work.key[level], work.counts[0]
    rows, blocks = count_columns(columns, work.sets, level, work.counts), len(counts) // LANES
    key[:] = 0
    key[0] = depth
    for block in range(blocks):
        held = load(work.counts, 0, block * LANES)
        constant = where_equal(held, 0) | where_equal(held, rows) << LANES
        key[1 + (block >> 1)] |= constant << (block & 1) * 2 * LANES
    known_cells = key[1 + (blocks + 1 >> 1) :]
    for feature in range(len(work.known)):
        if work.known[feature]:
            matters = rules.reprices[feature]
            for count in counts[columns.first[feature] : columns.first[feature + 1]]:
                matters |= (count > 0) & (count < rows)
            known_cells[feature >> 6] |= np.int64(matters) << (feature & 63)
    return rows


@inlined
def survey(rules: Rules, work: Work, level: int, depth: int, rows: int) -> Node:
    """Fill in a level's `active`, from the counts that `identify` left."""
    columns, active, counts = rules.columns, work.active[level], work.counts[0]
    splits, gapped = 0, False
    for feature in range(len(work.known)):
        measured, begin, previous = counts[np.uint64(columns.measured[feature])], splits, 0
        gapped |= (measured > 0) & (measured < rows)
        column = columns.first[feature]
        while column < columns.first[feature + 1]:
            count, active[np.uint64(splits)] = counts[np.uint64(column)], column
            splits += (previous < count) & (count < measured)
            previous, column = count * rules.ordered[feature], column + 1
        if splits == begin + 2 and not rules.ordered[feature]:
            splits -= 1  # the two outcomes that are left split alike
    return Node(level, depth, splits, gapped)


@inlined
def loss_bound(rules: Rules, savings: Floats, mass: Floats, depth: int) -> float:
    """A lower bound on the loss of any tree: one of some depth makes few different decisions."""
    losses, floor, usual = rules.losses, 0.0, 0.0
    for label in range(len(mass)):
        floor += mass[label] * rules.least_loss[label]
        usual += mass[label] * losses.usual[label]
    if depth > 12 or 1 << depth >= len(savings):
        return floor
    kept = 0
    for decision in range(len(savings)):
        saving = 0.0
        for entry in range(losses.classes.start[decision], losses.classes.start[decision + 1]):
            saving += max(losses.saving[entry], 0.0) * mass[losses.classes.items[entry]]
        if saving > 0:
            place = kept
            while place > 0 and savings[place - 1] < saving:
                savings[place] = savings[place - 1]
                place -= 1
            savings[place], kept = saving, min(kept + 1, 1 << depth)
    return max(floor, usual - total_of(savings[:kept]))


@inlined
def _sides(work: Work, level: int, column: int) -> None:
    mass = work.mass[level]
    for label in range(len(mass)):
        inside = work.masses[label, column] if mass[label] > 0 else 0.0
        work.side[0, label], work.side[1, label] = inside, max(mass[label] - inside, 0.0)


@inlined
def _purity(mass: Floats) -> float:
    total, squares = 1e-300, 0.0
    for share in mass:
        total, squares = total + share, squares + share * share
    return squares / total


@kernel
def appraise(rules: Rules, work: Work, node: Node) -> None:
    """For each active column: its Gini gain, and a lower bound on the cost of each side."""
    level, before = node.level, _purity(work.mass[node.level])
    weigh_columns(rules.columns, work.sets, level, work.masses)
    for place in range(node.splits):
        _sides(work, level, work.active[level, place])
        gain = _purity(work.side[0]) + _purity(work.side[1]) - before
        work.promise[level, place] = max(gain, 0.0)
        for side, bounds in enumerate((work.inside_bound, work.rest_bound)):
            if node.gapped:
                bounds[level, place] = 0.0
            elif node.depth == 1:
                bounds[level, place] = least_risk(rules.losses, work.side[side])
            else:
                bounds[level, place] = loss_bound(
                    rules, work.savings, work.side[side], node.depth - 1
                )


@inlined
def tighten(work: Work, level: int, begin: int, end: int, ordered: bool) -> None:
    """Pass bounds between the splits of one feature.

    A tree for a set of rows is also a tree for each part of it, so the whole costs at least the
    sum of its parts: the rest of one outcome at least the other outcomes together, and the rows
    below a threshold at least those below a lower one.
    """
    inside, rest = work.inside_bound[level], work.rest_bound[level]
    if ordered:
        for step in range(1, end - begin):
            inside[begin + step] = max(inside[begin + step], inside[begin + step - 1])
            rest[end - 1 - step] = max(rest[end - 1 - step], rest[end - step])
    elif end - begin > 1:
        outcomes = total_of(inside[begin:end])
        for place in range(begin, end):
            rest[place] = max(rest[place], outcomes - inside[place])


@inlined
def run_of(rules: Rules, work: Work, node: Node, place: int) -> tuple[int, int]:
    """The places of the active columns that share a feature with one of them."""
    features, active = rules.columns.feature, work.active[node.level]
    begin, end = place, place + 1
    while begin > 0 and features[active[begin - 1]] == features[active[place]]:
        begin -= 1
    while end < node.splits and features[active[end]] == features[active[place]]:
        end += 1
    return begin, end


@inlined
def most_promising(work: Work, level: int, begin: int, end: int) -> int:
    """The best place that has not been tried, or -1."""
    best, highest = -1, TRIED
    for place in range(begin, end):
        if work.promise[level, place] > highest:
            best, highest = place, work.promise[level, place]
    return best


@inlined
def least_promising(work: Work, level: int, end: int) -> int:
    worst, lowest = -1, np.inf
    for place in range(end):
        if TRIED < work.promise[level, place] <= lowest:
            worst, lowest = place, work.promise[level, place]
    return worst
