"""The exact policy of a definition, by a dynamic programme over every state of knowledge.

With P(y) the probability of knowing y and R(y) the loss of stopping there, both unnormalised:

    V(y) = min(R(y), min over unmeasured f of  price(f | y) P(y) + sum over z of V(y + {f = z}))

States lie in one array in mixed radix, with "unmeasured" as each feature's largest digit, so a
state comes after all that it depends on. The array is filled a strip at a time: the least
significant (inner) features vary along a strip, and the outer ones combine whole strips in
vector lanes. Outcome costs already incurred are carried in R, so no price depends on an outcome.
"""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import NOTHING, Losses, Tariff, affordable, next_on_way, price, surcharge
from asknext.kernels.jit import (
    CodeTable,
    Flags,
    Floats,
    FloatTable,
    Ints,
    IntTable,
    beats,
    inlined,
    is_raised,
    kernel,
)
from asknext.kernels.lanes import LANES, Lanes, larger, load, smaller, spread, store
from asknext.kernels.lattices import Lattices


class Layout(NamedTuple):
    """Where each state lies. An axis is a feature's place in `features`."""

    features: Ints  # least significant first
    stride: Ints
    inner: int  # how many axes vary along a strip
    prices: FloatTable  # [bit set of measured axes, axis]; infinite if it may not be asked
    price_varies: Flags  # whether an axis's price depends on what is known
    budget: float
    spent: Floats  # [bit set of measured axes]: the prices of the dearest order within the budget
    strip_mass: FloatTable  # [class, place]: the prior times the inner features' likelihood
    strip_measured: Ints
    strip_sunk: FloatTable  # one row: the outcome costs of the inner features
    # Every way to ask an inner feature, in an order that finishes a place before it is read:
    # the place, its first child, the step to the next, its measured axes, and the axis asked.
    strip_moves: CodeTable


class Scratch(NamedTuple):
    digits: Ints
    rows: Ints
    weight: Floats  # the outer features' likelihood
    questions: IntTable  # for each open outer axis: itself, its stride in strips, its first child
    prices: FloatTable  # [axis, place]
    total: FloatTable


@kernel
def tabulate_prices(tariff: Tariff, known: Flags, layout: Layout) -> bool:
    """Returns whether `spent` is right for every order of asking."""
    spent, budget, one_bill = layout.spent, layout.budget, True
    spent[:] = np.inf
    spent[0] = 0.0
    for measured, prices in enumerate(layout.prices):
        for axis, feature in enumerate(layout.features):
            known[feature] = measured >> axis & 1
        for axis, feature in enumerate(layout.features):
            if measured and not layout.price_varies[axis]:
                prices[axis] = layout.prices[0, axis]
            elif next_on_way(tariff, known, feature) == feature:
                prices[axis] = price(tariff, known, feature)
            else:
                prices[axis] = np.inf
            if budget < np.inf and not known[feature]:
                bill, other = spent[measured] + prices[axis], spent[measured | 1 << axis]
                if not affordable(bill, budget):
                    prices[axis] = np.inf
                elif other == np.inf:
                    spent[measured | 1 << axis] = bill
                else:
                    one_bill &= affordable(max(bill, other), min(bill, other))
                    spent[measured | 1 << axis] = max(bill, other)
    return one_bill


@inlined
def _read_outer(
    lattices: Lattices, tariff: Tariff, layout: Layout, scratch: Scratch, strip: int
) -> tuple[int, float]:
    """Set a strip's digits and class weights. Returns its measured axes and sunk outcome costs."""
    measured, sunk = 0, 0.0
    for axis in range(layout.inner, len(layout.features)):
        block = lattices.block[layout.features[axis]]
        scratch.rows[block] = lattices.first_row[block]
    scratch.weight[:] = 1.0
    for axis in range(layout.inner, len(layout.features)):
        feature = layout.features[axis]
        block = lattices.block[feature]
        strip, digit = divmod(strip, lattices.width[feature] + 1)
        scratch.digits[axis] = digit
        scratch.rows[block] += digit * lattices.stride[feature]
        if digit < lattices.width[feature]:
            measured |= 1 << axis
            sunk += surcharge(tariff, feature, digit)
        if feature == lattices.members.items[lattices.members.start[block]]:
            for label in range(len(scratch.weight)):
                scratch.weight[label] *= lattices.table[scratch.rows[block], label]
    return measured, sunk


