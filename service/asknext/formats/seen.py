"""What a version keeps about its training rows, to say how far a step can be trusted."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.stored import Stored
from asknext.core.tree import Tree
from asknext.kernels.jit import Floats

_MARGIN = 0.25  # of the span of the training values
_FACTOR = 3.0  # below the least of a positive number, as a wrong unit would give


def seen_arrays(tree: Tree, rows: Rows) -> dict[str, Any]:
    least, most = np.fmin.reduce(rows.values), np.fmax.reduce(rows.values)
    margin = _MARGIN * most - _MARGIN * least
    low = np.where(least > 0, np.maximum(least - margin, least / _FACTOR), least - margin)
    return {
        "seen_range": np.column_stack([low, most + margin]),
        "seen_rows": np.bincount(tree.descend(rows.values), minlength=len(tree)).astype(np.float64),
    }


def usual_ranges(problem: Problem, arrays: Mapping[str, Any]) -> dict[str, tuple[float, float]]:
    """By name, for each number that had any value."""
    if "seen_range" not in arrays:
        return {}
    ranges = Stored(arrays).array("seen_range", np.float64, (len(problem.features), 2))
    return {
        feature.name: (low, high)
        for feature, (low, high) in zip(problem.features, ranges.tolist(), strict=True)
        if feature.numeric and low <= high
    }


def rows_ended(arrays: Mapping[str, Any]) -> Floats:
    """How many training rows end at each node. Format 1 kept only their share and their weight."""
    if "seen_rows" not in arrays:
        return np.asarray(arrays["ended"] * arrays["sample_mass"].sum())
    return Stored(arrays).amounts("seen_rows", len(arrays["ended"]), most=1e12)
