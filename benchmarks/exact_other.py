"""`exact` beside STreeD where tests are cheap and errors dear, so that bounds prune little."""

from argparse import Namespace

import numpy as np
from sklearn.datasets import make_classification

from benchmarks.beside_streed import compare
from benchmarks.datasets import Dataset, from_arrays, quantile_levels, shipped
from benchmarks.printing import Conditions

DEAREST_PRICE, LOSS = 10, 1000
# Numbers are reduced to a few levels, so that both solvers see the same splits.
LEVELS_AND_DEPTH = {
    "wine": (6, 5),
    "diabetes": (4, 6),
    "breast_cancer": (3, 5),
    "digits": (2, 4),
    "clusters": (3, 5),
    "led": (2, 5),
}
GENERATED_ROWS = 2000
LIT_SEGMENTS = (
    "abcdef",
    "bc",
    "abdeg",
    "abcdg",
    "bcfg",
    "acdfg",
    "acdefg",
    "abc",
    "abcdefg",
    "abcdfg",
)


def run(options: Namespace, conditions: Conditions) -> None:
    cases = (
        (name, _dataset(name, levels), depth)
        for name, (levels, depth) in LEVELS_AND_DEPTH.items()
        if not options.only or name in options.only
    )
    compare(cases, options.peer_limit, conditions)


def _dataset(name: str, levels: int) -> Dataset:
    generators = {"clusters": _clusters, "led": _led}
    values, labels = generators[name]() if name in generators else shipped(name)
    columns = [
        column if len(np.unique(column)) <= levels else quantile_levels(column, levels)
        for column in values.T
    ]
    return from_arrays(np.column_stack(columns), labels, DEAREST_PRICE, LOSS)


def _clusters() -> tuple[np.ndarray, np.ndarray]:
    return make_classification(GENERATED_ROWS, 20, n_informative=8, n_classes=4, random_state=0)


def _led() -> tuple[np.ndarray, np.ndarray]:
    """Breiman's digits: seven segments, each wrong one time in ten, and 17 of pure noise."""
    rng = np.random.default_rng(0)
    digits = rng.integers(10, size=GENERATED_ROWS)
    lit = np.array([[segment in shown for segment in "abcdefg"] for shown in LIT_SEGMENTS])[digits]
    noise = rng.integers(2, size=(GENERATED_ROWS, 17))
    return np.hstack([lit ^ (rng.random(lit.shape) < 0.1), noise]), digits
