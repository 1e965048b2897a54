"""The recursion: V(rows, depth) = min(loss of stopping, min over splits of price + V + V)."""

import numpy as np

from asknext.kernels.costs import (
    NOTHING,
    best_decision,
    least_risk,
    next_on_way,
    price,
    risk_of,
    total_of,
)
from asknext.kernels.jit import beats, inlined, is_raised, kernel
from asknext.kernels.memo import ABSENT, CHOICE, COST, add, find
from asknext.kernels.optimal.bitsets import outcome_costs, select, weigh
from asknext.kernels.optimal.node import (
    UNLIMITED,
    Rules,
    Work,
    appraise,
    least_loss,
    most_promising,
    run_of,
    survey,
    tighten,
)
from asknext.kernels.optimal.pairs import best_of_two
from asknext.kernels.sample import Draft, Sample, add_split, has_room

# In place of a column: nothing is below the limit, and the cost is a lower bound.
BOUND = -2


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
def _is_plain(rules: Rules, work: Work) -> bool:
    """Whether a question's price is the same for all rows, and nothing need be asked first."""
    plain = len(rules.tariff.surcharges) == 0
    for feature in rules.enablers:
        plain &= work.known[feature]
    return plain


@inlined
def _rank(rules: Rules, work: Work, level: int, count: int, risk: float, free_first: bool) -> None:
    """Turn each column's gain into gain per price, to decide the order of trying them."""
    columns, promise, total = rules.columns, work.promise[level], total_of(work.mass[level])
    feature, bill, paid = NOTHING, 0.0, -1
    for place in range(count):
        if columns.feature[work.active[level, place]] != feature:
            feature = columns.feature[work.active[level, place]]
            bill = price(rules.tariff, work.known, feature) * total
            paid = place if paid < 0 and work.known[feature] else paid
        promise[place] /= bill + 0.1 * risk
    if free_first and paid >= 0:
        begin, end = run_of(rules, work, level, count, paid)
        promise[:begin] = -1.0
        promise[end:count] = -1.0


@kernel
def solve(rules: Rules, work: Work, level: int, depth: int, limit: float) -> tuple[float, int]:
    """The least cost of a level's rows and its first column (NOTHING to stop), or a BOUND."""
    columns, sets, mass = rules.columns, work.sets, work.mass[level]
    weigh(columns, sets, level, NOTHING, mass)
    risk = least_risk(rules.losses, mass)
    if depth == 0 or risk <= least_loss(rules, work, mass, UNLIMITED):
        return risk, NOTHING
    if is_raised(work.stop):
        return np.inf, BOUND
    count, gapped = survey(rules, work, level, depth)
    if count == 0:
        return risk, NOTHING
    entry = find(work.memo, work.key[level])
    if entry != ABSENT:
        cost, choice = work.memo.costs[entry, COST], work.memo.entries[entry, CHOICE]
        if choice != BOUND or not beats(cost, limit):
            return cost, choice

    # `best` is the cost to beat, and `bound` the least that any split passed over could cost.
    best, choice, bound = min(risk, limit), BOUND, np.inf
    active = work.active[level, :count]
    if depth == 2 and not gapped and _is_plain(rules, work):
        bound, column = best_of_two(
            work.pairs, columns, sets, rules.tariff, rules.losses, work.known, rules.reprices,
            level, active, mass, best,
        )  # fmt: skip
        if column != NOTHING:
            best, choice = bound, column
    else:
        # With no depth limit a paid split never hurts, so only what to buy next is a choice.
        buying = depth == UNLIMITED and not gapped
        deeper = depth if depth == UNLIMITED else depth - 1
        inside, rest = work.inside_bound[level], work.rest_bound[level]
        appraise(rules, work, level, count, depth, gapped)
        _rank(rules, work, level, count, risk, buying)
        forced = False
        for _ in range(min(rules.breadth, count)):
            place = most_promising(work, level, 0, count)
            if place < 0:
                break
            begin, end = run_of(rules, work, level, count, place)
            feature = columns.feature[active[place]]
            toll, was_known = _toll(rules, work, level, feature, gapped), work.known[feature]
            ordered, forced = rules.ordered[feature], buying and was_known
            work.known[feature] = True
            if depth > 1 and end - begin > 1 and not (ordered or gapped or buying):
                # Each outcome alone is a small problem, and together they bound every split.
                for place in range(begin, end):
                    room = best - toll - total_of(inside[begin:end]) + inside[place]
                    if beats(inside[place], room) and rules.breadth == UNLIMITED:
                        select(columns, sets, level, active[place], True)
                        inside[place] = max(
                            inside[place], solve(rules, work, level + 1, deeper, room)[0]
                        )
            for _ in range(1 if buying else min(rules.breadth, end - begin)):
                place = (begin + end) // 2 if buying else most_promising(work, level, begin, end)
                work.promise[level, place] = -1.0
                if not gapped:
                    tighten(work, level, begin, end, ordered)
                solved = True
                for side in (True, False):
                    own, other = (inside, rest) if side else (rest, inside)
                    solved = solved and beats(toll + inside[place] + rest[place], best)
                    if solved:
                        select(columns, sets, level, active[place], side)
                        room = best - toll - other[place]
                        cost, first = solve(rules, work, level + 1, deeper, room)
                        solved = first != BOUND
                        own[place] = cost if solved else max(cost, own[place])
                cost = toll + inside[place] + rest[place]
                bound = min(bound, cost)
                if solved and beats(cost, best):
                    best, choice = cost, active[place]
            work.promise[level, begin:end] = -1.0
            work.known[feature] = was_known
        for feature in rules.enablers:
            if forced or work.known[feature]:
                continue
            cost = _toll(rules, work, level, feature, gapped)
            if beats(cost, best):
                work.known[feature] = True
                select(columns, sets, level, columns.measured[feature], True)
                onward, first = solve(rules, work, level + 1, depth, best - cost)
                work.known[feature], cost = False, cost + onward
                if first != BOUND and beats(cost, best):
                    best, choice = cost, columns.measured[feature]
            bound = min(bound, cost)

    if choice == BOUND:
        best, choice = (
            (max(bound, limit), BOUND) if beats(bound, risk) and limit < risk else (risk, NOTHING)
        )
    if is_raised(work.stop):
        return np.inf, BOUND
    entry = add(work.memo, work.key[level]) if entry == ABSENT else entry
    if entry != ABSENT:
        work.memo.costs[entry, COST], work.memo.entries[entry, CHOICE] = best, choice
    return best, choice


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
    deeper = depth if depth == UNLIMITED or cut < 0 else depth - 1
    work.known[feature] = True
    for side in range(1 if cut < 0 else 2):
        select(columns, work.sets, level, column, side == 0)
        cost += write_tree(rules, work, sample, draft, child + side, level + 1, deeper)
    work.known[feature] = was_known
    return cost
