"""What a case was quoted and what it has paid."""

import math
from dataclasses import dataclass, field

import numpy as np

from asknext.formats.schema import Json
from asknext.formats.versions import Model


@dataclass
class Ledger:
    """A feature is billed once, when it has been asked for and is then answered."""

    budget: float | None = None
    costs: dict[str, float] = field(default_factory=dict)  # the caller's own
    quoted: dict[str, float] = field(default_factory=dict)  # asked for, and not yet answered
    prices: dict[str, float] = field(default_factory=dict)  # paid
    outcome_costs: dict[str, float] = field(default_factory=dict)  # paid
    owed: float = 0.0  # the sum of both, which a case shows as `spent`

    def terms(self, answers: Json) -> Json:
        """The `costs` and `budget` of the next classify request."""
        if self.budget is None:
            return {"costs": self.costs}
        # What is left must not keep a retracted feature from being asked again.
        paid_for = {name: 0.0 for name in self.prices if name not in answers}
        return {"costs": self.costs | paid_for, "budget": _tidy(max(self.budget - self.owed, 0))}

    def quote(self, model: Model, answers: Json, name: str, price: float) -> float:
        """Takes classify's price, which knows nothing of what was paid for and then retracted."""
        if not self.prices.keys() <= answers.keys():
            price = min(price, self._price(model, answers, name))
        if name not in self.prices:
            self.quoted[name] = price
        return price

    def bill(self, model: Model, answers: Json, name: str, value: object, fresh: bool) -> Json:
        """Bills a value that is not yet in `answers`, and returns the fields of its event.

        A quote that is not `fresh` may hold a group that has been paid since.
        """
        if name not in self.quoted and name not in self.prices:
            return {"cost": 0.0, "volunteered": True}
        before = self.owed
        if name in self.quoted:
            price = self.quoted.pop(name)
            self.prices[name] = price if fresh else min(price, self._price(model, answers, name))
        described = model.document["features"][model.feature_at[name]]
        if "outcome_costs" in described:
            self.outcome_costs[name] = described["outcome_costs"].get(value, 0.0)
        self.owed = _tidy(math.fsum([*self.prices.values(), *self.outcome_costs.values()]))
        billed = {"cost": _tidy(self.owed - before), "volunteered": False}
        if self.budget is not None and self.owed > max(before, self.budget):
            billed["over_budget"] = _tidy(self.owed - self.budget)
        return billed

    def _price(self, model: Model, answers: Json, name: str) -> float:
        place = model.feature_at
        known = np.zeros(len(place), np.bool_)
        known[[place[other] for other in (*answers, *self.prices)]] = True
        own = {place[other]: cost for other, cost in self.costs.items()}
        return model.policy.problem.with_costs(own).price(known, place[name])


def _tidy(amount: float) -> float:
    """So that 0.1 and 0.2 come to 0.3."""
    return float(f"{amount:.14g}")
