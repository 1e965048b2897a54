"""Learn a tally from rows."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.special import ndtri

from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.stored import Arrays, Stored
from asknext.kernels.jit import Floats, FloatTable, Ints
from asknext.methods.rules.likelihoods import Likelihoods, of_rows
from asknext.methods.tally.rule import Tally

_MOST_LINKED = 256  # a step that knows them all takes time in the cube of this
_SHRINKAGE, _LEAST_VARIANCE = 1.5, 0.02
_FEWEST_SPARE_ROWS = 10  # beyond one for each class's mean
# In log odds: how much more a normal may count against a row's own class than a table does, and
# how much beyond that is put down to chance, for a class and for each of its rows.
_SLACK, _CHANCE_A_CLASS, _CHANCE_A_ROW = 3.0, 10.0, 0.05


def tallies(problem: Problem, rows: Rows, cuts: Mapping[int, Floats]) -> Iterator[Tally]:
    yield (first := fit_tally(problem, rows, cuts, correlated=True))
    if first.correlated:
        yield fit_tally(problem, rows, cuts, correlated=False)


def fit_tally(problem: Problem, rows: Rows, cuts: Mapping[int, Floats], correlated: bool) -> Tally:
    """Only numbers and yes-or-no features can be `correlated`."""
    arrays = of_rows(problem, rows, cuts)
    tables, ordered = Likelihoods(problem, Stored(arrays)), np.flatnonzero(problem.widths <= 2)
    linking = correlated and len(ordered) <= _MOST_LINKED
    linked = _nearly_normal(tables, rows, ordered) if linking else ordered[:0]
    return Tally(problem, Stored(arrays | _links(tables, rows, linked)))


def _nearly_normal(tables: Likelihoods, rows: Rows, features: Ints) -> Ints:
    """Not a sign that half of one class shows: as a normal, a "no" would rule the class out."""
    classes, links, kept = len(tables.priors), _links(tables, rows, features), []
    digits = tables.digits(rows.values)
    for link, feature in enumerate(features.tolist()):
        width, first_row = tables.widths[feature], tables.first_row[feature]
        cells = digits[:, feature] * classes + rows.labels
        counts = np.bincount(cells, minlength=(width + 1) * classes).reshape(-1, classes)[:width]
        if counts.sum() < classes + _FEWEST_SPARE_ROWS:
            continue
        # Any class may yet show a value that most rows have.
        counts = counts + (counts.sum(axis=1, keepdims=True) / counts.sum()) ** 2
        scores = links["scores"][tables.first_bin[feature] : tables.first_bin[feature + 1], None]
        by_normal = -((scores - links["means"][link]) ** 2) / (2 * links["covariance"][link, link])
        by_table = tables.logs[first_row : first_row + width]
        excess = np.maximum(_against(by_normal) - _against(by_table) - _SLACK, 0)
        if ((excess - _CHANCE_A_ROW) * counts).sum(axis=0).max() <= _CHANCE_A_CLASS:
            kept.append(feature)
    return np.array(kept, np.int64)


def _against(log_likelihoods: FloatTable) -> FloatTable:
    """[bin, class]: the log odds by which a value favours another class."""
    return np.asarray(log_likelihoods.max(axis=1, keepdims=True) - log_likelihoods)


def _normal_scores(weights: Floats) -> Floats:
    """The mean of a standard normal over each of some intervals that have these weights."""
    shares = (weights + 0.01) / (weights + 0.01).sum()
    ends = ndtri(np.clip(np.append(0, shares.cumsum()), 0, 1))
    return np.asarray(-np.diff(np.exp(-(ends**2) / 2)) / shares / np.sqrt(2 * np.pi))


def _links(tables: Likelihoods, rows: Rows, linked: Ints) -> Arrays:
    """Linear discriminant analysis on normal scores, shrunk where the rows are few."""
    classes, scores = len(tables.priors), np.zeros(tables.first_bin[-1])
    masses = rows.levelled(classes)[0].masses(classes)
    weights, digits = masses.sum(axis=1), tables.digits(rows.values)[:, linked]
    for feature, column in zip(linked.tolist(), digits.T, strict=True):
        by_bin = np.bincount(column, weights, tables.widths[feature] + 1)[:-1].astype(np.float64)
        scores[tables.first_bin[feature] : tables.first_bin[feature + 1]] = _normal_scores(by_bin)
    measured = digits < tables.widths[linked]
    columns = scores[tables.first_bin[linked] + digits * measured] * measured

    sizes = measured.T @ masses + 1e-9
    means, counts = columns.T @ masses / sizes, sizes.sum(axis=1)
    residuals = (columns - means.T[rows.labels]) * measured * np.sqrt(weights)[:, None]
    residuals /= np.sqrt(np.maximum(counts - classes, 1))
    covariance = residuals.T @ residuals
    variances = covariance.diagonal() + _LEAST_VARIANCE
    covariance *= max(1 - _SHRINKAGE * len(linked) / (len(linked) + len(rows)), 0)
    np.fill_diagonal(covariance, variances)
    # Part of the spread between the classes' means is chance.
    spread = (means**2 * sizes).sum(axis=1) + 1e-12
    means *= np.sqrt(np.maximum(1 - variances * (classes - 1) / spread, 0.25))[:, None]
    return {"linked": linked, "scores": scores, "means": means, "covariance": covariance}
