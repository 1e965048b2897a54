"""Grow a tree on rows by information per price, and prune it on total cost."""

from typing import NamedTuple

from asknext.kernels.costs import (
    NOTHING,
    Losses,
    Tariff,
    affordable,
    best_decision,
    least_risk,
    next_on_way,
    price,
    price_with_prerequisites,
    risk_of,
    total_of,
    worst_surcharge,
)
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints, beats, inlined, is_raised, kernel
from asknext.kernels.sample import (
    Draft,
    Sample,
    add_split,
    best_cut,
    count_bins,
    gap_bin,
    goes_inside,
    has_room,
    outcome_costs,
)
from asknext.kernels.walk import DECIDE


class Style(NamedTuple):
    """A split scores its information divided by (`price_floor` + price) ** `price_power`."""

    price_floor: float
    price_power: float
    split_penalty: float  # charged for each split in pruning; negative: do not prune
    least_weight: float  # of either side of a split
    max_depth: int
    tried: int  # how many features to try at a node, drawn at random if that is not all


class Grower(NamedTuple):
    sample: Sample
    tariff: Tariff
    losses: Losses
    draft: Draft
    known: Flags
    barred: Flags
    candidates: Ints
    draws: Floats  # random numbers in [0, 1), at least one
    spare: Ints
    counts: FloatTable
    sides: FloatTable
    stop: Flags


@inlined
def _best_split(
    grower: Grower, style: Style, rows: Ints, node: int, risk: float, budget: float
) -> tuple[int, int]:
    sample, tariff, candidates = grower.sample, grower.tariff, grower.candidates
    total = total_of(grower.draft.mass[node])
    best, best_feature, chosen_cut = 0.0, NOTHING, -1
    for turn in range(len(candidates)):
        if turn >= style.tried and best_feature != NOTHING:
            break
        if style.tried < len(candidates):
            draw = grower.draws[(node * style.tried + turn) % len(grower.draws)]
            other = turn + int(draw * (len(candidates) - turn))
            candidates[turn], candidates[other] = candidates[other], candidates[turn]
        feature = candidates[turn]
        bill = price_with_prerequisites(tariff, grower.known, grower.barred, feature, False)
        worst = price_with_prerequisites(tariff, grower.known, grower.barred, feature, True)
        if bill * total >= risk or not affordable(worst, budget):
            continue
        count_bins(sample, feature, rows, grower.counts)
        if not grower.known[feature]:
            bill += outcome_costs(sample, tariff, feature, grower.counts) / total
        gain, cut = best_cut(
            grower.counts[: gap_bin(sample, feature)],
            sample.ordered[feature],
            style.least_weight,
            grower.sides,
        )
        score = gain / (style.price_floor + bill) ** style.price_power
        if beats(best, score):
            best, best_feature, chosen_cut = score, feature, cut
    return best_feature, chosen_cut


@inlined
def _partition(grower: Grower, rows: Ints, feature: int, cut: int) -> tuple[int, int]:
    """Order the rows as inside, the rest, gaps. Returns where the first two parts end."""
    sample, spare = grower.sample, grower.spare
    inside, rest, gaps = 0, 0, len(rows)
    for row in rows:
        if sample.bins[feature, row] == gap_bin(sample, feature):
            gaps -= 1
            spare[gaps] = row
        elif goes_inside(sample, feature, cut, sample.bins[feature, row]):
            rows[inside] = row
            inside += 1
        else:
            spare[rest] = row
            rest += 1
    for place in range(inside, len(rows)):
        rows[place] = spare[place - inside if place < gaps else place]
    return inside, gaps


@kernel
def grow(grower: Grower, style: Style, rows: Ints, node: int, depth: int, budget: float) -> float:
    """Grow the subtree at a node of the draft. Returns its cost, penalties included."""
    sample, tariff, draft = grower.sample, grower.tariff, grower.draft
    mass = draft.mass[node]
    mass[:] = 0.0
    for row in rows:
        for label in range(len(mass)):
            mass[label] += sample.mass[row, label]
    risk, total = least_risk(grower.losses, mass), total_of(mass)
    if risk <= max(style.split_penalty, 0.0) or depth >= style.max_depth:
        return risk
    if not has_room(draft) or is_raised(grower.stop):
        return risk
    wanted, cut = _best_split(grower, style, rows, node, risk, budget)
    if wanted == NOTHING:
        return risk

    feature = next_on_way(tariff, grower.known, wanted)
    cut, was_known = cut if feature == wanted else -1, grower.known[feature]
    count_bins(sample, feature, rows, grower.counts)
    gaps = grower.counts[gap_bin(sample, feature)]
    cost = risk_of(grower.losses, gaps, best_decision(grower.losses, mass))
    if not was_known:
        asking = price(tariff, grower.known, feature)
        cost += asking * total + outcome_costs(sample, tariff, feature, grower.counts)
        budget -= asking + worst_surcharge(tariff, feature)

    nodes_before, edges_before = draft.used[0], draft.used[1]
    child = add_split(draft, sample, node, feature, cut)
    inside, measured = _partition(grower, rows, feature, cut)
    grower.known[feature] = True
    cost += grow(grower, style, rows[:inside], child, depth + (cut >= 0), budget)
    if cut >= 0:
        cost += style.split_penalty
        cost += grow(grower, style, rows[inside:measured], child + 1, depth + 1, budget)
    grower.known[feature] = was_known
    if style.split_penalty < 0 or beats(cost, risk):
        return cost
    draft.used[0], draft.used[1] = nodes_before, edges_before
    draft.nodes.feature[node], draft.nodes.edge_count[node] = DECIDE, 0
    return risk
