"""Which rows of a table overlap, and what none of them covers. A set of rows is an int's bits."""

from collections.abc import Iterator
from functools import reduce
from operator import and_, or_

import numpy as np

from asknext.formats.rules.columns import Allowed
from asknext.kernels.jit import Flags, Ints

# The results that a box allows, for those features of which it does not allow all.
Box = dict[int, list[int]]
_MOST_STEPS = 3_000_000


class TooIntricate(Exception):
    """Finding what no row covers is hard in general, so the search is bounded."""


def _bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class Overlaps:
    def __init__(self, columns: list[Allowed]) -> None:
        self._columns, self._everyone = columns, (1 << len(columns[0])) - 1
        self._allowing = [[_bits(rows) for rows in allowed.T] for allowed in columns]

    def across_classes(self, labels: Ints, once_a_pair: bool) -> Iterator[tuple[int, int]]:
        """The rows of different classes that overlap, or the first such for each two classes."""
        own = {label: _bits(labels == label) for label in np.unique(labels).tolist()}
        done, label_of = dict(own), labels.tolist()
        for row, partners in enumerate(self._later_partners()):
            while partners := partners & ~done[label_of[row]]:
                other = (partners & -partners).bit_length() - 1
                yield row, other
                partners &= partners - 1
                if once_a_pair:
                    done[label_of[row]] |= own[label_of[other]]
                    done[label_of[other]] |= own[label_of[row]]

    def _later_partners(self) -> list[int]:
        partners = [self._everyone >> row << row for row in range(len(self._columns[0]))]
        for allowed, allowing in zip(self._columns, self._allowing, strict=True):
            meeting: dict[bytes, int] = {}
            for row in np.flatnonzero(~allowed.all(axis=1)).tolist():
                if (cell := allowed[row].tobytes()) not in meeting:
                    results = np.flatnonzero(allowed[row]).tolist()
                    meeting[cell] = reduce(or_, (allowing[result] for result in results))
                partners[row] &= meeting[cell]
        return partners

    def uncovered(self) -> Iterator[Box]:
        """Boxes that do not overlap, and that together hold every case that fits no row."""
        minding = [self._everyone & ~reduce(and_, allowing) for allowing in self._allowing]
        pending: list[tuple[int, Box]] = [(self._everyone, {})]
        steps = 0
        while pending:
            alive, box = pending.pop()
            if not alive:
                yield box
                continue
            minded = {f: rows & alive for f, rows in enumerate(minding) if f not in box}
            steps += len(minding) + 10
            if alive & ~reduce(or_, minded.values(), 0):
                continue  # A row with nothing left to mind covers the whole box.
            feature = max(minded, key=lambda f: minded[f].bit_count())
            branches: dict[int, list[int]] = {}
            for result, rows in enumerate(self._allowing[feature]):
                branches.setdefault(rows & alive, []).append(result)
            pending += [(rows, box | {feature: results}) for rows, results in branches.items()]
            steps += len(self._allowing[feature]) + len(box) * len(branches) // 10
            if steps > _MOST_STEPS:
                raise TooIntricate
