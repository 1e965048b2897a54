"""Training rows as the tree builders see them, and a tree under construction."""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import Tariff, surcharge
from asknext.kernels.jit import CodeTable, Flags, Floats, FloatTable, Ints, inlined, kernel, x_log_x
from asknext.kernels.walk import DECIDE, Nodes


class Sample(NamedTuple):
    """Binned rows. A feature's bins are its outcomes or its intervals, then one for gaps."""

    bins: CodeTable  # [feature, row]
    mass: FloatTable  # [row, class]: the row's weight, spread over the classes
    ordered: Flags  # whether a feature is a number
    first_bin: Ints
    upper: Floats  # the largest value in each bin


class Draft(NamedTuple):
    nodes: Nodes
    mass: FloatTable  # [node, class]
    used: Ints  # how many nodes, and how many edges


def new_draft(capacity: int, classes: int) -> Draft:
    """Room for a tree of binary splits, holding a root that decides."""
    feature, first_edge, edge_count = np.empty((3, capacity), np.int64)
    nodes = Nodes(
        feature, first_edge, edge_count, np.empty(2 * capacity), np.empty(2 * capacity, np.int64)
    )
    feature[0], first_edge[0], edge_count[0] = DECIDE, 0, 0
    return Draft(nodes, np.zeros((capacity, classes)), np.array([1, 0]))


@inlined
def gap_bin(sample: Sample, feature: int) -> int:
    return int(sample.first_bin[feature + 1] - sample.first_bin[feature] - 1)


@inlined
def has_room(draft: Draft) -> bool:
    return bool(draft.used[0] + 2 <= len(draft.mass))


@inlined
def _add_edge(draft: Draft, node: int, upper: float, child: int) -> None:
    draft.nodes.upper[draft.used[1]], draft.nodes.child[draft.used[1]] = upper, child
    draft.nodes.edge_count[node] += 1
    draft.used[1] += 1


@kernel
def add_split(draft: Draft, sample: Sample, node: int, feature: int, cut: int) -> int:
    """Give a node two leaves and return the first, which takes bin `cut` (of a number: up to it).

    A negative `cut` asks without branching, and makes one leaf.
    """
    nodes, inside, rest = draft.nodes, draft.used[0], draft.used[0] + 1
    nodes.feature[node], nodes.first_edge[node] = feature, draft.used[1]
    draft.used[0] += 1 if cut < 0 else 2
    for child in range(inside, draft.used[0]):
        nodes.feature[child], nodes.first_edge[child], nodes.edge_count[child] = DECIDE, 0, 0
    if cut > 0 and not sample.ordered[feature]:
        _add_edge(draft, node, cut - 1.0, rest)
    if cut < 0 or cut == gap_bin(sample, feature) - 1:
        _add_edge(draft, node, np.inf, inside)
    else:
        _add_edge(draft, node, sample.upper[sample.first_bin[feature] + cut], inside)
        _add_edge(draft, node, np.inf, rest)
    return int(inside)


@inlined
def goes_inside(sample: Sample, feature: int, cut: int, bin_: int) -> bool:
    return cut < 0 or bin_ == cut or (sample.ordered[feature] and bin_ < cut)


@kernel
def count_bins(sample: Sample, feature: int, rows: Ints, counts: FloatTable) -> None:
    """The class masses of some rows, in each bin of a feature."""
    bins, classes = sample.bins[feature], counts.shape[1]
    for bin_ in range(gap_bin(sample, feature) + 1):
        for label in range(classes):
            counts[bin_, label] = 0.0
    for place in range(len(rows)):
        row = np.uint64(rows[place])
        bin_ = bins[row]
        if classes == 2:  # the usual case, where a loop's overhead would exceed its work
            counts[bin_, 0] += sample.mass[row, 0]
            counts[bin_, 1] += sample.mass[row, 1]
        else:
            for label in range(classes):
                counts[bin_, label] += sample.mass[row, label]


