"""Find the features that it may pay to ask without a split, for a prerequisite or a discount."""

from itertools import pairwise

import numpy as np

from asknext.kernels.costs import Tariff
from asknext.kernels.jit import Flags, Ints

# Prices are often written to five or six digits, which leaves equal savings this far apart.
_SAME_SAVING = 1e-5


def find_enablers(tariff: Tariff, has_gaps: bool) -> tuple[Ints, Flags]:
    """The features that it may pay to ask without a split, and those for which it always may.

    Features that all save each other one amount act as a group, which is as well paid later.
    """
    start, discounts = tariff.after.start, {}
    for feature in np.flatnonzero(np.diff(start)).tolist():
        run = slice(start[feature], start[feature + 1])
        circle = frozenset([feature, *tariff.after.items[run].tolist()])
        discounts[feature] = circle, tariff.cost[feature] - tariff.cost_after[run]
    always, sometimes = np.zeros((2, len(tariff.cost)), dtype=np.bool_)
    always[tariff.requires.items] = True
    for circle in {circle for circle, _ in discounts.values()}:
        members = list(circle)
        savings = [saved for own, saved in discounts.values() if own == circle]
        amounts = np.concatenate(savings)
        always[members] |= has_gaps or amounts.min() < 0
        rounding = _SAME_SAVING * tariff.cost[members].max()
        sometimes[members] |= len(savings) < len(members) or np.ptp(amounts) > rounding
    return np.flatnonzero(always | sometimes), always


def discounts_pay_at_once(tariff: Tariff) -> bool:
    """Whether a feature could be worth asking only to cheapen one other.

    It is not if it costs more than it saves, and whatever cheapens it cheapens the other as well.
    """
    start, givers = tariff.after.start, tariff.after.items.tolist()
    offers = [
        dict(zip(givers[begin:end], tariff.cost_after[begin:end].tolist(), strict=True))
        for begin, end in pairwise(start.tolist())
    ]
    return any(
        tariff.cost[giver] + cost < tariff.cost[feature]
        or any(own.get(earlier, np.inf) > cost for earlier in offers[giver].keys() - {feature})
        for feature, own in enumerate(offers)
        for giver, cost in own.items()
    )
