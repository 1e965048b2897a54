"""The part of a tree that an export shows, in names instead of places."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from asknext.formats.schema import Json


class Interval(NamedTuple):
    """None is an open end."""

    above: float | None
    at_most: float | None


Condition = Interval | list[str]  # of a number, or the outcomes of a categorical feature


class Branch(NamedTuple):
    condition: Condition
    node: int
    share: float  # of cases that take it


@dataclass(slots=True)
class Node:
    id: int
    kind: str  # ask, decide, plan, or cut: a question whose branches are left out
    level: int  # how many questions lie between the view's root and this node
    share: float
    feature: Json  # as the problem describes it; empty if nothing is asked
    prices: tuple[float, float]  # the least and the most, which differ only once nodes are merged
    again: bool  # whether the feature was asked further up
    decision: int
    below: int  # how many nodes lie below it in the whole tree
    branches: list[Branch]
    probabilities: list[float] | None


@dataclass(frozen=True)
class View:
    title: str
    classes: tuple[str, ...]
    decisions: tuple[str, ...]
    features: list[Json]
    given: dict[str, Condition]  # the answers that lead to the root, by feature
    root: int
    nodes: dict[int, Node]  # a node comes before its children

    @property
    def cut(self) -> list[Node]:
        return [node for node in self.nodes.values() if node.kind == "cut"]

    def paths(self) -> Iterator[tuple[Node, dict[str, Condition]]]:
        """Each node that a case can reach, depth first, with the answers that lead to it.

        A feature that is split again shows only what the earlier splits have left of it.
        """
        pending = [(self.root, self.given)]
        while pending:
            place, given = pending.pop()
            node = self.nodes[place]
            if node.again and node.branches:
                earlier = given[node.feature["name"]]
                left = (
                    each._replace(condition=both(earlier, each.condition)) for each in node.branches
                )
                node = replace(node, branches=[each for each in left if _possible(each.condition)])
            yield node, given
            pending += [
                (child, given | {node.feature["name"]: condition})
                for condition, child, _ in reversed(node.branches)
            ]

    def narrowed(self) -> "View":
        return replace(self, nodes={node.id: node for node, _ in self.paths()})


def both(earlier: Condition | None, later: Condition) -> Condition:
    if isinstance(earlier, Interval) and isinstance(later, Interval):
        lower, upper = (
            [end for end in ends if end is not None] for ends in zip(earlier, later, strict=True)
        )
        return Interval(max(lower, default=None), min(upper, default=None))
    if isinstance(earlier, list) and isinstance(later, list):
        allowed = set(earlier)
        return [outcome for outcome in later if outcome in allowed]
    return later


def _possible(condition: Condition) -> bool:
    if isinstance(condition, list):
        return bool(condition)
    above, at_most = condition
    return above is None or at_most is None or above < at_most
