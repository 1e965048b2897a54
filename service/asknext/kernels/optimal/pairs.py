"""The best tree of two splits, from one count for each pair of columns.

A decision's saving is linear in the rows. So once it is known for the rows inside both columns,
subtraction gives it for the other three quarters.
"""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import NOTHING, Losses, Tariff, price
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints, IntTable, beats, inlined, kernel
from asknext.kernels.lanes import (
    LANES,
    Lanes,
    larger,
    load,
    lowest,
    popcounts,
    smaller,
    spread,
    store,
    to_floats,
)
from asknext.kernels.optimal.bitsets import Columns, RowSets

# The rows of `Pairs.facts`. "Two" is the most that two decisions could save between them.
PRICE, PRICE_NEXT, WEIGHT, INSIDE_ONE, REST_ONE, INSIDE_TWO, REST_TWO, FACTS = range(8)


class Pairs(NamedTuple):
    """One node, cut down to the columns that split it and the decisions that could suit it."""

    bits: IntTable  # [place of a word, place of a column]
    facts: FloatTable  # [fact, place of a column]
    savings: FloatTable  # [decision, place of a column]: on the rows inside
    whole: Floats  # each decision's saving on all the rows
    term_ends: Ints  # each decision's run of terms
    term_label: Ints
    term_saving: Floats
    # Runs of words with one class and one weight.
    run_ends: Ints
    run_label: Ints
    run_weight: Floats
    both: FloatTable  # [class, lane]: the mass inside both columns


@inlined
def _list_decisions(pairs: Pairs, losses: Losses, mass: Floats) -> tuple[int, bool]:
    """Returns how many are kept, and whether each saves on one class at most."""
    decisions, terms, simple, has_plain = 0, 0, True, False
    for decision in range(len(losses.classes.start) - 1):
        begin, pairs.whole[decisions] = terms, 0.0
        for entry in range(losses.classes.start[decision], losses.classes.start[decision + 1]):
            label, saving = losses.classes.items[entry], losses.saving[entry]
            if mass[label] > 0:
                pairs.term_label[terms], pairs.term_saving[terms] = label, saving
                pairs.whole[decisions] += saving * mass[label]
                simple &= saving > 0 and terms == begin
                terms += 1
        # Decisions that save nothing here are all alike.
        if terms > begin or not has_plain:
            has_plain |= terms == begin
            pairs.term_ends[decisions] = terms
            decisions += 1
    return decisions, simple


@inlined
def _gather(pairs: Pairs, columns: Columns, sets: RowSets, level: int, active: Ints) -> int:
    """Copy the node's bits side by side. Returns how many runs its words make."""
    runs = 0
    for place in range(sets.size[level]):
        word, rows = sets.words[level, place], sets.bits[level, place]
        source, target = columns.bits[word], pairs.bits[place]
        for column in range(len(active)):
            target[column] = source[np.uint64(active[column])] & rows
        label, weight = columns.label[word], columns.weight[word]
        if runs == 0 or pairs.run_label[runs - 1] != label or pairs.run_weight[runs - 1] != weight:
            pairs.run_label[runs], pairs.run_weight[runs] = label, weight
            runs += 1
        pairs.run_ends[runs - 1] = place + 1
    return runs


@inlined
def _count_both(pairs: Pairs, runs: int, root: int, column: int) -> None:
    """Fill in `both` for a root, or for all rows if it is negative, and some lanes of columns."""
    place, mass = 0, spread(0.0)
    for run in range(runs):
        count = spread(0)
        while place < pairs.run_ends[run]:
            rows = pairs.bits[np.uint64(place), np.uint64(root)] if root >= 0 else -1
            count = count + popcounts(load(pairs.bits, place, column) & rows)
            place += 1
        if run > 0 and pairs.run_label[run] != pairs.run_label[run - 1]:
            mass = spread(0.0)
        mass = mass + to_floats(count) * pairs.run_weight[run]
        store(pairs.both, pairs.run_label[run], 0, mass)


@inlined
def _saving_on_both(pairs: Pairs, decision: int) -> Lanes:
    saving = spread(0.0)
    for term in range(pairs.term_ends[decision - 1] if decision else 0, pairs.term_ends[decision]):
        place = np.uint64(term)
        saving = saving + load(pairs.both, pairs.term_label[place], 0) * pairs.term_saving[place]
    return saving


@inlined
def _study_columns(pairs: Pairs, runs: int, decisions: int, count: int) -> None:
    for column in range(0, count, LANES):
        _count_both(pairs, runs, -1, column)
        weight = spread(0.0)
        for run in range(runs):
            if run == 0 or pairs.run_label[run] != pairs.run_label[run - 1]:
                weight = weight + load(pairs.both, pairs.run_label[run], 0)
        inside_best = rest_best = spread(-np.inf)
        inside_second = rest_second = spread(0.0)
        for decision in range(decisions):
            inside = _saving_on_both(pairs, decision)
            rest = spread(pairs.whole[decision]) - inside
            store(pairs.savings, decision, column, inside)
            inside_second = larger(inside_second, smaller(inside_best, inside))
            rest_second = larger(rest_second, smaller(rest_best, rest))
            inside_best, rest_best = larger(inside_best, inside), larger(rest_best, rest)
        store(pairs.facts, WEIGHT, column, weight)
        store(pairs.facts, INSIDE_ONE, column, inside_best)
        store(pairs.facts, REST_ONE, column, rest_best)
        store(pairs.facts, INSIDE_TWO, column, inside_best + inside_second)
        store(pairs.facts, REST_TWO, column, rest_best + rest_second)


