"""The recursion: V(rows, depth) = min(loss of stopping, min over splits of price + V + V)."""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import (
    NOTHING,
    best_decision,
    least_risk,
    next_on_way,
    own_cost,
    price,
    risk_of,
    total_of,
)
from asknext.kernels.jit import TOLERANCE, Flags, Ints, beats, inlined, is_raised, kernel, spliced
from asknext.kernels.memo import ABSENT, CHOICE, COST, Memo, acquire, add, find, release
from asknext.kernels.optimal.bitsets import outcome_costs, select, weigh
from asknext.kernels.optimal.node import (
    TRIED,
    UNLIMITED,
    Node,
    Rules,
    Work,
    appraise,
    identify,
    least_promising,
    loss_bound,
    most_promising,
    run_of,
    survey,
    tighten,
)
from asknext.kernels.optimal.packing import pack
from asknext.kernels.optimal.pairs import best_of_two
from asknext.kernels.sample import Draft, Sample, add_split, has_room

# In place of a column: nothing is below the limit, and the cost is a lower bound.
BOUND = -2


class Best(NamedTuple):
    """The state of a node's search."""

    cost: float  # to beat
    column: int
    bound: float  # the least that any option tried so far could cost


@inlined
def _toll(rules: Rules, work: Work, level: int, feature: int, gapped: bool) -> float:
    """What a question costs a node's rows, with the loss of those that stop for a gap."""
    if work.known[feature]:
        return 0.0
    if next_on_way(rules.tariff, work.known, feature) != feature:
        return np.inf
    mass = work.mass[level]
    toll = price(rules.tariff, work.known, feature) * total_of(mass)
    toll += outcome_costs(rules.columns, rules.tariff, work.sets, level, feature)
    if gapped:
        weigh(rules.columns, work.sets, level, rules.columns.measured[feature], work.side[0])
        toll += risk_of(rules.losses, work.side[0], best_decision(rules.losses, mass))
    return toll


@inlined
def _enables(rules: Rules, known: Flags, feature: int) -> bool:
    """Whether asking for a feature now, without a split, could make anything cheaper."""
    if known[feature] or rules.always_enables[feature]:
        return not known[feature]
    helps = False
    for other in rules.enablers:
        before = own_cost(rules.tariff, known, other)
        known[feature] = True
        helps |= not known[other] and own_cost(rules.tariff, known, other) < before
        known[feature] = False
    return helps


@inlined
def _may_enable(rules: Rules, known: Flags) -> bool:
    """A quick test that is true if any feature `_enables`."""
    possible = False
    for feature in rules.enablers:
        if not known[feature]:
            possible |= rules.always_enables[feature]
            possible |= own_cost(rules.tariff, known, feature) > rules.least_own_cost[feature]
    return possible


@inlined
def _rank(rules: Rules, work: Work, node: Node, risk: float) -> bool:
    """Turn each column's gain into gain per price, which is the order of trying them.

    With no depth limit a split that is paid for never hurts. If there is one, it alone is left
    to try, and the result is True.
    """
    promise, total = work.promise[node.level], total_of(work.mass[node.level])
    feature, bill, paid = NOTHING, 0.0, -1
    for place, column in enumerate(work.active[node.level, : node.splits]):
        if rules.columns.feature[column] != feature:
            feature = rules.columns.feature[column]
            bill = price(rules.tariff, work.known, feature) * total
            paid = place if paid < 0 and work.known[feature] else paid
        promise[place] /= bill + 0.1 * risk
    if paid < 0 or not _only_buys(node):
        return False
    begin, end = run_of(rules, work, node, paid)
    promise[:begin] = TRIED
    promise[end : node.splits] = TRIED
    return True


@inlined
def _only_buys(node: Node) -> bool:
    """Whether all that matters is which feature comes next, and not where it is first split."""
    return node.depth == UNLIMITED and not node.gapped


@inlined
def _below(depth: int) -> int:
    return depth if depth == UNLIMITED else depth - 1


@inlined
def _offer(best: Best, cost: float, column: int) -> Best:
    """Take an option into account. If its `column` is BOUND, its cost is only a lower bound."""
    if column != BOUND and beats(cost, best.cost):
        return Best(cost, column, min(best.bound, cost))
    return Best(best.cost, best.column, min(best.bound, cost))


