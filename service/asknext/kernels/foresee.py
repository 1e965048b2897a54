"""Look a few questions ahead on rows, with one branch for each outcome or interval."""

from typing import NamedTuple

from asknext.kernels.costs import (
    NOTHING,
    Losses,
    Tariff,
    best_decision,
    least_risk,
    next_on_way,
    price,
    risk_of,
    total_of,
)
from asknext.kernels.jit import (
    Flags,
    Floats,
    FloatTable,
    Ints,
    IntTable,
    beats,
    is_raised,
    kernel,
    spliced,
)
from asknext.kernels.sample import Sample, count_bins, gap_bin, merge_bins, outcome_costs


class Foresight(NamedTuple):
    sample: Sample
    tariff: Tariff
    losses: Losses
    intervals: int
    smoothing: float  # the weight, in rows, that a branch gives to its parent's probabilities
    known: Flags
    # One row, or run of rows, for each step that is left.
    ends: IntTable  # each branch's last bin
    row_ends: IntTable
    rows: IntTable
    counts: FloatTable
    masses: FloatTable
    splits: FloatTable
    sides: FloatTable
    stop: Flags


@spliced
def _level(table: FloatTable, sight: Foresight, steps: int) -> FloatTable:
    return table[steps * sight.ends.shape[1] : (steps + 1) * sight.ends.shape[1]]


@kernel
def branch(sight: Foresight, feature: int, rows: Ints, mass: Floats, steps: int) -> int:
    """Fill in level `steps` of `ends` and `masses` for a question. Returns how many branches."""
    sample, ends = sight.sample, sight.ends[steps]
    counts, masses = _level(sight.counts, sight, steps), _level(sight.masses, sight, steps)
    count_bins(sample, feature, rows, counts)
    branches = gap_bin(sample, feature)
    if sample.ordered[feature]:
        branches = merge_bins(
            counts[:branches], sight.intervals, ends, 0, sight.splits, sight.sides
        )
    else:
        for outcome in range(branches):
            ends[outcome] = outcome
    total, begin = total_of(mass), 0
    for place in range(branches):
        child = masses[place]
        child[:] = 0.0
        for bin_ in range(begin, ends[place] + 1):
            for label in range(len(mass)):
                child[label] += counts[bin_, label]
        weight, begin = total_of(child), ends[place] + 1
        if weight > 0 and sight.smoothing > 0:
            for label in range(len(mass)):
                child[label] += sight.smoothing * mass[label] / total
                child[label] *= weight / (weight + sight.smoothing)
    return branches


@kernel
def sort_rows(sight: Foresight, feature: int, rows: Ints, steps: int) -> None:
    """Sort rows by bin into level `steps` of `rows`, and note where each bin ends."""
    bins, row_ends = sight.sample.bins[feature], sight.row_ends[steps]
    row_ends[: gap_bin(sight.sample, feature) + 1] = 0
    for row in rows:
        row_ends[bins[row]] += 1
    begin = 0
    for bin_ in range(gap_bin(sight.sample, feature) + 1):
        begin, row_ends[bin_] = begin + row_ends[bin_], begin
    for row in rows:
        sight.rows[steps, row_ends[bins[row]]] = row
        row_ends[bins[row]] += 1


@kernel
def foresee(sight: Foresight, rows: Ints, mass: Floats, steps: int) -> tuple[float, int]:
    """The least cost with at most `steps` more questions, and the first of them."""
    sample, tariff, losses = sight.sample, sight.tariff, sight.losses
    best, choice = least_risk(losses, mass), NOTHING
    if steps == 0 or best == 0:
        return best, choice
    total, decision = total_of(mass), best_decision(losses, mass)
    counts, masses = _level(sight.counts, sight, steps), _level(sight.masses, sight, steps)
    for feature in range(len(sight.known)):
        if sight.known[feature] or next_on_way(tariff, sight.known, feature) != feature:
            continue
        cost = price(tariff, sight.known, feature) * total
        if cost >= best or is_raised(sight.stop):
            continue
        branches = branch(sight, feature, rows, mass, steps)
        cost += outcome_costs(sample, tariff, feature, counts)
        gaps = total_of(counts[gap_bin(sample, feature)])
        # Gaps are evidence of nothing, so they cost what stopping here costs on average.
        cost += gaps / total * risk_of(losses, mass, decision)
        if steps > 1:
            sort_rows(sight, feature, rows, steps)
        sight.known[feature], begin = True, 0
        for place in range(branches):
            end = sight.row_ends[steps, sight.ends[steps, place]] if steps > 1 else begin
            if cost < best:
                cost += foresee(sight, sight.rows[steps, begin:end], masses[place], steps - 1)[0]
            begin = end
        sight.known[feature] = False
        if beats(cost, best):
            best, choice = cost, feature
    return best, choice