@inlined
def outcome_costs(sample: Sample, tariff: Tariff, feature: int, counts: FloatTable) -> float:
    """What the rows counted by `count_bins` pay for their outcomes."""
    bill = 0.0
    if tariff.first_surcharge[feature] < tariff.first_surcharge[feature + 1]:
        for bin_ in range(gap_bin(sample, feature)):
            for share in counts[bin_]:
                bill += share * surcharge(tariff, feature, bin_)
    return bill


@inlined
def impurity(mass: Floats, whole: float) -> float:
    """Entropy times weight, as a share of `whole` so that it is the same at any scale."""
    total, terms = 0.0, 0.0
    for share in mass:
        if share > 0:
            total += share
            terms += x_log_x(share / whole)
    return float(x_log_x(total / whole) - terms)


@kernel
def best_cut(counts: FloatTable, ordered: bool, sides: FloatTable) -> tuple[float, int]:
    """The split of some bins with the most information times weight, and that amount.

    The cut is -1 if there is none. `sides` is scratch.
    """
    inside, rest, whole = sides[0], sides[1], sides[2]
    total = 0.0
    for label in range(len(whole)):
        inside[label], whole[label] = 0.0, 0.0
        for bin_ in range(len(counts)):
            whole[label] += counts[bin_, label]
        total += whole[label]
    before, best, cut, weight = impurity(whole, total), 1e-6, -1, 0.0
    for bin_ in range(len(counts)):
        here = 0.0
        for share in counts[bin_]:
            here += share
        if here == 0:
            continue
        weight = weight + here if ordered else here
        for label in range(len(whole)):
            inside[label] = counts[bin_, label] + (inside[label] if ordered else 0.0)
            rest[label] = whole[label] - inside[label]
        if total - weight > total * 1e-12:
            gain = before - impurity(inside, total) - impurity(rest, total)
            if gain > best + 1e-6:
                best, cut = gain, bin_
    if ordered and cut >= 0:
        # Any cut among the empty bins that follow splits alike. The middle one is the safest.
        last = cut
        while not counts[last + 1].any():
            last += 1
        cut = (cut + last) // 2
    return (best * total if cut >= 0 else 0.0), cut


@kernel
def merge_bins(
    counts: FloatTable, most: int, ends: Ints, given: int, splits: FloatTable, sides: FloatTable
) -> int:
    """Cut ordered bins into at most `most` intervals that keep the most information, greedily.

    `ends` holds the last bin of each interval, at first of the `given` ones that precede the final
    one. Returns how many intervals there are. `splits` is scratch for each one's gain and cut.
    """
    ends[given], intervals = len(counts) - 1, given + 1
    gains, cuts = splits[0], splits[1]
    gains[:intervals] = -1.0
    while intervals < most:
        best = 0
        for interval in range(intervals):
            if gains[interval] < 0:
                begin = ends[interval - 1] + 1 if interval else 0
                gains[interval], cut = best_cut(counts[begin : ends[interval] + 1], True, sides)
                cuts[interval] = begin + cut
            best = interval if gains[interval] > gains[best] else best
        if gains[best] == 0:
            break
        for interval in range(intervals, best, -1):
            ends[interval] = ends[interval - 1]
            gains[interval], cuts[interval] = gains[interval - 1], cuts[interval - 1]
        ends[best], gains[best], gains[best + 1] = int(cuts[best]), -1.0, -1.0
        intervals += 1
    return intervals


def informative_ends(counts: FloatTable, most: int, given: Ints | tuple[()] = ()) -> Ints:
    """The last bin of each interval of `merge_bins`, but for the final one."""
    ends, splits, sides = (
        np.empty(most, dtype=np.int64),
        np.empty((2, most)),
        np.empty((3, counts.shape[1])),
    )
    ends[: len(given)] = given
    return ends[
        : merge_bins(np.ascontiguousarray(counts), most, ends, len(given), splits, sides) - 1
    ]
