"""Which values of a feature take a branch."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Outcomes:
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    def __and__(self, other: "Condition") -> "Condition":
        assert isinstance(other, Outcomes)
        return Outcomes(tuple(filter(set(other.names).__contains__, self.names)))

    def __or__(self, other: "Condition") -> "Condition":
        assert isinstance(other, Outcomes)
        return Outcomes(self.names + other.names)


@dataclass(frozen=True, slots=True)
class Intervals:
    """Each holds the numbers above its first end and at most its second. They are in order."""

    ends: tuple[tuple[float, float], ...]

    def __len__(self) -> int:
        return len(self.ends)

    def __and__(self, other: "Condition") -> "Condition":
        assert isinstance(other, Intervals)
        shared = ((max(a, c), min(b, d)) for a, b in self.ends for c, d in other.ends)
        return Intervals(tuple(ends for ends in shared if ends[0] < ends[1]))

    def __or__(self, other: "Condition") -> "Condition":
        assert isinstance(other, Intervals)
        joined: list[tuple[float, float]] = []
        for above, at_most in sorted(self.ends + other.ends):
            touches = joined and joined[-1][1] == above
            joined.append((joined.pop()[0] if touches else above, at_most))
        return Intervals(tuple(joined))


Condition = Outcomes | Intervals
ANY_NUMBER = Intervals(((-math.inf, math.inf),))