@inlined
def _share(work: Work, best: Best) -> Best:
    """Trade costs with another thread. The slack lets this one still find that tree, or its tie."""
    if best.column != BOUND:
        work.incumbent[0] = min(work.incumbent[0], best.cost)
    to_beat = work.incumbent[0] * (1 + 100 * TOLERANCE) + 1e-100
    return Best(to_beat, BOUND, best.bound) if to_beat < best.cost else best


@spliced
def _bound_by_outcomes(
    rules: Rules, work: Work, node: Node, begin: int, end: int, room: float
) -> None:
    """Each outcome alone is a small problem, and together they bound every split on a feature."""
    inside = work.inside_bound[node.level]
    for place in range(begin, end):
        limit = room - total_of(inside[begin:end]) + inside[place]
        if beats(inside[place], limit):
            select(rules.columns, work.sets, node.level, work.active[node.level, place], True)
            cost, _ = solve(rules, work, node.level + 1, _below(node.depth), limit)
            inside[place] = max(inside[place], cost)


@spliced
def _bound_by_glance(rules: Rules, work: Work, node: Node, place: int) -> None:
    """With a limit of zero, a search follows the paid splits and then prices the cheapest test."""
    for side, bounds in enumerate((work.inside_bound, work.rest_bound)):
        select(rules.columns, work.sets, node.level, work.active[node.level, place], side == 0)
        cost, _ = solve(rules, work, node.level + 1, node.depth, 0.0)
        bounds[node.level, place] = max(bounds[node.level, place], cost)


@spliced
def _try_split(rules: Rules, work: Work, node: Node, place: int, toll: float, best: Best) -> Best:
    inside, rest = work.inside_bound[node.level], work.rest_bound[node.level]
    column, solved = work.active[node.level, place], True
    for side in (True, False):
        own, other = (inside, rest) if side else (rest, inside)
        solved = solved and beats(toll + inside[place] + rest[place], best.cost)
        if solved:
            select(rules.columns, work.sets, node.level, column, side)
            limit = best.cost - toll - other[place]
            cost, first = solve(rules, work, node.level + 1, _below(node.depth), limit)
            solved = first != BOUND
            own[place] = cost if solved else max(cost, own[place])
    return _offer(best, toll + inside[place] + rest[place], column if solved else BOUND)


@spliced
def _try_feature(rules: Rules, work: Work, node: Node, begin: int, end: int, best: Best) -> Best:
    feature = rules.columns.feature[work.active[node.level, begin]]
    toll, was_known = _toll(rules, work, node.level, feature, node.gapped), work.known[feature]
    ordered, every_split = rules.ordered[feature], not _only_buys(node)
    work.known[feature] = True
    has_outcomes = end - begin > 1 and not (ordered or node.gapped)
    if has_outcomes and every_split and node.depth > 1 and rules.breadth == UNLIMITED:
        _bound_by_outcomes(rules, work, node, begin, end, best.cost - toll)
    for _ in range(min(rules.breadth, end - begin) if every_split else 1):
        place = (
            most_promising(work, node.level, begin, end) if every_split else (begin + end - 1) // 2
        )
        work.promise[node.level, place] = TRIED
        if not node.gapped:
            tighten(work, node.level, begin, end, ordered)
        if not every_split and (was_known or beats(toll, best.cost)):
            _bound_by_glance(rules, work, node, place)
        best = _try_split(rules, work, node, place, toll, best)
    work.promise[node.level, begin:end] = TRIED
    work.known[feature] = was_known
    return best


@spliced
def _try_features(rules: Rules, work: Work, node: Node, best: Best) -> Best:
    for _ in range(min(rules.breadth, node.splits)):
        place = most_promising(work, node.level, 0, node.splits)
        if place < 0:
            break
        if node.level == 0:
            place = least_promising(work, 0, node.splits) if rules.scouts else place
            best = _share(work, best)
        begin, end = run_of(rules, work, node, place)
        best = _try_feature(rules, work, node, begin, end, best)
    return best


@spliced
def _try_asking(rules: Rules, work: Work, node: Node, feature: int, best: Best) -> Best:
    cost, column = _toll(rules, work, node.level, feature, node.gapped), BOUND
    if beats(cost, best.cost):
        select(rules.columns, work.sets, node.level, rules.columns.measured[feature], True)
        if work.sets.size[node.level + 1] == 0:
            return best  # It is a gap in every row.
        work.known[feature] = True
        onward, first = solve(rules, work, node.level + 1, node.depth, best.cost - cost)
        work.known[feature] = False
        cost, column = cost + onward, BOUND if first == BOUND else rules.columns.measured[feature]
    return _offer(best, cost, column)


