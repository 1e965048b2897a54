"""Grow a tree on rows by information per price, and prune it on total cost."""

from typing import NamedTuple

import numpy as np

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
    take_best,
    total_of,
    worst_surcharge,
)
from asknext.kernels.jit import (
    Flags,
    Floats,
    FloatTable,
    Ints,
    IntTable,
    beats,
    inlined,
    is_raised,
    kernel,
    spliced,
)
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
    max_depth: int
    tried: int  # how many features to score at a node, drawn at random if that is not all
    least_information: float = 0.0  # of a split, in nats times rows; negative: any split will do
    # Down to `rival_depth`, the best few splits are each grown greedily, and the cheapest is kept.
    rivals: int = 1
    rival_depth: int = 0


class Grower(NamedTuple):
    sample: Sample
    tariff: Tariff
    losses: Losses
    emphasis: Floats  # what each class counts for in a split's information
    draft: Draft
    known: Flags
    barred: Flags
    candidates: Ints
    draws: Floats  # random numbers in [0, 1), at least one
    scores: FloatTable  # [depth, feature], down to `rival_depth`
    cuts: IntTable
    spare: Ints
    counts: FloatTable
    sides: FloatTable
    stop: Flags


@inlined
def _any_cut(counts: FloatTable) -> int:
    """The first bin that holds rows, or -1 unless another does too."""
    first = -1
    for bin_ in range(len(counts)):
        if total_of(counts[bin_]) > 0:
            if first >= 0:
                return first
            first = bin_
    return -1


@kernel
def _score_features(
    grower: Grower, style: Style, rows: Ints, node: int, level: int, budget: float
) -> None:
    """Fill in a level's `scores`, which are zero where there is no split, and its `cuts`."""
    sample, tariff, candidates = grower.sample, grower.tariff, grower.candidates
    mass, scores = grower.draft.mass[node], grower.scores[level]
    risk, total, found = least_risk(grower.losses, mass), total_of(mass), False
    scores[:] = 0.0
    for turn in range(len(candidates)):
        if turn >= style.tried and found:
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
        counts = grower.counts[: gap_bin(sample, feature)]
        for bin_ in range(len(counts)):
            for label in range(len(mass)):
                counts[bin_, label] *= grower.emphasis[label]
        gain, grower.cuts[level, feature] = best_cut(counts, sample.ordered[feature], grower.sides)
        if gain == 0 and style.least_information < 0:
            grower.cuts[level, feature] = _any_cut(counts)
            gain = 1e-12 * total if grower.cuts[level, feature] >= 0 else 0.0
        if gain > max(style.least_information, 0.0):
            scores[feature], found = gain / (style.price_floor + bill) ** style.price_power, True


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


@inlined
def _cut_back(draft: Draft, node: int, nodes: int, edges: int) -> None:
    draft.used[0], draft.used[1] = nodes, edges
    draft.nodes.feature[node], draft.nodes.edge_count[node] = DECIDE, 0


@spliced
def _split(
    grower: Grower,
    style: Style,
    rows: Ints,
    node: int,
    depth: int,
    budget: float,
    wanted: int,
    cut: int,
) -> float:
    """Split on a feature, or ask for a prerequisite of it, and grow the children."""
    sample, tariff, mass = grower.sample, grower.tariff, grower.draft.mass[node]
    feature = next_on_way(tariff, grower.known, wanted)
    branches, was_known = feature == wanted, grower.known[feature]
    cost, left = style.split_penalty * branches, budget
    if not was_known:
        count_bins(sample, feature, rows, grower.counts)
        gaps, asking = grower.counts[gap_bin(sample, feature)], price(tariff, grower.known, feature)
        cost += asking * total_of(mass) + outcome_costs(sample, tariff, feature, grower.counts)
        cost += risk_of(grower.losses, gaps, best_decision(grower.losses, mass))
        left -= asking + worst_surcharge(tariff, feature)
    child = add_split(grower.draft, sample, node, feature, cut if branches else -1)
    inside, measured = _partition(grower, rows, feature, cut if branches else -1)
    grower.known[feature] = True
    cost += grow(grower, style, rows[:inside], child, depth + branches, left)
    if branches:
        cost += grow(grower, style, rows[inside:measured], child + 1, depth + 1, left)
    grower.known[feature] = was_known
    return cost


@kernel
def grow(grower: Grower, style: Style, rows: Ints, node: int, depth: int, budget: float) -> float:
    """Grow the subtree at a node of the draft. Returns its cost, penalties included."""
    draft, mass = grower.draft, grower.draft.mass[node]
    mass[:] = 0.0
    for row in rows:
        for label in range(len(mass)):
            mass[label] += grower.sample.mass[row, label]
    risk = least_risk(grower.losses, mass)
    if risk <= max(style.split_penalty, 0.0) or depth >= style.max_depth:
        return risk
    if not has_room(draft) or is_raised(grower.stop):
        return risk

    # Greedy growth is done with its level before it recurses, so all of it shares the last.
    level = depth if depth < style.rival_depth else len(grower.scores) - 1
    nodes, edges = draft.used[0], draft.used[1]
    _score_features(grower, style, rows, node, level, budget)
    chosen, cut, least = NOTHING, 0, np.inf
    greedy = Style(style[0], style[1], style[2], style[3], style[4], style[5], style[6], depth)
    for _ in range(style.rivals if depth < style.rival_depth else 1):
        (rival, score), cost = take_best(grower.scores[level]), 0.0
        if score == 0:
            break
        if depth < style.rival_depth:
            cost = _split(
                grower, greedy, rows, node, depth, budget, rival, grower.cuts[level, rival]
            )
            _cut_back(draft, node, nodes, edges)
        if beats(cost, least):
            chosen, cut, least = rival, grower.cuts[level, rival], cost
    if chosen == NOTHING:
        return risk
    cost = _split(grower, style, rows, node, depth, budget, chosen, cut)
    if style.split_penalty < 0 or beats(cost, risk):
        return cost
    _cut_back(draft, node, nodes, edges)
    return risk
