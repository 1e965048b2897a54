"""A hash table from a row of integers to a cost and a choice. It compares whole keys."""

import mmap
from typing import NamedTuple

import numpy as np

from asknext.kernels.jit import FloatTable, Ints, IntTable, inlined, kernel, mix, swap_first

# The cells of an entry. GUESS is for a search that ranks by an estimate of the cost.
COST, GUESS, CHOICE, HASH, KEY = range(5)
ABSENT = -1
_FIRST_SLOTS = 256
_LOW_HALF = 2**32 - 1


class Memo(NamedTuple):
    """It grows inside arrays of its final size, so a small search touches little memory."""

    slots: Ints  # the high half of a key's hash, then its entry's number plus one; 0 if empty
    entries: IntTable
    costs: FloatTable  # the same cells, read as floats
    used: Ints  # how many entries, and how many slots
    lock: Ints  # for threads that share the table


def _untouched(cells: int) -> Ints:
    """NumPy would ask for huge pages, and clearing one takes longer than a small search."""
    return np.frombuffer(mmap.mmap(-1, 8 * cells, flags=mmap.MAP_PRIVATE), dtype=np.int64)


def new_memo(key_length: int, memory: int) -> Memo:
    capacity = min(max(memory // (8 * (KEY + key_length + 4)), _FIRST_SLOTS), 2**30)
    slots = _untouched(1 << (2 * capacity - 1).bit_length())
    entries = _untouched(capacity * (KEY + key_length)).reshape(capacity, -1)
    memo = Memo(
        slots, entries, entries.view(np.float64), np.empty(2, np.int64), np.zeros(1, np.int64)
    )
    clear(memo)
    return memo


def clear(memo: Memo) -> None:
    memo.slots[:_FIRST_SLOTS] = 0
    memo.used[:] = 0, _FIRST_SLOTS


@inlined
def acquire(memo: Memo) -> None:
    while swap_first(memo.lock, 1):
        pass


@inlined
def release(memo: Memo) -> None:
    swap_first(memo.lock, 0)


@inlined
def _hash(key: Ints) -> int:
    hashed = 0
    for part in key:
        hashed = mix(hashed, part)
    return hashed


@inlined
def find(memo: Memo, key: Ints) -> int:
    hashed, mask = _hash(key), memo.used[1] - 1
    slot = hashed & mask
    while memo.slots[slot]:
        if memo.slots[slot] >> 32 == hashed >> 32:
            entry, same = (memo.slots[slot] & _LOW_HALF) - 1, True
            for place in range(len(key)):
                same &= memo.entries[entry, KEY + place] == key[place]
            if same:
                return int(entry)
        slot = (slot + 1) & mask
    return ABSENT


@inlined
def _link(memo: Memo, entry: int) -> None:
    hashed, mask = memo.entries[entry, HASH], memo.used[1] - 1
    slot = hashed & mask
    while memo.slots[slot]:
        slot = (slot + 1) & mask
    memo.slots[slot] = (hashed & ~_LOW_HALF) | (entry + 1)


@kernel
def add(memo: Memo, key: Ints) -> int:
    """An entry for a key that has none yet, or ABSENT if the table is full."""
    entry = int(memo.used[0])
    if entry == len(memo.entries):
        return ABSENT
    if 2 * entry >= memo.used[1]:
        memo.used[1] *= 2
        memo.slots[: memo.used[1]] = 0
        for earlier in range(entry):
            _link(memo, earlier)
    memo.entries[entry, HASH] = _hash(key)
    for place in range(len(key)):
        memo.entries[entry, KEY + place] = key[place]
    _link(memo, entry)
    memo.used[0] += 1
    return entry