@inlined
def _stop_costs(
    losses: Losses, layout: Layout, weight: Floats, sunk: float, place: int
) -> tuple[Lanes, Lanes]:
    """The probability of some lanes of states, and `least_risk` plus their sunk costs."""
    total, usual, most = spread(0.0), spread(0.0), spread(-np.inf)
    for label in range(len(weight)):
        mass = load(layout.strip_mass, label, place) * weight[label]
        total, usual = total + mass, usual + mass * losses.usual[label]
    entry = np.uint64(0)
    for end in losses.classes.start[1:]:
        saving = spread(0.0)
        while entry < np.uint64(end):
            label = losses.classes.items[entry]
            mass = load(layout.strip_mass, label, place) * weight[np.uint64(label)]
            saving, entry = saving + mass * losses.saving[entry], entry + np.uint64(1)
        most = larger(most, saving)
    return total, larger(usual - most, 0.0) + total * (load(layout.strip_sunk, 0, place) + sunk)


@inlined
def _price_outer(layout: Layout, scratch: Scratch, measured: int, axis: int) -> None:
    """Lay an outer feature's price along the strip, unless it is there already."""
    prices, along = layout.prices[measured:], scratch.prices[axis]
    if layout.price_varies[axis] or along[0] != prices[layout.strip_measured[0], axis]:
        for place, inner in enumerate(layout.strip_measured):
            along[place] = prices[np.uint64(inner), axis]


@inlined
def _bar_overspent(layout: Layout, here: Floats, measured: int, sunk: float) -> None:
    """A state whose outcome costs break the budget is never risked."""
    for place, inner in enumerate(layout.strip_measured):
        bill = layout.spent[measured | inner] + sunk + layout.strip_sunk[0, place]
        if not affordable(bill, layout.budget):
            here[place] = np.inf


@inlined
def _ask_inner(layout: Layout, total: Floats, here: Floats, measured: int) -> None:
    # Unsigned indices spare the checks for negative ones, which would double this loop's time.
    moves, prices = layout.strip_moves, layout.prices[measured:]
    for move in range(len(moves)):
        place, child, step = moves[move, 0], moves[move, 1], moves[move, 2]
        cost = prices[moves[move, 3], moves[move, 4]] * total[place] + here[child]
        child += step
        if child < place:
            cost += here[child]
            while child + step < place:
                child += step
                cost += here[child]
        here[place] = cost if cost < here[place] else here[place]


@kernel
def fill_strips(
    lattices: Lattices,
    tariff: Tariff,
    losses: Losses,
    layout: Layout,
    scratch: Scratch,
    values: FloatTable,
    strips: tuple[int, int],
    stop: Flags,
) -> None:
    size = layout.stride[layout.inner]
    for strip in range(strips[0], strips[1]):
        if is_raised(stop):
            return
        measured, sunk = _read_outer(lattices, tariff, layout, scratch, strip)
        open_count = 0
        for axis in range(layout.inner, len(layout.features)):
            if not measured >> axis & 1:
                _price_outer(layout, scratch, measured, axis)
                question = scratch.questions[open_count]
                question[0], question[1] = axis, layout.stride[axis] // size
                question[2] = strip - scratch.digits[axis] * question[1]
                open_count += 1
        for place in range(0, size, LANES):
            total, best = _stop_costs(losses, layout, scratch.weight, sunk, place)
            for question in scratch.questions[:open_count]:
                cost, child = total * load(scratch.prices, question[0], place), question[2]
                while child < strip:
                    cost, child = cost + load(values, child, place), child + question[1]
                # An infinite price times a probability of zero is NaN, which this passes over.
                best = smaller(cost, best)
            store(scratch.total, 0, place, total)
            store(values, strip, place, best)
        if layout.budget < np.inf and len(tariff.surcharges):
            _bar_overspent(layout, values[strip], measured, sunk)
        _ask_inner(layout, scratch.total[0], values[strip], measured)


@kernel
def choose_each(
    lattices: Lattices,
    tariff: Tariff,
    layout: Layout,
    values: FloatTable,
    digits: CodeTable,
    totals: Floats,
    risks: Floats,
    chosen: Ints,
) -> None:
    """Each state's best feature. Stopping wins a tie, and then the earliest declared."""
    size = layout.stride[layout.inner]
    for row in range(len(digits)):
        state, measured, stop = 0, 0, risks[row]
        for axis, feature in enumerate(layout.features):
            state += digits[row, feature] * layout.stride[axis]
            if digits[row, feature] < lattices.width[feature]:
                measured |= 1 << axis
                stop += surcharge(tariff, feature, digits[row, feature]) * totals[row]
        chosen[row] = NOTHING
        if not beats(values[divmod(state, size)], stop):
            continue
        best = stop
        for axis, feature in enumerate(layout.features):
            if not measured >> axis & 1:
                cost = layout.prices[measured, axis] * totals[row]
                for steps_back in range(1, lattices.width[feature] + 1):
                    cost += values[divmod(state - steps_back * layout.stride[axis], size)]
                if beats(cost, best) or (feature < chosen[row] and not beats(best, cost)):
                    best, chosen[row] = cost, feature
