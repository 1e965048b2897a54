"""How a method declares its options. Request schemas and the method list are made from these."""

from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict, TypeVar

import numpy as np

T = TypeVar("T")


class NodeOfHierarchy(TypedDict):
    classes: list[str]
    features: NotRequired[list[str]]


def option(
    default: T,
    description: str,
    *,
    least: float | None = None,
    most: float | None = None,
    choices: tuple[str, ...] | None = None,
    names: Literal["feature", "class", "extra_decision"] | None = None,
    only: str = "",
) -> T:
    """`only` names the one input that it suits. Such an option defaults to None."""
    metadata = {"least": least, "most": most, "choices": choices, "names": names, "only": only}
    return field(default=default, metadata={"description": description} | metadata)


@dataclass(frozen=True)
class Options:
    """The options that every method takes."""

    time_limit: float = option(
        60.0, "Seconds for the whole build, folds included.", least=0.01, most=86_400
    )
    seed: int = option(0, "Seeds every random choice.", least=0, most=2**32 - 1)
    folds: int = option(
        5,
        "Datasets only: folds for the cross-validated estimate. 0 skips it.",
        least=0,
        most=100,
    )

    def rng(self, purpose: str) -> np.random.Generator:
        """Each purpose has a stream of its own, so that the order of work changes nothing."""
        return np.random.default_rng([self.seed, *purpose.encode()])
