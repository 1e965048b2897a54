"""Tables with a problem: from a folder, shipped with scikit-learn, or generated."""

import json
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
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


def from_arrays(values: np.ndarray, labels: np.ndarray, dearest: float, loss: float) -> Dataset:
    frame = pd.DataFrame(values).add_prefix("x")
    frame[TARGET] = [f"c{label}" for label in labels]
    problem = priced_problem(values.shape[1], dearest, loss)
    return Dataset(frame.to_csv(index=False).encode(), problem)


def quantile_levels(numbers: np.ndarray, levels: int) -> np.ndarray:
    return np.searchsorted(np.quantile(numbers, np.arange(1, levels) / levels), numbers)


def shipped(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The values and labels of one of scikit-learn's tables, without constant columns."""
    values, target = getattr(datasets, f"load_{name}")(return_X_y=True)
    labels = quantile_levels(target, 3) if name == "diabetes" else target
    return values[:, np.ptp(values, axis=0) > 0], labels
