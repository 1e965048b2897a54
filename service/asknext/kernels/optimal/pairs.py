"""The best tree of two splits, from one count for each pair of columns.

A decision's saving is linear in the rows. So once it is known for the rows inside both columns,
subtraction gives it for the other three quarters.
"""

from typing import Any, NamedTuple

import numpy as np

from asknext.kernels.costs import NOTHING, Losses, Tariff, price, total_of, usual_loss
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints, beats, inlined, kernel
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
from asknext.kernels.optimal.bitsets import Columns
from asknext.kernels.optimal.packing import Packed

# The rows of `Pairs.facts`, which has a place for each column. "Cost" is price less savings.
PRICE = 0
PRICE_NEXT = 1  # once the root in hand is known
WEIGHT = 2  # of the rows inside
INSIDE_COST, REST_COST = 3, 4  # the least so far, by stopping or by one more split
INSIDE_HOPE, REST_HOPE = 5, 6  # the most that two decisions could save
FACTS = 7


class Pairs(NamedTuple):
    """One node, cut down to the columns that split it and the decisions that could suit it."""

    packed: Packed
    facts: FloatTable
    savings: FloatTable  # [decision, place of a column]: on the rows inside
    whole: Floats  # each decision's saving on all the rows
    # A decision's saving is a sum of terms: a run's count times a coefficient.
    term_end: Ints
    term_run: Ints
    coefficient: Floats
    first_run: Ints  # of each class
    both: FloatTable  # [run, lane]: the rows inside both columns
    covered: Flags  # of each LANES columns: whether all have been paired with every later one


class Shape(NamedTuple):
    columns: int
    runs: int
    decisions: int
    total: float  # the weight of the rows
    mirrored: bool  # whether two features cost the same in either order


@inlined
def _list_decisions(pairs: Pairs, losses: Losses, mass: Floats, runs: int) -> tuple[int, bool]:
    """Returns how many are kept, and whether each saves on one class at most."""
    packed, decisions, terms, simple, has_plain = pairs.packed, 0, 0, True, False
    for run in range(runs - 1, -1, -1):
        pairs.first_run[packed.run_label[run]] = run
    for decision in range(len(losses.classes.start) - 1):
        begin, pairs.whole[decisions] = terms, 0.0
        for entry in range(losses.classes.start[decision], losses.classes.start[decision + 1]):
            label, saving = losses.classes.items[entry], losses.saving[entry]
            if mass[label] > 0:
                pairs.whole[decisions] += saving * mass[label]
                simple &= saving > 0 and terms == begin
                run = pairs.first_run[label]
                while run < runs and packed.run_label[run] == label:
                    pairs.term_run[terms], pairs.coefficient[terms] = (
                        run,
                        saving * packed.run_weight[run],
                    )
                    run, terms = run + 1, terms + 1
        # Decisions that save nothing here are all alike.
        if terms > begin or not has_plain:
            has_plain |= terms == begin
            pairs.term_end[decisions] = terms
            decisions += 1
    return decisions, simple


@inlined
def _count_both(pairs: Pairs, runs: int, root: int, column: int) -> None:
    """Fill in `both` for a root, or for all rows if it is negative, and some lanes of columns."""
    bits, word = pairs.packed.bits, np.uint64(0)
    for run in range(runs):
        count = spread(0)
        while word < np.uint64(pairs.packed.run_end[run]):
            rows = bits[word, np.uint64(root)] if root >= 0 else -1
            count, word = count + popcounts(load(bits, word, column) & rows), word + np.uint64(1)
        store(pairs.both, run, 0, to_floats(count))


@inlined
def _saving_on_both(pairs: Pairs, term: Any, decision: int) -> tuple[Lanes, Any]:
    """Takes a decision's first term, and returns its saving and the next decision's first."""
    saving = spread(0.0)
    while term < np.uint64(pairs.term_end[decision]):
        saving = saving + load(pairs.both, pairs.term_run[term], 0) * pairs.coefficient[term]
        term += np.uint64(1)
    return saving, term


@inlined
def _study_columns(pairs: Pairs, shape: Shape) -> None:
    for column in range(0, shape.columns, LANES):
        _count_both(pairs, shape.runs, -1, column)
        weight, term = spread(0.0), np.uint64(0)
        for run in range(shape.runs):
            weight = weight + load(pairs.both, run, 0) * pairs.packed.run_weight[run]
        inside_best = rest_best = spread(-np.inf)
        inside_second = rest_second = spread(0.0)
        for decision in range(shape.decisions):
            inside, term = _saving_on_both(pairs, term, decision)
            rest = spread(pairs.whole[decision]) - inside
            store(pairs.savings, decision, column, inside)
            inside_second = larger(inside_second, smaller(inside_best, inside))
            rest_second = larger(rest_second, smaller(rest_best, rest))
            inside_best, rest_best = larger(inside_best, inside), larger(rest_best, rest)
        store(pairs.facts, WEIGHT, column, weight)
        store(pairs.facts, INSIDE_COST, column, inside_best * -1.0)
        store(pairs.facts, REST_COST, column, rest_best * -1.0)
        store(pairs.facts, INSIDE_HOPE, column, inside_best + inside_second)
        store(pairs.facts, REST_HOPE, column, rest_best + rest_second)


