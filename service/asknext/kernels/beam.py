"""Depth-first search of a definition's states, with a memo, for when not all can be visited.

The recursion is that of `dense`, narrowed in the ways that a `Breadth` allows. Most orders of
asking lead to the same few states, so the memo makes a wide search far cheaper than its tree.
"""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import (
    NOTHING,
    Losses,
    Tariff,
    affordable,
    items_of,
    least_risk,
    next_on_way,
    price,
    price_each,
    price_with_prerequisites,
    surcharge,
    take_best,
    total_of,
)
from asknext.kernels.jit import (
    CodeTable,
    Flags,
    Floats,
    FloatTable,
    Ints,
    IntTable,
    Singles,
    SingleTable,
    beats,
    inlined,
    is_raised,
    kernel,
    long_loop_kernel,
    x_log_x,
)
from asknext.kernels.lattices import Lattices, row_after, row_of, update_mass
from asknext.kernels.memo import ABSENT, CHOICE, COST, GUESS, Memo, add, find
from asknext.kernels.walk import PLAN

# Places in `Search.outcome`: whether a choice was passed over, and whether the search gave up.
NARROWED, ABANDONED = range(2)
WIDEN_FACTOR = 3.0
# Rates fall as the best features are used up. With this, guesses are about right on average.
_TAIL_FACTOR = 2.0


class Breadth(NamedTuple):
    """How widely to search. A state matters by its loss of stopping times its probability."""

    floor: float  # a state that matters less is not searched
    widen_above: float  # above this, a second feature is tried, and one more at each WIDEN_FACTOR
    by_steps: bool = False  # the allowance counts questions, not money, and every feature is tried


class Search(NamedTuple):
    lattices: Lattices
    tariff: Tariff
    losses: Losses
    key_cell: Ints  # a known feature adds (its outcome + 1) times its `key_unit` to this cell
    key_unit: Ints
    reprices: Flags  # whether knowing a feature changes the terms of another
    emphasis: Floats  # what each class counts for in information
    hope: Floats  # a rate that a feature may have with others, relative to the best alone
    first_outcome: Ints
    # The state being searched.
    known: Flags
    barred: Flags
    rows: Ints  # of each block
    key: Ints  # its first cell holds the bits of the allowance
    likelihood: SingleTable  # [class, outcome], given what is known
    noise: SingleTable  # [class, feature]: the entropy of `likelihood`
    # One row for each depth.
    mass: FloatTable
    prices: FloatTable
    ranked: IntTable
    # Scratch.
    mixed: Singles
    gain: Singles
    score: Floats
    memo: Memo
    outcome: Flags
    stop: Flags


@kernel
def condition(search: Search, block: int) -> None:
    """Bring a block's likelihoods up to date with what is known of it."""
    lattices, row = search.lattices, search.rows[block]
    for feature in items_of(lattices.members, block):
        if search.known[feature]:
            continue
        for label in range(len(search.noise)):
            given, noise = lattices.table[row, label], 0.0
            for outcome in range(lattices.width[feature]):
                joint = lattices.table[row_after(lattices, row, feature, outcome), label]
                chance = joint / given if given > 0 else 0.0
                search.likelihood[label, search.first_outcome[feature] + outcome] = chance
                noise -= x_log_x(chance)
            search.noise[label, feature] = noise


@kernel
def condition_all(search: Search) -> None:
    for block in range(len(search.rows)):
        condition(search, block)


@long_loop_kernel
def _score(search: Search, mass: Floats, prices: Floats) -> float:
    """Each feature's information about the class per price; negative if it cannot be asked.

    Returns the entropy of the class.
    """
    mixed, gain, tariff = search.mixed, search.gain, search.tariff
    mixed[:] = 0
    gain[:] = 0
    total, entropy = 1e-300, 0.0
    for label in range(len(mass)):
        total += mass[label] * search.emphasis[label]
    for label in range(len(mass)):
        share = np.float32(mass[label] * search.emphasis[label] / total)
        if share > 1e-7:
            entropy -= x_log_x(share)
            likelihood, noise = search.likelihood[label], search.noise[label]
            for outcome in range(len(mixed)):
                mixed[outcome] += share * likelihood[outcome]
            for feature in range(len(gain)):
                gain[feature] -= share * noise[feature]
    for feature in range(len(gain)):
        search.score[feature] = prices[feature]
    if len(tariff.surcharges):
        for feature in range(len(gain)):
            for outcome in range(search.lattices.width[feature]):
                chance = mixed[search.first_outcome[feature] + outcome]
                search.score[feature] += chance * surcharge(tariff, feature, outcome)
    for outcome in range(len(mixed)):
        mixed[outcome] = x_log_x(mixed[outcome])
    for feature in range(len(gain)):
        for outcome in range(search.first_outcome[feature], search.first_outcome[feature + 1]):
            gain[feature] -= mixed[np.uint64(outcome)]
    for feature in range(len(gain)):
        # Information this small is rounding, which a price of zero would blow up.
        rate = (gain[feature] if gain[feature] > 2e-6 else 0.0) / (search.score[feature] + 1e-200)
        search.score[feature] = rate if prices[feature] < np.inf else -1.0
    return max(entropy, 0.0)


@inlined
def _tail(score: Floats, entropy: float) -> float:
    """A guess at what finishing will cost: the entropy left, bought at the best few rates."""
    rate = 1e-200
    for _ in range(3):
        rate += min(take_best(score)[1], 1e100) / 3
    return _TAIL_FACTOR * entropy / rate


