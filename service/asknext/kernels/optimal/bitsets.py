"""Rows as bits, and the yes-or-no columns that split them."""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import Tariff, surcharge
from asknext.kernels.jit import Floats, FloatTable, Ints, IntTable, inlined, kernel, popcount
from asknext.kernels.lanes import LANES, load, popcounts, spread, store, to_floats
from asknext.kernels.sample import Sample, gap_bin, goes_inside


class Columns(NamedTuple):
    """A column is one split of one feature. The rows of a word share a class and a weight."""

    bits: IntTable  # [word, column]: the rows that go inside
    rows: Ints  # the bits of each word that hold a row
    label: Ints  # of each word, ascending
    weight: Floats  # of each row of each word
    feature: Ints  # of each column
    cut: Ints  # of each column, as for `add_split`
    first: Ints  # each feature's run of splits
    measured: Ints  # each feature's column of the rows with no gap in it; its cut is -1


class RowSets(NamedTuple):
    """One set of rows for each level of the search, as its words that are not empty."""

    size: Ints
    words: IntTable
    bits: IntTable


@kernel
def set_bits(sample: Sample, columns: Columns, rows: Ints, word_starts: Ints, bins: Ints) -> None:
    """Fill in `columns.bits`. Word w holds `rows[word_starts[w]:word_starts[w + 1]]`."""
    for feature in range(len(columns.measured)):
        codes, gap = sample.bins[feature], gap_bin(sample, feature)
        for word in range(len(columns.label)):
            bins[: gap + 1] = 0
            for bit, row in enumerate(rows[word_starts[word] : word_starts[word + 1]]):
                bins[codes[np.uint64(row)]] |= 1 << bit
            so_far, column = 0, columns.first[feature]
            for bin_ in range(gap):
                so_far |= bins[bin_]
                if column < columns.first[feature + 1] and columns.cut[column] == bin_:
                    below = goes_inside(sample, feature, bin_, bin_ - 1)
                    columns.bits[word, column] = so_far if below else bins[bin_]
                    column += 1
            columns.bits[word, columns.measured[feature]] = so_far


@inlined
def select(columns: Columns, sets: RowSets, level: int, column: int, inside: bool) -> None:
    """Make the next level's set from one side of a column. Gaps go to neither side."""
    measured, size = columns.measured[columns.feature[column]], 0
    for place in range(sets.size[level]):
        word = np.uint64(sets.words[level, place])
        side = columns.bits[word, column]
        bits = sets.bits[level, place] & (side if inside else columns.bits[word, measured] & ~side)
        sets.words[level + 1, size], sets.bits[level + 1, size] = word, bits
        size += bits != 0
    sets.size[level + 1] = size


@inlined
def weigh(columns: Columns, sets: RowSets, level: int, column: int, mass: Floats) -> None:
    """The class masses of a level's rows; with a column, only of those that it leaves out."""
    mass[:] = 0.0
    for place in range(sets.size[level]):
        word, bits = np.uint64(sets.words[level, place]), sets.bits[level, place]
        if column >= 0:
            bits &= ~columns.bits[word, column]
        mass[np.uint64(columns.label[word])] += popcount(bits) * columns.weight[word]


@inlined
def outcome_costs(
    columns: Columns, tariff: Tariff, sets: RowSets, level: int, feature: int
) -> float:
    """A feature that has outcome costs has a column for every outcome."""
    bill = 0.0
    if tariff.first_surcharge[feature] < tariff.first_surcharge[feature + 1]:
        for column in range(columns.first[feature], columns.first[feature + 1]):
            extra = surcharge(tariff, feature, columns.cut[column])
            for place in range(sets.size[level]):
                word = sets.words[level, place]
                rows = popcount(sets.bits[level, place] & columns.bits[word, column])
                bill += rows * columns.weight[word] * extra
    return bill


@inlined
def count_columns(columns: Columns, sets: RowSets, level: int, counts: IntTable) -> int:
    """How many of a level's rows each column holds. Returns how many there are in all."""
    words, bits, rows = sets.words[level], sets.bits[level], 0
    for column in range(0, columns.bits.shape[1], LANES):
        count = spread(0)
        for place in range(sets.size[level]):
            count = count + popcounts(load(columns.bits, words[place], column) & bits[place])
        store(counts, 0, column, count)
    for place in range(sets.size[level]):
        rows += popcount(bits[place])
    return rows


@inlined
def weigh_columns(columns: Columns, sets: RowSets, level: int, masses: FloatTable) -> None:
    """The mass inside each column, of each class that a level's rows have."""
    words, bits, size = sets.words[level], sets.bits[level], sets.size[level]
    for column in range(0, columns.bits.shape[1], LANES):
        mass = spread(0.0)
        for place in range(size):
            word = words[place]
            inside = popcounts(load(columns.bits, word, column) & bits[place])
            mass = mass + to_floats(inside) * columns.weight[word]
            if place + 1 == size or columns.label[words[place + 1]] != columns.label[word]:
                store(masses, columns.label[word], column, mass)
                mass = spread(0.0)
