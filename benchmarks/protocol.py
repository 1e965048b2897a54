"""Turney's (1995) protocol for the held-out cost of a learner.

Each seed splits the rows, two thirds to train. At each of seven losses for an error, the score is
the mean total cost of a held-out row, as a percentage of the standard cost: that of measuring
everything, and then deciding the commonest class.
"""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from asknext.core.effort import Effort
from asknext.core.evaluator import evaluate_rows
from asknext.core.policy import Policy
from asknext.core.rows import Rows
from asknext.formats.tables.table import Table
from asknext.formats.to_core import to_rows
from benchmarks.building import check, make
from benchmarks.datasets import Dataset
from benchmarks.peers import cart

LOSSES = (10, 50, 100, 500, 1000, 5000, 10000)
# Past a few thousand rows that leave the tree, the evaluator would bill only a sample.
ROWS_AT_ONCE = 1000


class Score(NamedTuple):
    """One build."""

    percent: float
    leaves: int
    seconds: float  # of processor time
    estimate_ratio: float  # the reported cost over the held-out cost
    covered: bool  # whether the reported interval holds the held-out cost


class Trial:
    """Classes and outcomes come from the whole table, so that every held-out row is valid."""

    def __init__(self, dataset: Dataset, folds: int) -> None:
        self.table = dataset.table
        self.requests = [
            check(dataset.problem | {"loss": {"default": loss}}, {"folds": folds}, self.table)
            for loss in LOSSES
        ]
        self.problem = self.requests[0]["problem"]
        self.rows = to_rows(self.problem, self.table)
        everything = cart.bills(self.problem, np.ones_like(self.rows.values[:1], dtype=bool))
        errors = 1 - np.bincount(self.rows.labels).max() / len(self.rows)
        self.standard_costs = everything + np.multiply(LOSSES, errors)

    def split(self, seed: int) -> tuple[np.ndarray, np.ndarray]:
        order = np.random.default_rng(seed).permutation(len(self.rows))
        return order[: 2 * len(order) // 3], order[2 * len(order) // 3 :]

    def score_auto(self, seed: int) -> list[Score]:
        train, test = self.split(seed)
        training_table, held_out = some_rows(self.table, train), self.rows[test]
        scores = []
        for request, standard in zip(self.requests, self.standard_costs, strict=True):
            started = time.process_time()
            version = make(request, training_table, threads=1)
            seconds = time.process_time() - started
            cost, expected = _mean_cost(version.open().policy, held_out), version.report["expected"]
            low, high = expected.get("interval", (math.nan, math.nan))
            leaves, ratio = version.report["size"]["leaves"], expected["total"] / cost
            scores.append(Score(100 * cost / standard, leaves, seconds, ratio, low <= cost <= high))
        return scores

    def score_cart(self, seed: int) -> np.ndarray:
        values, labels = self.rows.values, self.rows.labels
        costs = cart.held_out_costs(self.problem, values, labels, self.split(seed), LOSSES)
        return 100 * costs / self.standard_costs


def some_rows(table: Table, chosen: np.ndarray) -> Table:
    def pick(cells: np.ndarray | None) -> np.ndarray | None:
        return None if cells is None else cells[chosen]

    columns = {
        name: replace(column, numbers=pick(column.numbers), codes=pick(column.codes))
        for name, column in table.columns.items()
    }
    return Table(len(chosen), columns)


def _mean_cost(policy: Policy, rows: Rows) -> float:
    unhurried, rng = Effort(math.inf, 2**30, 1), np.random.default_rng(0)
    parts = np.array_split(np.arange(len(rows)), math.ceil(len(rows) / ROWS_AT_ONCE))
    totals = [evaluate_rows(policy, rows[part], unhurried, rng).total for part in parts]
    return float(np.average(totals, weights=[len(part) for part in parts]))