@inlined
def _shortlist(search: Search, breadth: Breadth, depth: int, stop: float, allowance: float) -> int:
    """Write the features to try into `ranked`, and return how many there are."""
    mass, prices, ranked = search.mass[depth], search.prices[depth], search.ranked[depth]
    tariff, total, count = search.tariff, total_of(mass), 0
    if breadth.by_steps:
        for feature in range(len(prices)):
            if prices[feature] < np.inf and next_on_way(tariff, search.known, feature) == feature:
                ranked[count] = feature
                count += 1
        return count
    _score(search, mass, prices)
    for feature in range(len(prices)):
        if prices[feature] * total >= stop:
            search.score[feature] = -1.0
    matters = breadth.widen_above
    for _ in range(len(prices)):
        feature, rate = take_best(search.score)
        if feature == NOTHING:
            break
        if allowance < np.inf and not affordable(
            price_with_prerequisites(tariff, search.known, search.barred, feature, True), allowance
        ):
            continue
        if count > 0:
            if stop < matters:
                search.outcome[NARROWED] = True
                break
            matters *= WIDEN_FACTOR
        else:
            for other, hope in enumerate(search.hope):
                if hope > 0 and search.score[other] >= 0:
                    search.score[other] = max(search.score[other], hope * (rate + 1e-100))
        ranked[count] = next_on_way(tariff, search.known, feature)
        count += 1
    return count


@inlined
def _rounded_bits(allowance: float) -> int:
    """Paying the same prices in another order changes only the last few."""
    return int(np.float64(allowance).view(np.int64) + (1 << 11)) >> 12


@kernel
def value(
    search: Search, breadth: Breadth, depth: int, allowance: float
) -> tuple[float, float, int]:
    """The best policy found from the state at a depth: a guess, a cost and its first step.

    Choices go by the guess, which credits states under the floor with what asking on might save.
    The cost is that of stopping in them, so it can really be had.
    """
    lattices, mass, prices = search.lattices, search.mass[depth], search.prices[depth]
    total, stop, cheapest = total_of(mass), least_risk(search.losses, mass), np.inf
    for feature in range(len(prices)):
        cheapest = min(cheapest, prices[feature])
    can_ask = allowance >= 1 if breadth.by_steps else affordable(cheapest, allowance)
    if stop == 0 or stop <= cheapest * total or not can_ask:
        return stop, stop, NOTHING
    if stop < breadth.floor:
        search.outcome[NARROWED] = True
        return min(stop, total * _tail(search.score, _score(search, mass, prices))), stop, PLAN
    search.key[0] = _rounded_bits(allowance)
    entry = find(search.memo, search.key)
    if entry != ABSENT:
        costs = search.memo.costs[entry]
        return costs[GUESS], costs[COST], search.memo.entries[entry, CHOICE]
    if search.outcome[ABANDONED] or is_raised(search.stop):
        search.outcome[ABANDONED] = True
        return stop, stop, PLAN

    best, best_cost, choice = stop, stop, NOTHING
    child_mass, child_prices = search.mass[depth + 1], search.prices[depth + 1]
    for feature in search.ranked[depth, : _shortlist(search, breadth, depth, stop, allowance)]:
        block = lattices.block[feature]
        row, shared = search.rows[block], len(items_of(lattices.members, block)) > 1
        asking = price(search.tariff, search.known, feature)
        guess = cost = asking * total
        search.known[feature] = True
        if search.reprices[feature]:
            price_each(search.tariff, search.known, search.barred, child_prices)
        else:
            for other in range(len(prices)):
                child_prices[other] = prices[other]
            child_prices[feature] = np.inf
        for outcome in range(lattices.width[feature]):
            if guess >= best:
                break
            search.rows[block] = row_after(lattices, row, feature, outcome)
            update_mass(lattices, row, search.rows[block], mass, child_mass)
            if shared and not breadth.by_steps:
                condition(search, block)
            extra = surcharge(search.tariff, feature, outcome)
            left = allowance - (1.0 if breadth.by_steps else asking + extra)
            cell, part = search.key_cell[feature], (outcome + 1) * search.key_unit[feature]
            search.key[cell] += part
            extra *= total_of(child_mass)
            onward = value(search, breadth, depth + 1, left)
            guess, cost = guess + extra + onward[0], cost + extra + onward[1]
            search.key[cell] -= part
        search.known[feature], search.rows[block] = False, row
        if shared and not breadth.by_steps:
            condition(search, block)
        if beats(guess, best):
            best, best_cost, choice = guess, cost, feature
        if search.outcome[ABANDONED]:
            break

    search.key[0] = _rounded_bits(allowance)
    entry = add(search.memo, search.key)
    if entry == ABSENT:
        search.outcome[ABANDONED] = True
    else:
        search.memo.costs[entry, GUESS], search.memo.costs[entry, COST] = best, best_cost
        search.memo.entries[entry, CHOICE] = choice
    return best, best_cost, choice


@kernel
def search_each(
    search: Search,
    breadth: Breadth,
    allowance: float,
    digits: CodeTable,
    masses: FloatTable,
    guesses: Floats,
    costs: Floats,
    chosen: Ints,
) -> None:
    """`value` for each of some states. Once the memo or the time is used up, new states stop."""
    lattices = search.lattices
    for state in range(len(digits)):
        search.key[:] = 0
        for feature, digit in enumerate(digits[state]):
            search.known[feature] = digit < lattices.width[feature]
            if search.known[feature]:
                search.key[search.key_cell[feature]] += (digit + 1) * search.key_unit[feature]
        for block in range(len(search.rows)):
            search.rows[block] = row_of(lattices, block, digits[state])
            if len(items_of(lattices.members, block)) > 1 and not breadth.by_steps:
                condition(search, block)
        for label in range(masses.shape[1]):
            search.mass[0, label] = masses[state, label]
        price_each(search.tariff, search.known, search.barred, search.prices[0])
        guesses[state], costs[state], chosen[state] = value(search, breadth, 0, allowance)
