"""What two stored trees ask and decide differently, found by walking both at once.

A difference is told by the conditions that lead to it, which come from the trees and not from a
row. Features, outcomes and decisions are matched by name.
"""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from asknext.core.evaluator import reach
from asknext.core.problem import Feature
from asknext.formats.differences.sampling import decided_differently
from asknext.formats.differences.shapes import MAX_PLACES
from asknext.formats.exports.conditions import Condition, Intervals, Outcomes
from asknext.formats.exports.selection import branches
from asknext.formats.schema import Json
from asknext.formats.versions import Model
from asknext.kernels.walk import PLAN

_MOST_WORK = 150_000  # edges, outcomes and conditions that are looked at

Given = dict[tuple[str, bool], Condition]  # by a feature's name, and whether it is a number


class _Side:
    def __init__(self, model: Model) -> None:
        self.tree, self.problem = model.policy.tree, model.policy.problem
        self.shares = reach(model.policy.paths, model.ended)

    def asks(self, node: int) -> Feature | None:
        place = self.tree.nodes.feature.item(node)
        return self.problem.features[place] if place >= 0 else None

    def action(self, node: int) -> Json | None:
        """None where the tree hands over."""
        if feature := self.asks(node):
            return {"ask": feature.name}
        if self.tree.nodes.feature[node] == PLAN:
            return None
        return {"decide": self.problem.decisions[self.tree.decision[node]]}

    def split(self, node: int, feature: Feature, given: Given) -> Iterator[tuple[int, Given]]:
        earlier = given.get(_key(feature))
        for condition, child, _ in branches(self.tree, self.shares, node, feature):
            left = condition if earlier is None else earlier & condition
            for part in _unbroken(left):
                yield child, given | {_key(feature): part}


class _Place(NamedTuple):
    nodes: tuple[int, int]
    given: Given
    parted: bool  # whether the two have already taken different steps


class _Walk:
    """Goes first where most cases go, so that the differences that matter are the ones listed."""

    def __init__(self, before: Model, after: Model) -> None:
        self.sides = _Side(before), _Side(after)
        self.found: dict[str, list[Json]] = {"questions": [], "decisions": []}
        self.whole = True  # until a hand-over is met, or the work runs out
        self._pending = [(0.0, 0, _Place((0, 0), {}, False))]
        self._order, self._work = count(1), 0

    def run(self) -> None:
        while self._pending and self._work < _MOST_WORK:
            self._visit(heapq.heappop(self._pending)[-1])
        self.whole &= not self._pending

    def _visit(self, place: _Place) -> None:
        at = list(zip(self.sides, place.nodes, strict=True))
        asked = [(which, f) for which, (side, node) in enumerate(at) if (f := side.asks(node))]
        for which, feature in asked:
            if _key(feature) in place.given:
                return self._split(place, which, feature)
        before, after = (side.action(node) for side, node in at)
        if before is None or after is None:
            self.whole = False
            return None
        if before != after and not (asked and place.parted):
            listed = self.found["questions" if asked else "decisions"]
            if len(listed) < MAX_PLACES:
                listed.append({"when": _when(place.given), "before": before, "after": after})
        if asked:
            self._split(place._replace(parted=place.parted or before != after), *asked[0])
        return None

    def _split(self, place: _Place, which: int, feature: Feature) -> None:
        side, node = self.sides[which], place.nodes[which]
        self._work += len(feature.outcomes) + side.tree.nodes.edge_count.item(node)
        for child, given in side.split(node, feature, place.given):
            nodes = (place.nodes[0], child) if which else (child, place.nodes[1])
            share = min(each.shares.item(n) for each, n in zip(self.sides, nodes, strict=True))
            following = _Place(nodes, given, place.parted)
            heapq.heappush(self._pending, (-share, next(self._order), following))
            self._work += 2 + len(given) // 8


def compare_policies(before: Model, after: Model) -> Json:
    walk = _Walk(before, after)
    if not _are_one_tree(before, after):
        walk.run()
    same = {
        f"same_{kind}": False if listed else walk.whole or None
        for kind, listed in walk.found.items()
    }
    return same | {"decided_differently": decided_differently(before, after)} | walk.found


def _are_one_tree(before: Model, after: Model) -> bool:
    """Settles at once what a walk of a large tree could not finish."""
    old, new = before.policy, after.policy
    arrays = (*old.tree.nodes, old.tree.decision), (*new.tree.nodes, new.tree.decision)
    return (
        (old.problem.features, old.problem.decisions)
        == (new.problem.features, new.problem.decisions)
        and not old.tree.hands_over
        and all(map(np.array_equal, *arrays))
    )


def _unbroken(condition: Condition) -> list[Condition]:
    """None if it is impossible, and one for each interval of a number."""
    if isinstance(condition, Outcomes):
        return [condition] if condition else []
    return [Intervals((ends,)) for ends in condition.ends]


def _key(feature: Feature) -> tuple[str, bool]:
    return feature.name, feature.numeric


def _when(given: Given) -> list[Json]:
    return [{"feature": name} | _told(condition) for (name, _), condition in given.items()]


def _told(condition: Condition) -> Json:
    if isinstance(condition, Outcomes):
        return {"outcomes": condition.names}
    above, at_most = (end if np.isfinite(end) else None for end in condition.ends[0])
    return {"above": above, "at_most": at_most}
