"""A decision diagram: the tree with identical subtrees merged."""

from collections.abc import Hashable
from dataclasses import replace

from asknext.formats.exports.view import Branch, Interval, Node, View


def merged(view: View) -> View:
    """Subtrees are identical if they ask, branch and decide alike. Their shares add up."""
    kept: dict[Hashable, Node] = {}
    stands_for: dict[int, int] = {}
    for node in reversed(view.nodes.values()):
        branches = [branch._replace(node=stands_for[branch.node]) for branch in node.branches]
        node = replace(node, branches=branches)
        alike = kept.setdefault(_shape(node), node)
        if alike is not node:
            _absorb(alike, node)
        stands_for[node.id] = alike.id
    nodes = {node.id: replace(node, branches=_joined(node)) for node in reversed(kept.values())}
    return replace(view, nodes=nodes)


def _shape(node: Node) -> Hashable:
    if node.kind == "decide":
        return node.decision
    if node.kind == "cut":
        return "cut", node.id
    return node.feature["name"], *((tuple(each.condition), each.node) for each in node.branches)


def _absorb(node: Node, other: Node) -> None:
    node.share += other.share
    node.again &= other.again
    node.prices = min(node.prices + other.prices), max(node.prices + other.prices)
    node.branches = [
        own._replace(share=own.share + others.share)
        for own, others in zip(node.branches, other.branches, strict=True)
    ]


def _joined(node: Node) -> list[Branch]:
    """One branch for the outcomes, or the neighbouring intervals, that now lead to one node."""
    joined: list[Branch] = []
    last_to: dict[int, int] = {}
    for branch in node.branches:
        condition, child, share = branch
        place = last_to.get(child, -1)
        earlier = joined[place].condition if place >= 0 else None
        if isinstance(earlier, list) and isinstance(condition, list):
            joined[place] = Branch(earlier + condition, child, joined[place].share + share)
        elif (
            isinstance(earlier, Interval)
            and isinstance(condition, Interval)
            and place == len(joined) - 1
        ):
            whole = Interval(earlier.above, condition.at_most)
            joined[place] = Branch(whole, child, joined[place].share + share)
        else:
            last_to[child] = len(joined)
            joined.append(branch)
    return joined
