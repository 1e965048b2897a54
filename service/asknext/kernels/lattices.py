"""A definition as tables that a search can index."""

from typing import NamedTuple

from asknext.kernels.costs import Lists, items_of
from asknext.kernels.jit import Codes, CodeTable, Floats, FloatTable, Ints, inlined, kernel


class Lattices(NamedTuple):
    """P(what is known of a block | class), for blocks that are independent given the class.

    What is known is written as one digit per feature: its outcome, or its `width` while it is
    unmeasured. A block's rows are in mixed radix over its features' digits, so its last row,
    where nothing is known, is all ones. A feature that cannot be asked has a width of zero.
    """

    width: Ints
    block: Ints
    stride: Ints
    members: Lists  # of each block, most significant first
    first_row: Ints
    table: FloatTable  # [row, class]


@inlined
def row_after(lattices: Lattices, row: int, feature: int, outcome: int) -> int:
    """The block's row once an unmeasured feature turns out to have an outcome."""
    return int(row - (lattices.width[feature] - outcome) * lattices.stride[feature])


@inlined
def row_of(lattices: Lattices, block: int, digits: Codes) -> int:
    row = lattices.first_row[block]
    for feature in items_of(lattices.members, block):
        row += digits[feature] * lattices.stride[feature]
    return int(row)


@inlined
def update_mass(lattices: Lattices, before: int, after: int, mass: Floats, out: Floats) -> None:
    """The class masses once a block has gone from one row to another."""
    for label in range(len(mass)):
        given = lattices.table[before, label]
        out[label] = mass[label] * (lattices.table[after, label] / given) if given > 0 else 0.0


@kernel
def update_each(
    lattices: Lattices, digits: CodeTable, masses: FloatTable, features: Ints, outcomes: Ints
) -> None:
    """Let each state learn the outcome of one feature."""
    for state, feature in enumerate(features):
        before = row_of(lattices, lattices.block[feature], digits[state])
        after = row_after(lattices, before, feature, outcomes[state])
        update_mass(lattices, before, after, masses[state], masses[state])
        digits[state, feature] = outcomes[state]
