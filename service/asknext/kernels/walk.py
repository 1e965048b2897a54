"""The shape of a tree, and the one walk that serves it and evaluates it."""

from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import Tariff, price, surcharge
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints, kernel, mix, spliced

# What a node does when it asks for no feature.
DECIDE = -1
UNSEEN = -2  # decide, on a branch that no training row took
PLAN = -3  # hand over to request-time planning
REJECT = -4  # decide, because a vote accepted no single class


class Nodes(NamedTuple):
    """A tree in flat arrays. Node 0 is the root, and a child comes after its parent.

    A value takes the node's first edge whose `upper` is not below it. An outcome's value is its
    place in the feature's list, so one rule covers thresholds, outcomes, sets of outcomes
    (several edges to one child) and asking without branching (one edge).
    """

    feature: Ints
    first_edge: Ints
    edge_count: Ints
    upper: Floats
    child: Ints


class Paths(NamedTuple):
    """What follows from the way to each node."""

    parent: Ints
    edge: Ints  # the first of the parent's that leads to it
    asked: Ints  # how many features are known on arrival
    price: Floats  # of the node's own question
    first_time: Flags  # whether its feature is unknown on arrival


@spliced
def _children(nodes: Nodes, node: int) -> Ints:
    return nodes.child[nodes.first_edge[node] : nodes.first_edge[node] + nodes.edge_count[node]]


@kernel
def descend(nodes: Nodes, node: int, values: Floats) -> int:
    """Go down as far as the known values lead."""
    while nodes.feature[node] >= 0 and not np.isnan(values[nodes.feature[node]]):
        edge = nodes.first_edge[node]
        while values[nodes.feature[node]] > nodes.upper[edge]:
            edge += 1
        node = nodes.child[edge]
    return node


@kernel
def descend_each(nodes: Nodes, values: FloatTable, at: Ints) -> None:
    for row in range(len(values)):
        at[row] = descend(nodes, at[row], values[row])


@kernel
def trace_paths(nodes: Nodes, tariff: Tariff, known: Flags, paths: Paths, node: int) -> None:
    feature = nodes.feature[node]
    if feature < 0:
        return
    paths.first_time[node] = not known[feature]
    paths.price[node] = price(tariff, known, feature)
    known[feature] = True
    for edge, child in enumerate(_children(nodes, node)):
        if paths.parent[child] != node:
            paths.parent[child], paths.edge[child] = node, edge
            paths.asked[child] = paths.asked[node] + paths.first_time[node]
            trace_paths(nodes, tariff, known, paths, child)
    known[feature] = not paths.first_time[node]


@kernel
def bill_paths(
    nodes: Nodes, paths: Paths, tariff: Tariff, values: FloatTable, at: Ints, bills: Floats
) -> None:
    """What each row paid on the way to the node that it is at."""
    for row in range(len(values)):
        node = paths.parent[at[row]]
        while node >= 0:
            if paths.first_time[node]:
                feature = nodes.feature[node]
                bills[row] += paths.price[node]
                if tariff.first_surcharge[feature] < tariff.first_surcharge[feature + 1]:
                    bills[row] += surcharge(tariff, feature, int(values[row, feature]))
            node = paths.parent[node]


@kernel
def asks_any(nodes: Nodes, first_edges: Ints, node: int, features: Flags) -> bool:
    """Whether the subtree at a node asks for one of the marked features. Takes `Paths.edge`."""
    if nodes.feature[node] < 0:
        return False
    if features[nodes.feature[node]]:
        return True
    for edge, child in enumerate(_children(nodes, node)):
        if edge == first_edges[child] and asks_any(nodes, first_edges, child, features):
            return True
    return False


@kernel
def merge_alike(nodes: Nodes, decision: Ints, numeric: Flags, shape: Ints, kept: Flags) -> None:
    """Join a number's neighbouring intervals that lead to alike subtrees, and mark what is left.

    Alike means the same `shape`, a 64-bit hash. The tree is evaluated afterwards, so a collision
    could cost a little but never falsify a report.
    """
    upper_bits = nodes.upper.view(np.int64)
    for node in range(len(decision) - 1, -1, -1):
        feature, first, count = nodes.feature[node], nodes.first_edge[node], 0
        for edge in range(first, first + nodes.edge_count[node]):
            child = nodes.child[edge]
            if not (
                count and numeric[feature] and shape[child] == shape[nodes.child[first + count - 1]]
            ):
                count += 1
            nodes.upper[first + count - 1], nodes.child[first + count - 1] = (
                nodes.upper[edge],
                child,
            )
        nodes.edge_count[node] = count
        shape[node] = mix(mix(1, feature), decision[node] if feature < 0 and feature != PLAN else 0)
        for edge in range(first, first + count):
            shape[node] = mix(mix(shape[node], upper_bits[edge]), shape[nodes.child[edge]])
    kept[0] = True
    for node in range(len(decision)):
        for child in _children(nodes, node):
            kept[child] = kept[node]


@kernel
def add_upwards(parent: Ints, amounts: Floats) -> None:
    for node in range(len(parent) - 1, 0, -1):
        amounts[parent[node]] += amounts[node]
