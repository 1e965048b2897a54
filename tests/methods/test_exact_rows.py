"""The exact solver for datasets, held against brute force."""

import numpy as np
import pytest

from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.formats.exports import export
from asknext.formats.tables import read_table
from asknext.formats.to_core import to_rows
from asknext.methods.datasets.binning import bin_rows
from asknext.methods.datasets.solver import Solver, make_rules
from tests.building import build
from tests.methods.made_up import table_problem
from tests.oracles.generate import random_table, to_csv
from tests.oracles.rows import optimum
from tests.seeds import seeds


def depth_of(seed):
    return [1, 2, 2, 3, 3, 4, None, None, 0][seed % 9]


@pytest.mark.parametrize("seed", seeds(150))
def test_it_equals_brute_force(seed):
    problem, rows = random_table(seed)
    version = build(problem, rows, name="exact", max_depth=depth_of(seed), folds=0)
    least = pytest.approx(optimum(problem, rows, depth_of(seed)))
    assert version.objective == {"value": least, "lower_bound": least, "proven_optimal": True}
    assert version.total == least


@pytest.mark.parametrize("seed", sorted({*seeds(90), 245}))
def test_it_equals_brute_force_with_gaps(seed):
    """Seed 245 has a discounting feature that is a gap in every row of a node."""
    problem, rows = random_table(seed, gaps=True)
    version = build(problem, rows, name="exact", max_depth=depth_of(seed), folds=0)
    assert version.objective["value"] == pytest.approx(optimum(problem, rows, depth_of(seed)))


def wide_table(seed, count=300):
    """More columns than one set of lanes, and more rows than one word."""
    rng = np.random.default_rng(seed)
    names, cells = [f"x{j}" for j in range(6)], rng.integers(5, size=(count, 6))
    labels = (cells[:, :4] @ rng.uniform(size=4) + rng.normal(size=count)).round() % (2 + seed % 3)
    rows = [
        {name: x if j % 2 else f"v{x}" for j, (name, x) in enumerate(zip(names, row, strict=True))}
        | {"y": f"c{label:.0f}", "w": 1 + int(rng.integers(1 + seed % 2 * 2))}
        for row, label in zip(cells.tolist(), labels, strict=True)
    ]
    problem = table_problem(dict(zip(names, rng.uniform(0, 3, 6).tolist(), strict=True)))
    problem["features"][1]["groups"] = problem["features"][4]["groups"] = ["g"]
    problem["features"][5]["cost_after"] = {"x0": problem["features"][5]["cost"] * 0.8}
    return problem | {"weight": "w", "groups": [{"name": "g", "cost": 1}]}, rows


@pytest.mark.parametrize("seed", seeds(4))
def test_it_equals_brute_force_on_wide_tables(seed):
    problem, rows = wide_table(seed)
    version = build(problem, rows, name="exact", max_depth=2, folds=0)
    assert version.total == pytest.approx(optimum(problem, rows, 2))
    assert version.objective["value"] == pytest.approx(version.total)


@pytest.mark.parametrize("seed", seeds(2))
def test_neither_the_pair_search_nor_a_second_thread_changes_a_deep_optimum(seed, monkeypatch):
    problem, rows = wide_table(seed, 500)
    one, two = (build(problem, rows, name="exact", max_depth=5, folds=0, threads=n) for n in (1, 2))
    assert export(one.model, "json") == export(two.model, "json")
    monkeypatch.setattr(Problem, "has_vast_losses", True)
    plain = build(problem, rows, name="exact", max_depth=5, folds=0)
    assert plain.total == pytest.approx(one.total)


@pytest.mark.parametrize("seed", seeds(40))
def test_a_lower_bound_never_exceeds_the_optimum(seed):
    document, table = random_table(seed)
    version, least = build(document, table, name="exact", folds=0), optimum(document, table, 3)
    problem, rows = (
        version.model.policy.problem,
        to_rows(version.problem, read_table(to_csv(table), {})),
    )
    sample = bin_rows(problem, rows, 128)
    solver = Solver(
        problem, sample, make_rules(problem, rows, sample, 2**26), 3, 2**26, Effort().stop
    )
    for share in (0.3, 0.6, 0.9):
        bound = solver.bound(share * least * len(rows)) / len(rows)
        assert share * least * (1 - 1e-9) <= bound <= least * (1 + 1e-9)
