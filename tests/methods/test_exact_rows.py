"""The exact solver for datasets, held against brute force."""

import pytest

from tests.building import build
from tests.oracles.generate import random_table
from tests.oracles.rows import optimum
from tests.seeds import seeds


def depth_of(seed):
    return [1, 2, 2, 3, 3, 4, None, None, 0][seed % 9]


@pytest.mark.parametrize("seed", seeds(270))
def test_it_equals_brute_force(seed):
    problem, rows = random_table(seed)
    version = build(problem, rows, name="exact", max_depth=depth_of(seed), folds=0)
    least = pytest.approx(optimum(problem, rows, depth_of(seed)))
    assert version.objective == {"value": least, "lower_bound": least, "proven_optimal": True}
    assert version.total == least


@pytest.mark.parametrize("seed", seeds(90))
def test_it_equals_brute_force_with_gaps(seed):
    problem, rows = random_table(seed, gaps=True)
    version = build(problem, rows, name="exact", max_depth=depth_of(seed), folds=0)
    assert version.objective["value"] == pytest.approx(optimum(problem, rows, depth_of(seed)))