@inlined
def _lower(facts: FloatTable, fact: int, column: int, costs: Lanes) -> None:
    store(facts, fact, column, smaller(costs, load(facts, fact, column)))


@inlined
def _pair_up(pairs: Pairs, shape: Shape, root: int) -> None:
    """Try each column below the root. The same quarters try the root below each column."""
    facts, inside_weight = pairs.facts, pairs.facts[WEIGHT, root]
    rest_weight, root_price = max(shape.total - inside_weight, 1e-300), facts[PRICE, root]
    inside_least, rest_least = spread(facts[INSIDE_COST, root]), spread(facts[REST_COST, root])
    for column in range(0, shape.columns, LANES):
        if column + LANES <= root and pairs.covered[column // LANES]:
            continue
        _count_both(pairs, shape.runs, root, column)
        in_both = root_only = column_only = neither = spread(-np.inf)
        term = np.uint64(0)
        for decision in range(shape.decisions):
            both, term = _saving_on_both(pairs, term, decision)
            in_root = pairs.savings[decision, np.uint64(root)]
            outside_root = load(pairs.savings, decision, column) - both
            in_both = larger(in_both, both)
            root_only = larger(root_only, spread(in_root) - both)
            column_only = larger(column_only, outside_root)
            neither = larger(neither, spread(pairs.whole[decision] - in_root) - outside_root)
        prices = load(facts, PRICE_NEXT, column)
        inside_least = smaller(prices * inside_weight - in_both - root_only, inside_least)
        rest_least = smaller(prices * rest_weight - column_only - neither, rest_least)
        if column > root and shape.mirrored:
            # The root's price once each column is known.
            prices, weights = (
                prices - load(facts, PRICE, column) + root_price,
                load(facts, WEIGHT, column),
            )
            _lower(facts, INSIDE_COST, column, prices * weights - in_both - column_only)
            _lower(
                facts,
                REST_COST,
                column,
                prices * (spread(shape.total) - weights) - root_only - neither,
            )
    facts[INSIDE_COST, root], facts[REST_COST, root] = lowest(inside_least), lowest(rest_least)


@inlined
def _price_columns(
    columns: Columns, tariff: Tariff, known: Flags, active: Ints, out: Floats
) -> float:
    """Returns the least price."""
    feature, bill, least = NOTHING, 0.0, np.inf
    for place, column in enumerate(active):
        if columns.feature[column] != feature:
            feature = columns.feature[column]
            bill = price(tariff, known, feature)
        out[place], least = bill, min(least, bill)
    return least


@kernel
def best_of_two(
    pairs: Pairs,
    runs: int,
    columns: Columns,
    tariff: Tariff,
    losses: Losses,
    known: Flags,
    reprices: Flags,
    mirrored: bool,
    active: Ints,
    mass: Floats,
    limit: float,
) -> tuple[float, int]:
    """The least cost of splitting once or twice, if it is below `limit`, and the first column.

    Otherwise a lower bound on it that is at least the limit. For a packed node without gaps,
    outcome costs, or anything worth asking unsplit for the sake of one split.
    """
    facts, (decisions, simple) = pairs.facts, _list_decisions(pairs, losses, mass, runs)
    shape, usual = (
        Shape(len(active), runs, decisions, total_of(mass), mirrored),
        usual_loss(losses, mass),
    )
    _study_columns(pairs, shape)
    cheapest = _price_columns(columns, tariff, known, active, facts[PRICE])
    for place in range(len(active) + LANES):
        facts[PRICE_NEXT, place] = facts[PRICE, place] if place < len(active) else np.inf
        pairs.covered[place // LANES] = mirrored

    best, choice, bound, end = limit, NOTHING, np.inf, 0
    while end < len(active):
        begin, feature = end, columns.feature[active[end]]
        while end < len(active) and columns.feature[active[end]] == feature:
            end += 1
        bill = facts[PRICE, begin] * shape.total
        repriced = bill < best and reprices[feature] and not known[feature]
        cheapest_next = 0.0 if end - begin > 1 or repriced else cheapest
        if repriced:
            known[feature] = True
            _price_columns(columns, tariff, known, active, facts[PRICE_NEXT])
            known[feature] = False
        facts[PRICE_NEXT, begin:end] = 0.0
        for root in range(begin, end):
            cost = bill + (usual + facts[INSIDE_COST, root] + facts[REST_COST, root])
            hope, weight = bill, facts[WEIGHT, root]
            if simple:
                inside = cheapest_next * weight - facts[INSIDE_HOPE, root]
                rest = cheapest_next * (shape.total - weight) - facts[REST_HOPE, root]
                hope += (
                    usual
                    + min(facts[INSIDE_COST, root], inside)
                    + min(facts[REST_COST, root], rest)
                )
            if hope < best:
                _pair_up(pairs, shape, root)
                hope = cost = bill + (usual + facts[INSIDE_COST, root] + facts[REST_COST, root])
            else:
                pairs.covered[root // LANES] = False
            bound = min(bound, hope)
            if beats(max(cost, 0.0), best):
                best, choice = max(cost, 0.0), active[root]
        for place in range(0 if repriced else begin, len(active) if repriced else end):
            facts[PRICE_NEXT, place] = facts[PRICE, place]
    return (best if choice != NOTHING else max(bound, limit)), choice