@inlined
def _second_splits(
    pairs: Pairs, runs: int, decisions: int, count: int, root: int, weights: tuple[float, float]
) -> tuple[float, float]:
    """For each side of a root, the least of price less savings over all second splits."""
    inside_least = rest_least = spread(np.inf)
    for column in range(0, count, LANES):
        _count_both(pairs, runs, root, column)
        in_both = root_only = column_only = neither = spread(-np.inf)
        for decision in range(decisions):
            both, in_root = _saving_on_both(pairs, decision), pairs.savings[decision, root]
            outside_root = load(pairs.savings, decision, column) - both
            in_both = larger(in_both, both)
            root_only = larger(root_only, spread(in_root) - both)
            column_only = larger(column_only, outside_root)
            neither = larger(neither, spread(pairs.whole[decision] - in_root) - outside_root)
        prices = load(pairs.facts, PRICE_NEXT, column)
        inside_least = smaller(prices * weights[0] - in_both - root_only, inside_least)
        rest_least = smaller(prices * weights[1] - column_only - neither, rest_least)
    return lowest(inside_least), lowest(rest_least)


@inlined
def _price_columns(
    columns: Columns, tariff: Tariff, known: Flags, active: Ints, out: Floats
) -> None:
    feature, bill = NOTHING, 0.0
    for place, column in enumerate(active):
        if columns.feature[column] != feature:
            feature = columns.feature[column]
            bill = price(tariff, known, feature)
        out[place] = bill


@kernel
def best_of_two(
    pairs: Pairs,
    columns: Columns,
    sets: RowSets,
    tariff: Tariff,
    losses: Losses,
    known: Flags,
    reprices: Flags,
    level: int,
    active: Ints,
    mass: Floats,
    limit: float,
) -> tuple[float, int]:
    """The least cost of splitting once or twice, if it is below `limit`, and the first column.

    Otherwise a lower bound on it that is at least the limit. For nodes without gaps, pending
    prerequisites or outcome costs.
    """
    count, facts = len(active), pairs.facts
    decisions, simple = _list_decisions(pairs, losses, mass)
    runs = _gather(pairs, columns, sets, level, active)
    _study_columns(pairs, runs, decisions, count)
    _price_columns(columns, tariff, known, active, facts[PRICE])
    facts[PRICE_NEXT, count : count + LANES] = np.inf
    total, usual = 0.0, 0.0
    for label in range(len(mass)):
        total, usual = total + mass[label], usual + mass[label] * losses.usual[label]

    best, choice, bound, priced, cheapest = limit, NOTHING, np.inf, NOTHING, 0.0
    for root in range(count):
        feature, start = columns.feature[active[root]], facts[PRICE, root] * total + usual
        if facts[PRICE, root] * total >= best:
            bound = min(bound, facts[PRICE, root] * total)
            continue
        if feature != priced:
            priced, was_known, cheapest = feature, known[feature], np.inf
            known[feature] = True
            if reprices[feature] and not was_known:
                _price_columns(columns, tariff, known, active, facts[PRICE_NEXT])
            else:
                for place in range(count):
                    same = columns.feature[np.uint64(active[place])] == feature
                    facts[PRICE_NEXT, place] = 0.0 if same else facts[PRICE, place]
            known[feature] = was_known
            if (root == 0 or columns.feature[active[root - 1]] != feature) and (
                root + 1 == count or columns.feature[active[root + 1]] != feature
            ):
                facts[PRICE_NEXT, root] = np.inf  # its only column cannot split again
            for place in range(0, count, LANES):
                cheapest = min(cheapest, lowest(load(facts, PRICE_NEXT, place)))
        weights = facts[WEIGHT, root], max(total - facts[WEIGHT, root], 1e-300)
        inside, rest = -facts[INSIDE_ONE, root], -facts[REST_ONE, root]
        cost, hope = start + inside + rest, -np.inf
        if simple:
            hope = start + min(inside, cheapest * weights[0] - facts[INSIDE_TWO, root])
            hope += min(rest, cheapest * weights[1] - facts[REST_TWO, root])
        if hope < min(best, cost):
            second = _second_splits(pairs, runs, decisions, count, root, weights)
            hope = cost = start + min(inside, second[0]) + min(rest, second[1])
        bound = min(bound, hope)
        if beats(max(cost, 0.0), best):
            best, choice = max(cost, 0.0), active[root]
    return (best if choice != NOTHING else max(bound, limit)), choice
