"""The likelihoods of numeric features, alone or as correlated normals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.special import ndtr, ndtri

from asknext.core.categorical import log
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints
from asknext.kernels.likelihood import FURTHEST, LOG_ROOT_TWO_PI, LOGNORMAL, NORMAL, UNIFORM

_QUADRATURE_POINTS = 1024
# In standard deviations. Further out, a density's rounding error would drown the other evidence.
_REACH = 1e4


def _interval_chances(standard_cuts: Floats) -> Floats:
    """A standard normal's probability between cuts on the last axis, accurate in both tails."""
    edges = np.pad(
        standard_cuts,
        [(0, 0)] * (standard_cuts.ndim - 1) + [(1, 1)],
        constant_values=(-np.inf, np.inf),
    )
    from_left, from_right = np.diff(ndtr(edges)), -np.diff(ndtr(-edges))
    return np.asarray(np.where(edges[..., :-1] > 0, from_right, from_left))


@dataclass(frozen=True, eq=False)
class Numeric:
    """One number. Under each class it is normal, normal after a logarithm, or uniform."""

    features: tuple[int, ...]
    location: Floats  # the mean, the mean of the logarithm, or the low end
    scale: Floats  # the standard deviation, that of the logarithm, or the width
    lognormal: Flags
    uniform: Flags

    def _standardise(self, numbers: Floats) -> FloatTable:
        """[number, class]"""
        column = numbers[:, None]
        transformed = np.where(self.lognormal, log(np.maximum(column, 0)), column)
        with np.errstate(over="ignore"):
            return np.clip((transformed - self.location) / self.scale, -FURTHEST, FURTHEST)

    def quantile(self, levels: Floats, labels: Ints) -> Floats:
        standard = np.where(self.uniform[labels], levels, ndtri(levels))
        numbers = self.location[labels] + self.scale[labels] * standard
        return np.where(self.lognormal[labels], np.exp(np.clip(numbers, -700, 700)), numbers)

    def reach(self) -> tuple[float, float]:
        """A number beyond these ends says what the nearer end says."""
        if self.lognormal.any():
            return -np.inf, np.inf
        margin = _REACH * self.scale.max()
        return self.location.min() - margin, self.location.max() + margin

    def likelihood_rows(self) -> FloatTable:
        shape = np.select([self.lognormal, self.uniform], [LOGNORMAL, UNIFORM], NORMAL)
        return np.array([self.location, self.scale, shape])

    def joint(self, wanted: Sequence[int], cuts: Mapping[int, Floats], values: Floats) -> Floats:
        return self.between(cuts[self.features[0]])

    def between(self, cuts: Floats) -> FloatTable:
        """Each interval's probability, as [class, interval]."""
        standard = self._standardise(cuts).T
        flat = np.diff(np.clip(standard, 0, 1), prepend=0, append=1)
        return np.where(self.uniform[:, None], flat, _interval_chances(standard))

    def sample(self, labels: Ints, rng: np.random.Generator, values: FloatTable) -> None:
        values[:, self.features[0]] = self.quantile(rng.uniform(1e-17, 1, len(labels)), labels)


@dataclass(frozen=True, eq=False)
class Correlated:
    """Normal features with a correlation matrix for each class."""

    features: tuple[int, ...]
    mean: FloatTable  # [class, feature]
    sd: FloatTable
    correlation: Floats  # [class, feature, feature]

    def marginal(self, feature: int) -> Numeric:
        place, never = self.features.index(feature), np.zeros(len(self.mean), np.bool_)
        return Numeric((feature,), self.mean[:, place], self.sd[:, place], never, never)

    def _standardise(self, values: FloatTable) -> tuple[Ints, Floats]:
        """The places of the known features, and their standard scores as [class, place, row]."""
        numbers = values[:, self.features].T
        known = np.flatnonzero(~np.isnan(numbers[:, 0]))
        with np.errstate(over="ignore"):
            scores = (numbers[known] - self.mean[:, known, None]) / self.sd[:, known, None]
        return known, np.clip(scores, -FURTHEST, FURTHEST)

    def _part(self, rows: Ints, columns: Ints) -> Floats:
        return self.correlation[:, rows[:, None], columns]

    def log_likelihood(self, values: FloatTable) -> FloatTable:
        known, scores = self._standardise(values)
        among = self._part(known, known)
        distance = (scores * np.linalg.solve(among, scores)).sum(axis=1)
        spread = np.linalg.slogdet(among)[1] / 2 + np.log(self.sd[:, known]).sum(axis=1)
        return np.asarray(-0.5 * distance.T - spread - len(known) * LOG_ROOT_TWO_PI)

    def joint(self, wanted: Sequence[int], cuts: Mapping[int, Floats], values: Floats) -> Floats:
        known, scores = self._standardise(values[None])
        places = np.array([self.features.index(feature) for feature in wanted])
        across = self._part(known, places)
        slope = np.linalg.solve(self._part(known, known), across).mT
        centres, covariances = (slope @ scores)[..., 0], self._part(places, places) - slope @ across
        tables = []
        for mean, sd, centre, covariance in zip(
            self.mean, self.sd, centres, covariances, strict=True
        ):
            edges = [
                (cuts[feature] - mean[place]) / sd[place] - shift
                for feature, place, shift in zip(wanted, places, centre, strict=True)
            ]
            tables.append(_box_chances(covariance, edges))
        return np.array(tables)

    def sample(self, labels: Ints, rng: np.random.Generator, values: FloatTable) -> None:
        numbers = rng.standard_normal((len(labels), len(self.features)))
        for label, root in enumerate(np.linalg.cholesky(self.correlation)):
            numbers[labels == label] @= root.T
        values[:, self.features] = self.mean[labels] + self.sd[labels] * numbers


def _box_chances(covariance: FloatTable, edges: Sequence[Floats]) -> Floats:
    """A centred multivariate normal's probability in each box of a grid.

    The normal is a shared part plus the most independent noise that it can hold. The noise is
    integrated exactly, and the shared part over evenly spread points.
    """
    spreads, directions = np.linalg.eigh(covariance)
    noise = max(spreads[0], 1e-12)
    shared = _spread_normals(len(edges) - 1) * np.sqrt(np.maximum(spreads[1:] - noise, 0))
    centres = shared @ directions[:, 1:].T
    chances = [
        _interval_chances((cuts - centre[:, None]) / np.sqrt(noise))
        for cuts, centre in zip(edges, centres.T, strict=True)
    ]

    def boxes(axes: Sequence[FloatTable]) -> FloatTable:
        return reduce(
            lambda left, right: (left[:, :, None] * right[:, None]).reshape(len(left), -1),
            axes,
            np.ones((len(centres), 1)),
        )

    half = len(chances) // 2
    table = boxes(chances[:half]).T @ boxes(chances[half:]) / len(centres)
    return table.reshape([len(cuts) + 1 for cuts in edges])


def _spread_normals(dimensions: int) -> FloatTable:
    """Standard normal points, most evenly spread along the last axis."""
    if dimensions == 0:
        return np.empty((1, 0))
    # Importing scipy.stats takes half a second, which only correlated features should pay.
    from scipy.stats import qmc

    points = qmc.Sobol(dimensions, scramble=False).random(_QUADRATURE_POINTS)
    return np.asarray(ndtri(points[:, ::-1] + 0.5 / _QUADRATURE_POINTS))
