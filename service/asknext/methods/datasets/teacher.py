"""A smooth model of the rows, and made-up rows that carry what it knows."""

import math
from functools import partial
from itertools import product

import numpy as np
from scipy.special import ndtri

from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints
from asknext.methods.datasets.binning import make_sample
from asknext.methods.datasets.forest import Forest
from asknext.methods.datasets.logistic import fit_logistic, predict_logistic

_FOLDS = 5
_SWAPS = 0.2
_RIDGES = (1.0, 20.0)
_MOST_TREES, _FEWEST_TREES, _TREE_CELLS = 64, 12, 1_000_000
_MOST_DUMMIES = 32  # of one feature; rarer outcomes share the constant column


class Teacher:
    """Logistic regression, a random forest and bagged trees, weighted by how well they predict."""

    def __init__(
        self,
        problem: Problem,
        rows: Rows,
        cuts: dict[int, Floats],
        rng: np.random.Generator,
        stop: Flags,
    ) -> None:
        self._problem, self._gaps = problem, np.isnan(rows.values)
        self._priors = rows.priors(len(problem.classes))
        rows, _ = rows.levelled(len(problem.classes))
        # A gap is evidence of nothing, so it gets the value of a row drawn at random.
        self._rows = rows = Rows(_fill_gaps(rows.values, rng), rows.labels, rows.weights)
        self._ranks = {feature: _normal_scores(rows.values[:, feature]) for feature in cuts}
        self._common = {
            feature: np.argsort(-np.bincount(rows.values[:, feature].astype(int)), kind="stable")[
                :_MOST_DUMMIES
            ]
            for feature in np.flatnonzero(~problem.numeric).tolist()
        }
        masses, features = rows.masses(len(problem.classes)), len(problem.features)
        sample = make_sample(problem, cuts, rows.values, masses)
        trees = min(max(_TREE_CELLS // rows.values.size, _FEWEST_TREES), _MOST_TREES)
        self._forests = [
            Forest.fit(problem, rows, sample, trees, tried, rng, stop)
            for tried in (math.isqrt(features), features)
        ]
        design, folds = self._design(rows.values), rows.folds(_FOLDS, rng)
        self._coefficients = [fit_logistic(design, masses, ridge, stop) for ridge in _RIDGES]
        held_out = np.empty((len(_RIDGES), *masses.shape))
        for (place, ridge), fold in product(enumerate(_RIDGES), range(_FOLDS)):
            coefficients = fit_logistic(design[folds != fold], masses[folds != fold], ridge, stop)
            held_out[place, folds == fold] = predict_logistic(design[folds == fold], coefficients)
        self._trust = _trust([*held_out, *(forest.out_of_bag for forest in self._forests)], rows)

    def _scores(self, values: FloatTable) -> FloatTable:
        """The numbers, rank-normalised."""
        scores = [np.interp(values[:, feature], *table) for feature, table in self._ranks.items()]
        return np.array(scores).reshape(-1, len(values)).T

    def _design(self, values: FloatTable) -> FloatTable:
        dummies = [values[:, [feature]] == outcomes for feature, outcomes in self._common.items()]
        return np.hstack([self._scores(values), *dummies, np.ones((len(values), 1))])

    def _predict(self, values: FloatTable) -> FloatTable:
        design = self._design(values)
        models = [partial(predict_logistic, design, own) for own in self._coefficients]
        models += [partial(forest.predict, values) for forest in self._forests]
        weighted = zip(self._trust, models, strict=True)
        return np.asarray(sum(trust * predict() for trust, predict in weighted if trust > 0))

    def invent(self, count: int, rng: np.random.Generator) -> tuple[FloatTable, FloatTable]:
        """Values near the real rows, and class masses for them that sum to the priors."""
        rows, spread = self._rows, min(1.2, math.sqrt(200 / len(self._rows)))
        # Rare classes are drawn more often than they occur, and weighed down to match.
        rarity = np.bincount(rows.labels, rows.weights)[rows.labels] ** -0.5
        origin = rng.choice(len(rows), count, p=rows.weights * rarity / (rows.weights @ rarity))
        values, labels, weights = rows.values[origin], rows.labels[origin], 1 / rarity[origin]
        self._swap_cells(values, labels, _SWAPS * spread, rng)
        self._add_noise(values, labels, spread, rng)
        masses = self._predict(values) * weights[:, None]
        masses *= self._priors / np.maximum(masses.sum(axis=0), 1e-300)
        # As many gaps as the real rows have, but unrelated to the class.
        values[self._gaps[rng.integers(len(rows), size=count)]] = np.nan
        return values, masses

    def _swap_cells(
        self, values: FloatTable, labels: Ints, share: float, rng: np.random.Generator
    ) -> None:
        """Replace a share of the cells by those of other rows of the same class."""
        by_class, sizes = (
            np.argsort(self._rows.labels, kind="stable"),
            np.bincount(self._rows.labels),
        )
        row, feature = np.nonzero(rng.random(values.shape) < share)
        donors = by_class[(sizes.cumsum() - sizes)[labels[row]] + rng.integers(sizes[labels[row]])]
        values[row, feature] = self._rows.values[donors, feature]

    def _add_noise(
        self, values: FloatTable, labels: Ints, spread: float, rng: np.random.Generator
    ) -> None:
        """Blur the numbers, keeping their means, variances and correlations within each class."""
        rows, scores = self._rows, self._scores(self._rows.values)
        means = np.zeros((len(self._problem.classes), scores.shape[1]))
        np.add.at(means, rows.labels, scores / np.bincount(rows.labels)[rows.labels, None])
        scores -= means[rows.labels]
        root = np.linalg.cholesky(scores.T @ scores / len(rows) + 1e-6 * np.eye(scores.shape[1]))
        noise = spread * rng.standard_normal((len(values), len(root))) @ root.T
        blurred = means[labels] + (self._scores(values) - means[labels] + noise) / math.hypot(
            1, spread
        )
        for column, (number, (distinct, normal)) in zip(
            blurred.T, self._ranks.items(), strict=True
        ):
            values[:, number] = np.interp(column, normal, distinct)


def _fill_gaps(values: FloatTable, rng: np.random.Generator) -> FloatTable:
    filled = values.copy()
    for column in filled.T:
        gaps = np.isnan(column)
        column[gaps] = 0 if gaps.all() else rng.choice(column[~gaps], gaps.sum())
    return filled


def _normal_scores(numbers: Floats) -> tuple[Floats, Floats]:
    """The distinct values, and the normal score of each one's middle rank."""
    distinct, counts = np.unique(numbers, return_counts=True)
    return distinct, ndtri((counts.cumsum() - counts / 2) / len(numbers))


def _trust(predictions: list[FloatTable], rows: Rows) -> Floats:
    """Each model's weight falls with its Brier score's gap to the best, in standard errors."""
    errors = np.array(predictions)
    errors[:, np.arange(len(rows)), rows.labels] -= 1
    briers = (errors**2).sum(axis=2) * rows.weights / rows.weights.mean()
    gaps = briers - briers[briers.mean(axis=1).argmin()]
    distance = gaps.mean(axis=1) * math.sqrt(len(rows)) / (gaps.std(axis=1) + 1e-12)
    weights = np.where(distance < 3, np.exp(-(distance**2) / 2), 0)
    return np.asarray(weights / weights.sum())
