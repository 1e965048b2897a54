"""The exact policy of a definition, by a dynamic programme over every state of knowledge.

With P(y) the probability of knowing y and R(y) the loss of stopping there, both unnormalised:

    V(y) = min(R(y), min over unmeasured f of  price(f | y) P(y) + sum over z of V(y + {f = z}))

States lie in one array in mixed radix, with "unmeasured" as each feature's largest digit, so a
state comes after all that it depends on. The array is filled a strip at a time: the least
significant (inner) features vary along a strip, and the outer ones combine whole strips in
vector loops. Outcome costs already incurred are carried in R, which spares the inner loops them.
"""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import NOTHING, Losses, Tariff, next_on_way, price, surcharge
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
from asknext.kernels.lattices import Lattices


class Layout(NamedTuple):
    """Where each state lies. An axis is a feature's place in `features`."""

    features: Ints  # least significant first
    stride: Ints
    inner: int  # how many axes vary along a strip
    prices: FloatTable  # [bit set of measured axes, axis]; infinite if it may not be asked
    strip_mass: FloatTable  # [class, place]: the prior times the inner features' likelihood
    strip_measured: Ints
    strip_sunk: Floats
    # Every way to ask an inner feature, as rows of (place, axis, first child's place), in an
    # order that finishes a place before it is read.
    strip_moves: IntTable


class Scratch(NamedTuple):
    digits: Ints
    rows: Ints
    weight: Floats
    total: Floats
    saving: Floats
    partial: Floats


@kernel
def tabulate_prices(tariff: Tariff, known: Flags, features: Ints, prices: FloatTable) -> None:
    for measured in range(len(prices)):
        for axis, feature in enumerate(features):
            known[feature] = measured >> axis & 1
        for axis, feature in enumerate(features):
            ready = next_on_way(tariff, known, feature) == feature
            prices[measured, axis] = price(tariff, known, feature) if ready else np.inf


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
def _stop_costs(losses: Losses, layout: Layout, scratch: Scratch, sunk: float, out: Floats) -> None:
    """`least_risk` for a whole strip at once, and each state's probability."""
    total, saving, partial = scratch.total, scratch.saving, scratch.partial
    for place in range(len(out)):
        total[place], out[place], saving[place] = 0.0, 0.0, -np.inf
    for label, weight in enumerate(scratch.weight):
        mass, usual = layout.strip_mass[label], losses.usual[label] * weight
        for place in range(len(out)):
            total[place] += weight * mass[place]
            out[place] += usual * mass[place]
    for decision in range(len(losses.classes.start) - 1):
        begin, end = losses.classes.start[decision], losses.classes.start[decision + 1]
        if end - begin != 1:
            partial[:] = 0.0
        for entry in range(begin, end):
            label = losses.classes.items[entry]
            mass, worth = layout.strip_mass[label], losses.saving[entry] * scratch.weight[label]
            if end - begin == 1:
                for place in range(len(out)):
                    saving[place] = max(saving[place], worth * mass[place])
            else:
                for place in range(len(out)):
                    partial[place] += worth * mass[place]
        if end - begin != 1:
            for place in range(len(out)):
                saving[place] = max(saving[place], partial[place])
    for place in range(len(out)):
        risk = max(out[place] - saving[place], 0.0)
        out[place] = risk + (sunk + layout.strip_sunk[place]) * total[place]


@inlined
def _ask_outer(
    layout: Layout, scratch: Scratch, values: Floats, begin: int, measured: int, axis: int
) -> None:
    size, partial, total = len(scratch.total), scratch.partial, scratch.total
    here = values[begin : begin + size]
    prices = layout.prices[measured : measured + (1 << layout.inner)]
    varies = False
    for subset in range(len(prices)):
        varies |= prices[subset, axis] != prices[0, axis]
    nearest = values[begin - layout.stride[axis] :]
    if varies:
        for place in range(size):
            bill = prices[layout.strip_measured[place], axis] * total[place]
            partial[place] = bill + nearest[place]
    else:
        flat = prices[0, axis]
        for place in range(size):
            partial[place] = flat * total[place] + nearest[place]
    for steps_back in range(2, scratch.digits[axis] + 1):
        child = values[begin - steps_back * layout.stride[axis] :]
        for place in range(size):
            partial[place] += child[place]
    for place in range(size):
        # An infinite price times a probability of zero is NaN, which this never selects.
        here[place] = partial[place] if partial[place] < here[place] else here[place]


@inlined
def _ask_inner(layout: Layout, total: Floats, here: Floats, measured: int) -> None:
    # Unsigned indices spare the checks for negative ones, which would double this loop's time.
    moves, prices = layout.strip_moves, layout.prices[measured:]
    for move in range(len(moves)):
        place, axis = np.uint64(moves[move, 0]), np.uint64(moves[move, 1])
        child, stride = np.uint64(moves[move, 2]), np.uint64(layout.stride[axis])
        cost = prices[np.uint64(layout.strip_measured[place]), axis] * total[place]
        while child < place:
            cost += here[child]
            child += stride
        here[place] = cost if cost < here[place] else here[place]


@kernel
def fill_strips(
    lattices: Lattices,
    tariff: Tariff,
    losses: Losses,
    layout: Layout,
    scratch: Scratch,
    values: Floats,
    strips: tuple[int, int],
    stop: Flags,
) -> None:
    size = len(scratch.total)
    for strip in range(strips[0], strips[1]):
        if is_raised(stop):
            return
        here = values[strip * size : (strip + 1) * size]
        measured, sunk = _read_outer(lattices, tariff, layout, scratch, strip)
        _stop_costs(losses, layout, scratch, sunk, here)
        for axis in range(layout.inner, len(layout.features)):
            if not measured >> axis & 1:
                _ask_outer(layout, scratch, values, strip * size, measured, axis)
        _ask_inner(layout, scratch.total, here, measured)


@kernel
def choose_each(
    lattices: Lattices,
    tariff: Tariff,
    layout: Layout,
    values: Floats,
    digits: CodeTable,
    totals: Floats,
    risks: Floats,
    chosen: Ints,
) -> None:
    """Each state's best feature. Stopping wins a tie, and then the earliest declared."""
    for row in range(len(digits)):
        state, measured, stop = 0, 0, risks[row]
        for axis, feature in enumerate(layout.features):
            state += digits[row, feature] * layout.stride[axis]
            if digits[row, feature] < lattices.width[feature]:
                measured |= 1 << axis
                stop += surcharge(tariff, feature, digits[row, feature]) * totals[row]
        chosen[row] = NOTHING
        if not beats(values[state], stop):
            continue
        best = stop
        for axis, feature in enumerate(layout.features):
            if not measured >> axis & 1:
                cost = layout.prices[measured, axis] * totals[row]
                for steps_back in range(1, lattices.width[feature] + 1):
                    cost += values[state - steps_back * layout.stride[axis]]
                if beats(cost, best) or (feature < chosen[row] and not beats(best, cost)):
                    best, chosen[row] = cost, feature