@spliced
def _branch(rules: Rules, work: Work, node: Node, risk: float, limit: float) -> Best:
    best, level = Best(min(risk, limit), BOUND, np.inf), node.level
    may_enable, forced = _may_enable(rules, work.known), False
    by_pairs = rules.by_pairs and not node.gapped and not (may_enable and rules.enables_last_split)
    if node.depth == 2 and by_pairs:
        active = work.active[level, : node.splits]
        runs = pack(work.pairs.packed, rules.columns, work.sets, level, active)
        cost, column = best_of_two(
            work.pairs, runs, rules.columns, rules.tariff, rules.losses, work.known,
            rules.reprices, not may_enable, active, work.mass[level], best.cost,
        )  # fmt: skip
        best = _offer(best, cost, BOUND if column == NOTHING else column)
    else:
        appraise(rules, work, node)
        forced = _rank(rules, work, node, risk)
        best = _try_features(rules, work, node, best)
    for feature in rules.enablers:
        if may_enable and not forced and _enables(rules, work.known, feature):
            best = _try_asking(rules, work, node, feature, best)
    return best


@inlined
def _recall(memo: Memo, key: Ints) -> tuple[float, int]:
    acquire(memo)
    entry, cost, column = find(memo, key), -np.inf, BOUND
    if entry != ABSENT:
        cost, column = memo.costs[entry, COST], memo.entries[entry, CHOICE]
    release(memo)
    return cost, column


@inlined
def _remember(memo: Memo, key: Ints, cost: float, column: int) -> None:
    """Another thread may have learnt more of the same rows meanwhile."""
    acquire(memo)
    entry = find(memo, key)
    if entry == ABSENT:
        entry = add(memo, key)
    elif memo.entries[entry, CHOICE] != BOUND or (
        column == BOUND and cost < memo.costs[entry, COST]
    ):
        entry = ABSENT
    if entry != ABSENT:
        memo.costs[entry, COST], memo.entries[entry, CHOICE] = cost, column
    release(memo)


@kernel
def solve(rules: Rules, work: Work, level: int, depth: int, limit: float) -> tuple[float, int]:
    """The least cost of a level's rows, and its first column or NOTHING to stop.

    If that is not below the limit, it may return a BOUND instead.
    """
    mass, memo = work.mass[level], work.memo
    weigh(rules.columns, work.sets, level, NOTHING, mass)
    risk = least_risk(rules.losses, mass)
    if depth == 0 or risk <= loss_bound(rules, work.savings, mass, UNLIMITED):
        return risk, NOTHING
    if is_raised(work.stop):
        return np.inf, BOUND
    if level + 2 > len(work.mass):
        work.too_deep[0] = True
        return risk, NOTHING
    rows = identify(rules, work, level, depth)
    cost, column = _recall(memo, work.key[level])
    if column != BOUND or not beats(cost, limit):
        return cost, column

    node = survey(rules, work, level, depth, rows)
    if node.splits == 0:
        return risk, NOTHING
    cost, column, bound = _branch(rules, work, node, risk, limit)
    if is_raised(work.stop):
        return np.inf, BOUND
    if column == BOUND:
        stopping_is_best = risk <= limit or not beats(bound, risk)
        cost, column = (risk, NOTHING) if stopping_is_best else (max(bound, limit), BOUND)
    # A scout tries the root's features in another order, so it may break a tie differently.
    if level > 0 or not rules.scouts:
        _remember(memo, work.key[level], cost, column)
    return cost, column


@kernel
def write_tree(
    rules: Rules, work: Work, sample: Sample, draft: Draft, node: int, level: int, depth: int
) -> float:
    """Solve a level's rows and write the tree. Returns its cost; infinite if it was stopped."""
    columns = rules.columns
    _, column = solve(rules, work, level, depth, np.inf)
    for label, share in enumerate(work.mass[level]):
        draft.mass[node, label] = share
    if column == NOTHING:
        return least_risk(rules.losses, work.mass[level])
    if column == BOUND or not has_room(draft):
        return np.inf
    feature, cut = columns.feature[column], columns.cut[column]
    cost, was_known = _toll(rules, work, level, feature, True), work.known[feature]
    child = add_split(draft, sample, node, feature, cut)
    deeper = depth if cut < 0 else _below(depth)
    work.known[feature] = True
    for side in range(1 if cut < 0 else 2):
        select(columns, work.sets, level, column, side == 0)
        cost += write_tree(rules, work, sample, draft, child + side, level + 1, deeper)
    work.known[feature] = was_known
    return cost
