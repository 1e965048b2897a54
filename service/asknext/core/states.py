"""Many states of knowledge about a definition at once."""

from typing import NamedTuple

import numpy as np

from asknext.core.tree import ranks
from asknext.kernels.jit import CodeTable, Flags, Floats, FloatTable, Ints
from asknext.kernels.lattices import Lattices, update_each


class States(NamedTuple):
    digits: CodeTable  # [state, feature], as in `Lattices`
    masses: FloatTable  # [state, class]: P(class, what is known)

    @classmethod
    def start(cls, lattices: Lattices, mass: Floats, known: Flags | bool = False) -> "States":
        """One state. What is known must already be in `mass` and in the lattices."""
        return cls(np.where(known, 0, lattices.width).astype(np.uint16)[None], mass[None].copy())

    def pick(self, chosen: Ints | Flags | slice) -> "States":
        return States(self.digits[chosen], self.masses[chosen])

    def ask(self, lattices: Lattices, features: Ints) -> tuple["States", Ints, Ints]:
        """The states after asking each its feature, with their parents and their outcomes."""
        widths = lattices.width[features]
        parents, outcomes = np.repeat(np.arange(len(features)), widths), ranks(widths)
        children = self.pick(parents)
        update_each(lattices, children.digits, children.masses, features[parents], outcomes)
        return children, parents, outcomes


class Digits(NamedTuple):
    """The largest value that each digit of each feature stands for; NaN for "unmeasured"."""

    first: Ints
    upper: Floats

    @classmethod
    def of(cls, lattices: Lattices, cuts: dict[int, Floats]) -> "Digits":
        counts = lattices.width + 1
        first, upper = np.cumsum(counts) - counts, ranks(counts).astype(np.float64)
        for feature in np.flatnonzero(lattices.width).tolist():
            if feature in cuts:
                numbers = upper[first[feature] :][: lattices.width[feature]]
                numbers[:-1], numbers[-1] = cuts[feature], np.inf
        upper[first + lattices.width] = np.nan
        return cls(first, upper)

    def uppers(self, feature: int, width: int) -> Floats:
        return self.upper[self.first[feature] :][:width]

    def values(self, digits: CodeTable) -> FloatTable:
        return self.upper.take(self.first + digits)
