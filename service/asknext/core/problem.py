"""Classes, decisions, features, and what they cost."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np

from asknext.kernels import costs
from asknext.kernels.jit import Flags, FlagTable, Floats, FloatTable, Ints


@dataclass(frozen=True)
class Feature:
    name: str
    outcomes: tuple[str, ...]  # none for a number

    @property
    def numeric(self) -> bool:
        return not self.outcomes


@dataclass(frozen=True, eq=False)
class Problem:
    """Everything is addressed by its place in declared order. Classes are the first decisions."""

    classes: tuple[str, ...]
    decisions: tuple[str, ...]
    loss: FloatTable  # [actual class, decision]
    features: tuple[Feature, ...]
    tariff: costs.Tariff

    @cached_property
    def losses(self) -> costs.Losses:
        return costs.pack_losses(self.loss, sparse=not self.has_vast_losses)

    @cached_property
    def has_vast_losses(self) -> bool:
        """Whether subtracting one loss from another could round away a small price or loss."""
        amounts = np.concatenate([self.loss.ravel(), self.tariff.cost, self.tariff.cost_after])
        return bool(self.loss.max() > 1e7 * amounts.min(where=amounts > 0, initial=np.inf))

    @cached_property
    def numeric(self) -> Flags:
        return np.asarray(self.widths == 0)

    @cached_property
    def widths(self) -> Ints:
        """How many outcomes each feature has."""
        return np.array([len(feature.outcomes) for feature in self.features], dtype=np.int64)

    @cached_property
    def least_own_costs(self) -> Floats:
        least, after = self.tariff.cost.copy(), self.tariff.after
        owners = np.repeat(np.arange(len(least)), np.diff(after.start))
        np.minimum.at(least, owners, self.tariff.cost_after)
        return least

    @cached_property
    def feature_at(self) -> dict[str, int]:
        return {feature.name: place for place, feature in enumerate(self.features)}

    @cached_property
    def first_prices(self) -> Floats:
        """`full_prices` for a case of which nothing is known."""
        return self.full_prices(self.no_features(), self.no_features())

    @cached_property
    def most_to_pay(self) -> float:
        """No bill can be higher."""
        tariff = self.tariff
        parts = tariff.cost, tariff.cost_after, tariff.group_cost, tariff.surcharges
        return float(sum(part.sum() for part in parts))

    @cached_property
    def regrets(self) -> Floats:
        """For each class, what naming another costs on average over the best decision."""
        wrong = ~np.eye(len(self.classes), dtype=np.bool_)
        excess = self.loss[:, : len(wrong)] - self.loss.min(axis=1, keepdims=True)
        return np.asarray(excess.mean(axis=1, where=wrong))

    @cached_property
    def emphasis(self) -> Floats:
        """What each class counts for when information is measured: most, if it is dear to miss."""
        return self.regrets / (self.regrets.max() or 1) + 1e-12

    def emphasised(self, priors: Floats) -> Floats:
        return np.asarray(priors * self.emphasis / (priors @ self.emphasis))

    def no_features(self) -> Flags:
        """A mask over the features, with none marked."""
        return np.zeros(len(self.features), dtype=np.bool_)

    def price(self, known: Flags, feature: int) -> float:
        return costs.price(self.tariff, known, feature)

    def prices(self, known: FlagTable, features: Ints) -> Floats:
        """What each of some cases pays for a feature of its own."""
        prices = np.empty(len(features))
        costs.price_for_each(self.tariff, known, features, prices)
        return prices

    def prerequisites(self, feature: int) -> list[int]:
        start, items = self.tariff.requires
        return list(items[start[feature] : start[feature + 1]].tolist()) if len(items) else []

    def in_order(self, wanted: Iterable[int], known: Flags | None = None) -> list[int]:
        """The wanted features that are not known, each after the prerequisites that it lacks."""
        known, order = self.no_features() if known is None else known.copy(), []
        for feature in wanted:
            while not known[feature]:
                order.append(costs.next_on_way(self.tariff, known, feature))
                known[order[-1]] = True
        return order

    @cached_property
    def declared_order(self) -> list[int]:
        """At each turn, the earliest declared feature whose prerequisites are known."""
        sorter = TopologicalSorter({f: self.prerequisites(f) for f in range(len(self.features))})
        sorter.prepare()
        order: list[int] = []
        ready: set[int] = set()
        while ready := ready.union(sorter.get_ready()):
            order.append(min(ready))
            ready.remove(order[-1])
            sorter.done(order[-1])
        return order

    def bills(self, order: Iterable[int], known: Flags | None = None) -> Floats:
        """The price of each feature, when they are asked one after another."""
        known, bills = self.no_features() if known is None else known.copy(), []
        for feature in order:
            bills.append(self.price(known, feature))
            known[feature] = True
        return np.array(bills)

    def askable(self, known: Flags, barred: Flags, budget: float) -> list[int]:
        """The features that may be asked next."""
        return [
            feature
            for feature in np.flatnonzero(~known & ~barred).tolist()
            if costs.next_on_way(self.tariff, known, feature) == feature
            and costs.fits_budget(self.tariff, known, feature, budget)
        ]

    def full_prices(self, known: Flags, barred: Flags) -> Floats:
        """Each feature's price with its missing prerequisites; infinite if known or barred."""
        prices = np.empty(len(self.features))
        costs.price_each(self.tariff, known, barred, prices)
        return prices

    def surcharges(self, features: Ints, values: Floats | Ints) -> Floats:
        """The outcome cost of each feature at its value. A gap has none."""
        start = self.tariff.first_surcharge
        priced = (start[features + 1] > start[features]) & ~np.isnan(values)
        bills = np.zeros(len(features))
        bills[priced] = self.tariff.surcharges[start[features[priced]] + values[priced].astype(int)]
        return bills

    def decide(self, mass: Floats) -> int:
        return costs.best_decision(self.losses, mass)

    def decide_each(self, masses: FloatTable) -> tuple[Ints, Floats]:
        """The best decision for each row of class masses, and its loss."""
        decisions, risks = np.empty(len(masses), dtype=np.int64), np.empty(len(masses))
        costs.decide_each(self.losses, np.ascontiguousarray(masses), decisions, risks)
        return decisions, risks

    def free_of_charge(self) -> "Problem":
        """The same problem where every feature costs nothing and needs no other."""
        count = len(self.features)
        none, nothing = costs.pack_lists([()] * count), np.zeros(0)
        tariff = costs.Tariff(
            cost=np.zeros(count),
            group_cost=nothing,
            groups=none,
            members=costs.pack_lists([]),
            after=none,
            cost_after=nothing,
            requires=none,
            first_surcharge=none.start,
            surcharges=nothing,
        )
        return replace(self, tariff=tariff)

    def with_costs(self, own_costs: Mapping[int, float]) -> "Problem":
        """The same problem where some features have another own cost, whatever is known."""
        if not own_costs:
            return self
        cost, cost_after = self.tariff.cost.copy(), self.tariff.cost_after.copy()
        start = self.tariff.after.start
        for feature, own in own_costs.items():
            cost[feature] = cost_after[start[feature] : start[feature + 1]] = own
        return replace(self, tariff=self.tariff._replace(cost=cost, cost_after=cost_after))
