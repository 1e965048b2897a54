"""Checks on the arrays of an imported version.

The kernels check no bounds and some recurse, so all that they assume of a tree and of a planning
sample is checked here first. The arrays that later formats added are checked by `open_version`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.errors import Refusal
from asknext.formats.wording import quoted
from asknext.kernels.jit import Ints
from asknext.kernels.sample import Sample
from asknext.kernels.walk import REJECT, Nodes

Arrays = Mapping[str, NDArray[Any]]

MAX_DEPTH = 3_000  # a split for each level that a learner grows, and a question for each feature

_VAST = 1e60  # products of two such amounts stay finite
_LOSSES = ("steering_loss", "designed_loss")
_OF_EVERY_VERSION = {*Nodes._fields, "decision", "ended", *_LOSSES}
_OF_A_DATASET = {"probabilities", *(f"sample_{name}" for name in Sample._fields)}
_CHECKED_ON_OPENING = ("rule_", "seen_")


def unusable(detail: str) -> Refusal:
    return Refusal("invalid_import", f"{detail} Export the version again, and send it unchanged.")


def check_arrays(arrays: Arrays, problem: Problem, learnt: bool) -> None:
    """`learnt` says whether the version was built from a dataset. Raises a Refusal."""
    allowed = _OF_EVERY_VERSION | (_OF_A_DATASET if learnt else set())
    for name in arrays:
        known = name in allowed or name.startswith(_CHECKED_ON_OPENING)
        _require(known, name, "does not belong to a version of this kind")
    tree = _tree(arrays, problem)
    _check_edges(tree)
    _check_paths(tree, problem)
    _within(arrays, "ended", np.float64, (len(tree),), 0, 1 + 1e-6)
    for name in arrays.keys() & _LOSSES:
        _within(arrays, name, np.float64, problem.loss.shape, 0, _VAST)
    if learnt:
        shape = len(tree), len(problem.classes)
        sums = _within(arrays, "probabilities", np.float64, shape, 0, 1 + 1e-6).sum(axis=1)
        _require(abs(sums - 1) < 1e-6, "probabilities", "has a row that does not sum to 1")
        _check_sample(arrays, problem)


def _require(holds: Any, name: str, otherwise: str) -> None:
    if not np.all(holds):
        raise unusable(f"The array {quoted(name)} {otherwise}.")


def _shaped(arrays: Arrays, name: str, dtype: type, shape: tuple[int | None, ...]) -> NDArray[Any]:
    """None stands for any length."""
    _require(name in arrays, name, "is missing")
    array = arrays[name]
    _require(array.dtype == dtype, name, f"must hold {np.dtype(dtype)}")
    _require(array.ndim == len(shape), name, "has the wrong number of dimensions")
    fits = [wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)]
    _require(fits, name, "has a size that does not fit the problem or the other arrays")
    return array


def _within(
    arrays: Arrays, name: str, dtype: type, shape: tuple[int | None, ...], least: float, most: float
) -> NDArray[Any]:
    array = _shaped(arrays, name, dtype, shape)
    _require((array >= least) & (array <= most), name, f"must be from {least:g} to {most:g}")
    return array


def _tree(arrays: Arrays, problem: Problem) -> Tree:
    last_feature = len(problem.features) - 1
    feature = _within(arrays, "feature", np.int64, (None,), REJECT, last_feature)
    _require(len(feature), "feature", "is empty")
    upper = _shaped(arrays, "upper", np.float64, (None,))
    nodes = Nodes(
        feature,
        _shaped(arrays, "first_edge", np.int64, feature.shape),
        _within(arrays, "edge_count", np.int64, feature.shape, 0, len(upper)),
        upper,
        _shaped(arrays, "child", np.int64, upper.shape),
    )
    decision = _within(arrays, "decision", np.int64, feature.shape, 0, len(problem.decisions) - 1)
    return Tree(nodes, decision)


def _check_edges(tree: Tree) -> None:
    feature, first_edge, edge_count, upper, child = tree.nodes
    _require((edge_count > 0) == (feature >= 0), "edge_count", "must be 0 just for the leaves")
    _require(edge_count.sum() <= len(upper), "edge_count", "counts more edges than there are")
    asking = np.flatnonzero(feature >= 0)
    first, counts = first_edge[asking], edge_count[asking]
    _require((first >= 0) & (first <= len(upper) - counts), "first_edge", "points past the edges")

    edges, parents = tree.edges(asking), np.repeat(asking, counts)
    last = edges == np.repeat(first + counts - 1, counts)
    _require(upper[edges[last]] == np.inf, "upper", "must be infinite on a node's last edge")
    inner = edges[~last]
    rising = np.isfinite(upper[inner]) & (upper[inner] <= upper[inner + 1])
    _require(rising, "upper", "must be finite and rising on a node's other edges")

    children = child[edges]
    _require((children > parents) & (children < len(tree)), "child", "must come after its parent")
    parent_of = np.full(len(tree), -1)
    parent_of[children] = parents
    one_each = np.all(parent_of[children] == parents) and np.all(parent_of[1:] >= 0)
    _require(one_each, "child", "must give every node but the root one parent")


def _check_paths(tree: Tree, problem: Problem) -> None:
    """Goes down a level at a time, with a bit for each prerequisite that has been asked."""
    needs, gives = _prerequisite_bits(problem)
    feature, _, edge_count, _, child = tree.nodes
    level: Ints = np.zeros(1, dtype=np.int64)
    known = np.zeros_like(needs[:1])
    for _depth in range(MAX_DEPTH + 1):
        asks = feature[level] >= 0
        level, known = level[asks], known[asks]
        if not len(level):
            return
        _require(needs[feature[level]] & ~known == 0, "feature", "skips a prerequisite")
        known |= gives[feature[level]]
        parents = np.repeat(np.arange(len(level)), edge_count[level])
        children = child[tree.edges(level)]
        level, first = np.unique(children, return_index=True)
        known = known[parents[first]]
    raise unusable(f"The tree is more than {MAX_DEPTH:,} questions deep.")


def _prerequisite_bits(problem: Problem) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """For each feature: the prerequisites that it needs, and the one that it is."""
    start, required = problem.tariff.requires
    count = len(problem.features)
    needs, columns = np.zeros((count, count), np.bool_), np.unique(required)
    needs[np.repeat(np.arange(count), np.diff(start)), required] = True
    gives = np.arange(count)[:, None] == columns
    return np.packbits(needs[:, columns], axis=1), np.packbits(gives, axis=1)


def _check_sample(arrays: Arrays, problem: Problem) -> None:
    count = len(problem.features)
    ordered = _shaped(arrays, "sample_ordered", np.bool_, (count,))
    _require(ordered.tobytes() == problem.numeric.tobytes(), "sample_ordered", "misses a number")
    upper = _shaped(arrays, "sample_upper", np.float64, (None,))
    first_bin = _within(arrays, "sample_first_bin", np.int64, (count + 1,), 0, len(upper))
    widths = np.diff(first_bin)
    covers = first_bin[0] == 0 and first_bin[-1] == len(upper) and np.all(widths >= 2)
    _require(covers, "sample_first_bin", "must give each feature at least two bins")
    for feature, ends in zip(problem.features, np.split(upper, first_bin[1:-1]), strict=True):
        if feature.numeric:
            cuts = ends[:-2]
            sound = np.isfinite(cuts).all() and np.all(cuts <= ends[1:-1]) and ends[-2] == np.inf
        else:
            sound = np.array_equal(ends[:-1], np.arange(len(feature.outcomes)))
        _require(sound and np.isnan(ends[-1]), "sample_upper", f"misfits {quoted(feature.name)}")
    mass = _within(arrays, "sample_mass", np.float64, (None, len(problem.classes)), 0, _VAST)
    _require(mass.sum() > 1 / _VAST, "sample_mass", "holds no weight")
    bins = _shaped(arrays, "sample_bins", np.uint16, (count, len(mass)))
    _require(bins.max(axis=1) < widths, "sample_bins", "names a bin that its feature lacks")
