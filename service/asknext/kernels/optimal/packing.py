"""Squeeze a node's rows into as few words as hold them, with only the columns that split it."""

from typing import NamedTuple

import numpy as np

from asknext.kernels.jit import Floats, Ints, IntTable, inlined, kernel, popcount
from asknext.kernels.lanes import LANES, load, spread, store
from asknext.kernels.optimal.bitsets import Columns, RowSets

ROUNDS = 6  # a bit moves at most 63 places, one binary digit of the distance in each round


class Packed(NamedTuple):
    bits: IntTable  # [word, place of a column]
    # Runs of words whose rows share a class and a weight.
    run_end: Ints
    run_label: Ints
    run_weight: Floats
    # Scratch.
    wide: IntTable  # like `bits`, with every column
    movers: Ints


@inlined
def _plan_moves(rows: int, movers: Ints) -> None:
    """Which bits move in each round, so that the set bits of `rows` end up side by side.

    A bit moves right by the number of zeros below it. This is "compress" from Warren's Hacker's
    Delight, section 7-4; the instruction that does the same exists only on x86.
    """
    mask = np.uint64(rows)
    zeros_below = ~mask << np.uint64(1)
    for turn in range(ROUNDS):
        odd = zeros_below
        for step in range(ROUNDS):
            odd ^= odd << np.uint64(1 << step)
        moving = odd & mask
        mask = mask ^ moving | moving >> np.uint64(1 << turn)
        zeros_below &= ~odd
        movers[turn] = moving


@inlined
def _append(packed: Packed, columns: Columns, word: int, rows: int, end: int, width: int) -> None:
    """Add one word's rows to `wide`, which holds `end` bits so far."""
    _plan_moves(rows, packed.movers)
    target, offset = end >> 6, end & 63
    for column in range(0, width, LANES):
        bits = load(columns.bits, word, column) & rows
        for turn in range(ROUNDS):
            moving = bits & packed.movers[turn]
            bits = bits ^ moving ^ (moving >> (1 << turn))
        earlier = load(packed.wide, target, column) if offset else spread(0)
        store(packed.wide, target, column, earlier ^ (bits << offset))
        store(packed.wide, target + 1, column, bits >> 1 >> (63 - offset))


@kernel
def pack(packed: Packed, columns: Columns, sets: RowSets, level: int, active: Ints) -> int:
    """Returns how many runs there are."""
    runs, end = 0, 0
    for place in range(sets.size[level]):
        word, rows = sets.words[level, place], sets.bits[level, place]
        label, weight = columns.label[word], columns.weight[word]
        if not runs or (packed.run_label[runs - 1], packed.run_weight[runs - 1]) != (label, weight):
            packed.run_label[runs], packed.run_weight[runs] = label, weight
            runs, end = runs + 1, end + 63 & ~63
        _append(packed, columns, word, rows, end, active[-1] + 1)
        end += popcount(rows)
        packed.run_end[runs - 1] = end + 63 >> 6
    for word in range(packed.run_end[runs - 1]):
        source, target = packed.wide[word], packed.bits[word]
        for place in range(len(active)):
            target[place] = source[np.uint64(active[place])]
    return runs
