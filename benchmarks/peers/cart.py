"""scikit-learn's tree, blind to prices. Its size is chosen on the cross-validated total cost."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

FOLDS = 5
# Depth and pruning strength. At depth 0 nothing is measured.
SIZES = [(0, 0.0), (1, 0.0), (2, 0.0)] + [
    (depth, strength) for depth in (3, 4, 6, 9, None) for strength in (0.02, 0.005, 0.001, 0.0)
]


def bills(problem: dict[str, Any], asked: np.ndarray) -> np.ndarray:
    """What each case pays for the features marked in its row, and for their groups."""
    features = problem["features"]
    paid = asked @ np.array([feature["cost"] for feature in features], dtype=float)
    for group in problem.get("groups", []):
        members = [group["name"] in feature.get("groups", ()) for feature in features]
        paid += group["cost"] * asked[:, members].any(axis=1)
    return paid


def held_out_costs(
    problem: dict[str, Any],
    values: np.ndarray,
    labels: np.ndarray,
    split: tuple[np.ndarray, np.ndarray],
    losses: Sequence[float],
) -> np.ndarray:
    """The mean total cost of a held-out row at each loss."""
    train, test = split
    blocks = [
        _encode(column, train, feature["kind"])
        for column, feature in zip(values.T, problem["features"], strict=True)
    ]
    inputs = np.hstack(blocks)
    feature_of = np.repeat(np.eye(len(blocks)), [block.shape[1] for block in blocks], axis=0)

    def costs(size: tuple[int | None, float], fitted: np.ndarray, scored: np.ndarray) -> np.ndarray:
        depth, strength = size
        if depth == 0:
            paid, decided = 0.0, np.bincount(labels[fitted]).argmax()
        else:
            model = DecisionTreeClassifier(max_depth=depth, ccp_alpha=strength, random_state=0)
            decided = model.fit(inputs[fitted], labels[fitted]).predict(inputs[scored])
            splits = np.flatnonzero(model.tree_.feature >= 0)
            passed = model.decision_path(inputs[scored])[:, splits]
            paid = bills(problem, passed @ feature_of[model.tree_.feature[splits]] > 0).mean()
        return paid + np.multiply(losses, np.mean(decided != labels[scored]))

    fold_of = np.arange(len(train)) % FOLDS
    folds = [(train[fold_of != fold], train[fold_of == fold]) for fold in range(FOLDS)]
    best = np.argmin([sum(costs(size, *fold) for fold in folds) for size in SIZES], axis=0)
    return np.array([costs(SIZES[size], train, test)[level] for level, size in enumerate(best)])


def _encode(column: np.ndarray, train: np.ndarray, kind: str) -> np.ndarray:
    if kind == "numeric":
        return np.nan_to_num(column, nan=np.nanmean(column[train]))[:, None]
    return column[:, None] == np.unique(column[train])
