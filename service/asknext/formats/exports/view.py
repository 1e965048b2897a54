"""The part of a tree that an export shows, in names instead of places."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from asknext.formats.exports.conditions import Condition
from asknext.formats.schema import Json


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
    branches: list[Branch]  # one for each child
    probabilities: list[float] | None


@dataclass(frozen=True)
class View:
    title: str
    classes: tuple[str, ...]
    decisions: tuple[str, ...]
    features: dict[str, Json]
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
                left = (each._replace(condition=each.condition & earlier) for each in node.branches)
                node = replace(node, branches=[each for each in left if each.condition])
            yield node, given
            pending += [
                (child, given | {node.feature["name"]: condition})
                for condition, child, _ in reversed(node.branches)
            ]

    def narrowed(self) -> "View":
        return replace(self, nodes={node.id: node for node, _ in self.paths()})
