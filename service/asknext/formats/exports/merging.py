"""A decision diagram: the tree with identical subtrees merged."""

from collections.abc import Hashable
from dataclasses import replace

from asknext.formats.exports.view import Branch, Node, View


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
    if node.kind != "ask":
        return node.kind, node.id  # What lies below is not known.
    return node.feature["name"], *((each.condition, each.node) for each in node.branches)


def _absorb(node: Node, other: Node) -> None:
    node.share += other.share
    node.again &= other.again
    node.prices = min(node.prices + other.prices), max(node.prices + other.prices)
    node.branches = [
        own._replace(share=own.share + others.share)
        for own, others in zip(node.branches, other.branches, strict=True)
    ]


def _joined(node: Node) -> list[Branch]:
    """One branch for all the answers that now lead to one node."""
    joined: dict[int, Branch] = {}
    for condition, child, share in node.branches:
        if earlier := joined.get(child):
            condition, share = earlier.condition | condition, earlier.share + share
        joined[child] = Branch(condition, child, share)
    return list(joined.values())
