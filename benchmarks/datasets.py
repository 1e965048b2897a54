"""Tables with a problem: from a folder, shipped with scikit-learn, or generated."""

import io
import json
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow.csv import write_csv
from sklearn import datasets

from asknext.formats.schema import Json
from asknext.formats.tables import read_table
from asknext.formats.tables.table import Table

TARGET = "label"


class Dataset:
    def __init__(self, csv: bytes, problem: Json) -> None:
        self.csv, self.problem = csv, problem

    @cached_property
    def table(self) -> Table:
        return read_table(self.csv, {})


def from_folder(folder: Path, problem_file: str = "problem.json") -> Dataset:
    problem = json.loads((folder / problem_file).read_bytes())
    return Dataset((folder / "data.csv").read_bytes(), problem)


def priced_problem(features: int, dearest: float, loss: float) -> Json:
    """Numeric features with seeded prices from 1 to `dearest`, even on a log scale."""
    prices = dearest ** np.random.default_rng(0).random(features)
    return {
        "target": TARGET,
        "loss": {"default": loss},
        "features": [
            {"name": f"x{place}", "kind": "numeric", "cost": round(price, 2)}
            for place, price in enumerate(prices.tolist())
        ],
    }


def to_csv(values: np.ndarray, labels: np.ndarray) -> bytes:
    columns, file = {f"x{place}": column for place, column in enumerate(values.T)}, io.BytesIO()
    write_csv(pa.table(columns | {TARGET: [f"c{label}" for label in labels.tolist()]}), file)
    return file.getvalue()


def from_arrays(values: np.ndarray, labels: np.ndarray, dearest: float, loss: float) -> Dataset:
    return Dataset(to_csv(values, labels), priced_problem(values.shape[1], dearest, loss))


def quantile_levels(numbers: np.ndarray, levels: int) -> np.ndarray:
    return np.searchsorted(np.quantile(numbers, np.arange(1, levels) / levels), numbers)


def shipped(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The values and labels of one of scikit-learn's tables, without constant columns."""
    values, target = getattr(datasets, f"load_{name}")(return_X_y=True)
    labels = quantile_levels(target, 3) if name == "diabetes" else target
    return values[:, np.ptp(values, axis=0) > 0], labels


WIDE_PROBLEM = priced_problem(50, dearest=10, loss=200)


def wide_rows(count: int) -> tuple[np.ndarray, np.ndarray]:
    """For WIDE_PROBLEM. Three classes follow noisily from ten of the columns, and a product."""
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(3, 10))
    columns = rng.normal(size=(len(WIDE_PROBLEM["features"]), count))
    scores = weights @ columns[:10] + rng.gumbel(size=(3, count))
    scores[0] += 2 * columns[10] * columns[11]
    return columns.round(3, out=columns).T, scores.argmax(axis=0)
