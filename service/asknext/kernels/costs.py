"""What a measurement and a decision cost. Every search, bill and reply uses these rules."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from asknext.kernels.jit import (
    Flags,
    FlagTable,
    Floats,
    FloatTable,
    Ints,
    beats,
    inlined,
    kernel,
    small_kernel,
    spliced,
)

NOTHING = -1


class Lists(NamedTuple):
    """List i is `items[start[i]:start[i + 1]]`."""

    start: Ints
    items: Ints


def offsets(lengths: Iterable[int]) -> Ints:
    return np.cumsum([0, *lengths], dtype=np.int64)


def pack_lists(lists: Sequence[Sequence[int]]) -> Lists:
    items = np.array([item for row in lists for item in row], dtype=np.int64)
    return Lists(offsets(map(len, lists)), items)


class Tariff(NamedTuple):
    cost: Floats
    group_cost: Floats
    groups: Lists  # of each feature
    members: Lists  # of each group
    after: Lists  # of each feature: those that replace its cost once they are known
    cost_after: Floats  # beside `after.items`
    requires: Lists
    first_surcharge: Ints  # a feature has no outcome costs, or one for each outcome
    surcharges: Floats


def reprices(tariff: Tariff) -> Flags:
    """Whether knowing each feature changes the price of another, or allows it."""
    features = len(tariff.cost)
    named = np.concatenate([tariff.members.items, tariff.after.items, tariff.requires.items])
    return np.bincount(named, minlength=features) > 0


class Losses(NamedTuple):
    """The loss table as loss[k, d] = usual[k] - saving[k, d], where few savings are not zero."""

    usual: Floats
    classes: Lists  # of each decision: those with a saving
    saving: Floats  # beside `classes.items`


def pack_losses(loss: FloatTable, sparse: bool) -> Losses:
    # A value from the table, so that a right decision's loss cancels to exactly zero.
    usual = np.sort(loss, axis=1)[:, loss.shape[1] // 2] * sparse
    saving = (usual[:, None] - loss).T
    decisions, classes = np.nonzero(saving)
    start = offsets(np.bincount(decisions, minlength=len(saving)))
    return Losses(usual, Lists(start, classes.copy()), saving[decisions, classes])


@spliced
def items_of(lists: Lists, index: int) -> Ints:
    return lists.items[lists.start[index] : lists.start[index + 1]]


@inlined
def _any_known(features: Ints, known: Flags) -> bool:
    found = False
    for feature in features:
        found |= known[feature]
    return found


@inlined
def own_cost(tariff: Tariff, known: Flags, feature: int) -> float:
    """The lowest `cost_after` that applies, or else the `cost`."""
    own, place = np.inf, np.uint64(tariff.after.start[feature])
    while place < np.uint64(tariff.after.start[feature + 1]):
        if known[np.uint64(tariff.after.items[place])]:
            own = min(own, tariff.cost_after[place])
        place += np.uint64(1)
    return float(own if own < np.inf else tariff.cost[feature])


@small_kernel
def price(tariff: Tariff, known: Flags, feature: int) -> float:
    """What asking costs now, before any outcome cost. Nothing, if the feature is known."""
    if known[feature]:
        return 0.0
    own = own_cost(tariff, known, feature)
    for group in items_of(tariff.groups, feature):
        if not _any_known(items_of(tariff.members, group), known):
            own += tariff.group_cost[group]
    return own


@kernel
def price_for_each(tariff: Tariff, known: FlagTable, features: Ints, prices: Floats) -> None:
    for case, feature in enumerate(features):
        prices[case] = price(tariff, known[case], feature)


@inlined
def surcharge(tariff: Tariff, feature: int, outcome: int) -> float:
    place = tariff.first_surcharge[feature] + outcome
    return tariff.surcharges[place] if place < tariff.first_surcharge[feature + 1] else 0.0


@small_kernel
def worst_surcharge(tariff: Tariff, feature: int) -> float:
    worst = 0.0
    for place in range(tariff.first_surcharge[feature], tariff.first_surcharge[feature + 1]):
        worst = max(worst, tariff.surcharges[place])
    return worst


@small_kernel
def next_on_way(tariff: Tariff, known: Flags, feature: int) -> int:
    """The feature itself if it may be asked now, or else a prerequisite of it that may."""
    place = tariff.requires.start[feature]
    while not known[feature] and place < tariff.requires.start[feature + 1]:
        if known[tariff.requires.items[place]]:
            place += 1
        else:
            feature = tariff.requires.items[place]
            place = tariff.requires.start[feature]
    return feature


@kernel
def price_with_prerequisites(
    tariff: Tariff, known: Flags, barred: Flags, feature: int, worst: bool
) -> float:
    """The bill for a feature and all that it still needs; infinite if one of them is barred.

    With `worst`, each of them is charged its dearest outcome as well.
    """
    if known[feature]:
        return 0.0
    step = next_on_way(tariff, known, feature)
    if barred[step]:
        return np.inf
    bill = price(tariff, known, step) + (worst_surcharge(tariff, step) if worst else 0.0)
    if step != feature:
        known[step] = True
        bill += price_with_prerequisites(tariff, known, barred, feature, worst)
        known[step] = False
    return bill


@kernel
def price_each(tariff: Tariff, known: Flags, barred: Flags, prices: Floats) -> None:
    """`price_with_prerequisites` for every feature; infinite for one that is known."""
    for feature in range(len(prices)):
        bill = price_with_prerequisites(tariff, known, barred, feature, False)
        prices[feature] = np.inf if known[feature] else bill


@inlined
def affordable(bill: float, budget: float) -> bool:
    """Allows for rounding, so that 0.1 + 0.2 fits a budget of 0.3."""
    return bill < np.inf and bill <= budget * (1 + 1e-12) + 1e-12


@kernel
def fits_budget(tariff: Tariff, known: Flags, feature: int, budget: float) -> bool:
    return affordable(price(tariff, known, feature) + worst_surcharge(tariff, feature), budget)


@inlined
def total_of(mass: Floats) -> float:
    total = 0.0
    for share in mass:
        total += share
    return total


@inlined
def take_best(scores: Floats) -> tuple[int, float]:
    """Strike out the best feature left, and return it with its score. Negative ones are out."""
    best, highest = NOTHING, -0.5
    for feature in range(len(scores)):
        if beats(highest, scores[feature]):
            best, highest = feature, scores[feature]
    if best != NOTHING:
        scores[best] = -1.0
    return best, max(highest, 0.0)


@inlined
def usual_loss(losses: Losses, mass: Floats) -> float:
    usual = 0.0
    for label in range(len(mass)):
        usual += losses.usual[label] * mass[label]
    return usual


@inlined
def _saving(losses: Losses, mass: Floats, decision: int) -> float:
    saving = 0.0
    for place in range(losses.classes.start[decision], losses.classes.start[decision + 1]):
        saving += losses.saving[place] * mass[losses.classes.items[place]]
    return saving


@inlined
def risk_of(losses: Losses, mass: Floats, decision: int) -> float:
    return max(usual_loss(losses, mass) - _saving(losses, mass, decision), 0.0)


@inlined
def least_risk(losses: Losses, mass: Floats) -> float:
    """The loss of stopping, for class masses that need not sum to one."""
    most = -np.inf
    for decision in range(len(losses.classes.start) - 1):
        most = max(most, _saving(losses, mass, decision))
    return max(usual_loss(losses, mass) - most, 0.0)


@kernel
def best_decision(losses: Losses, mass: Floats) -> int:
    """The decision of least risk, and the earliest declared among equals."""
    usual = usual_loss(losses, mass)
    best, least = 0, np.inf
    for decision in range(len(losses.classes.start) - 1):
        risk = max(usual - _saving(losses, mass, decision), 0.0)
        if beats(risk, least):
            best, least = decision, risk
    return best


@kernel
def decide_each(losses: Losses, masses: FloatTable, decisions: Ints, risks: Floats) -> None:
    for row in range(len(masses)):
        decisions[row] = best_decision(losses, masses[row])
        risks[row] = risk_of(losses, masses[row], decisions[row])
