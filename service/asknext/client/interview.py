"""One case, taken a question at a time over the stateless classify."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Final, NamedTuple, SupportsFloat

from asknext.client.shapes import Ask, Caution, ClassifyRequest, Step


class Unavailable(Enum):
    UNAVAILABLE = "unavailable"


UNAVAILABLE: Final = Unavailable.UNAVAILABLE
Answer = str | SupportsFloat | Unavailable


class Asked(NamedTuple):
    """`cost` includes any outcome cost, and is 0 if the feature was unavailable."""

    feature: str
    answer: Answer
    cost: float


@dataclass(frozen=True)
class Decision:
    decision: str
    reason: str
    probabilities: dict[str, float]
    model: str
    version: int
    asked: list[Asked]
    spent: float
    warnings: list[Caution]
    step: Step


class Interview:
    """Stays on the version of its first step. A `budget` is the total for the case."""

    def __init__(self, classify: Callable[[ClassifyRequest], Step], start: ClassifyRequest) -> None:
        self._classify = classify
        self._steps = [classify(start)]
        self._start = start.copy()
        self._start["version"] = self.step["version"]
        self.asked: list[Asked] = []

    @property
    def step(self) -> Step:
        return self._steps[-1]

    @property
    def spent(self) -> float:
        return sum(asked.cost for asked in self.asked)

    @property
    def result(self) -> Decision:
        step = self.step
        if step["decision"] is None or step["reason"] is None:
            raise RuntimeError("There is no decision yet: answer `step['ask']` first.")
        warnings = {w["detail"]: w for each in self._steps for w in each.get("warnings", ())}
        return Decision(
            step["decision"],
            step["reason"],
            step["probabilities"],
            step["model"],
            step["version"],
            list(self.asked),
            self.spent,
            list(warnings.values()),
            step,
        )

    def answer(self, value: Answer) -> Step:
        """Answers the open question. If the service refuses the answer, nothing changes."""
        ask = self.step["ask"]
        if ask is None:
            raise RuntimeError("The case is decided, and no question is open.")
        if value is None:
            # Most often a forgotten `return`, which must not pass for a test that cannot be done.
            raise TypeError(f"The answer for {ask['feature']!r} is None. Give one, or UNAVAILABLE.")
        asked = [*self.asked, Asked(ask["feature"], value, _bill(ask, value))]
        self._steps.append(self._classify(self._request(asked)))
        self.asked = asked
        return self.step

    def back(self) -> Step:
        """Takes back the last answer, if there is one."""
        if self.asked:
            self.asked.pop()
            self._steps.pop()
        return self.step

    def explained(self) -> Step:
        """The present step, with its `explanation`."""
        request = self._request(self.asked)
        request["explain"] = True
        return self._classify(request)

    def _request(self, asked: list[Asked]) -> ClassifyRequest:
        request = self._start.copy()
        measured = {each.feature: each.answer for each in asked if each.answer is not UNAVAILABLE}
        request["answers"] = {**request.get("answers", {}), **measured}
        if lacking := [each.feature for each in asked if each.answer is UNAVAILABLE]:
            request["unavailable"] = [*request.get("unavailable", ()), *lacking]
        if (budget := request.get("budget")) is not None:
            request["budget"] = max(budget - sum(each.cost for each in asked), 0)
        return request


def _bill(ask: Ask, value: Answer) -> float:
    if value is UNAVAILABLE:
        return 0
    extras = ask.get("outcome_costs", {})
    return ask["cost"] + next((cost for name, cost in extras.items() if _means(value, name)), 0)


def _means(value: Any, outcome: str) -> bool:
    """As classify matches: text exactly, a boolean in any letter case, a number by its value."""
    if isinstance(value, str):
        return value == outcome
    if str(value) in ("True", "False"):
        return str(value).lower() == outcome.lower()
    try:
        return float(value) == float(outcome)
    except (TypeError, ValueError):
        return False
