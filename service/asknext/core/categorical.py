"""The likelihoods of categorical features, alone or linked by `parents`."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from asknext.errors import TooLarge
from asknext.kernels.jit import Floats, FloatTable, Ints

MAX_FACTOR_CELLS = 100_000_000
# NumPy's stubs lack the form that takes lists of axis numbers.
_einsum: Callable[..., Floats] = np.einsum


class Factor(NamedTuple):
    features: tuple[int, ...]
    table: Floats  # [class, an outcome of each feature]


def log(chances: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(chances)


def draw(chances: FloatTable, rng: np.random.Generator) -> Ints:
    """One outcome for each row of probabilities."""
    below = np.cumsum(chances, axis=1)
    outcomes: Ints = (below <= rng.random((len(below), 1)) * below[:, -1:]).sum(axis=1)
    return outcomes


@dataclass(frozen=True, eq=False)
class Categorical:
    features: tuple[int, ...]
    table: FloatTable  # [class, outcome]

    def likelihood_rows(self) -> FloatTable:
        return log(self.table.T)

    def joint(self, wanted: Sequence[int], cuts: Mapping[int, Floats], values: Floats) -> Floats:
        return self.table

    def sample(self, labels: Ints, rng: np.random.Generator, values: FloatTable) -> None:
        values[:, self.features[0]] = draw(self.table[labels], rng)


@dataclass(frozen=True, eq=False)
class Network:
    """Features that depend on each other. What is unknown is summed out one feature at a time."""

    conditionals: dict[int, Factor]  # over a feature's parents, then the feature itself

    @cached_property
    def features(self) -> tuple[int, ...]:
        return tuple(self.conditionals)

    def log_likelihood(self, values: FloatTable) -> FloatTable:
        if np.isnan(values[0, self.features]).any():
            return np.array([self._marginal((), row)[1] for row in values])
        logs = [
            log(table[:, *values[:, scope].astype(np.int64).T]).T
            for scope, table in self.conditionals.values()
        ]
        return np.asarray(np.sum(logs, axis=0))

    def joint(self, wanted: Sequence[int], cuts: Mapping[int, Floats], values: Floats) -> Floats:
        return self._marginal(tuple(wanted), values)[0]

    def sample(self, labels: Ints, rng: np.random.Generator, values: FloatTable) -> None:
        parents = {feature: factor.features[:-1] for feature, factor in self.conditionals.items()}
        for feature in TopologicalSorter(parents).static_order():
            given = values[:, parents[feature]].astype(np.int64).T
            values[:, feature] = draw(self.conditionals[feature].table[labels, *given], rng)

    def _marginal(self, wanted: tuple[int, ...], values: Floats) -> tuple[Floats, Floats]:
        """P(wanted | class, known values), and log P(known values | class)."""
        # A feature with nothing known or wanted at or below it sums to one, and is left out.
        relevant = [f for f in self.features if f in wanted or not np.isnan(values[f])]
        for feature in relevant:
            relevant += [f for f in self.conditionals[feature].features if f not in relevant]
        factors = [_observe(self.conditionals[feature], values) for feature in relevant]
        log_scale = np.zeros(len(self.conditionals[self.features[0]].table))
        hidden = [f for f in relevant if np.isnan(values[f]) and f not in wanted]
        neighbours: dict[int, set[int]] = defaultdict(set)
        for factor in factors:
            for feature in factor.features:
                neighbours[feature].update(factor.features)
        while hidden:
            feature = min(hidden, key=lambda candidate: len(neighbours[candidate]))
            hidden.remove(feature)
            touching = [factor for factor in factors if feature in factor.features]
            factors = [factor for factor in factors if feature not in factor.features]
            left = neighbours[feature] - {feature}
            factors.append(_multiply(touching, tuple(left), log_scale))
            for other in left:
                neighbours[other] = neighbours[other] - {feature} | left
        return _multiply(factors, wanted, log_scale).table, log_scale


def _observe(factor: Factor, values: Floats) -> Factor:
    picks = [slice(None) if np.isnan(values[f]) else int(values[f]) for f in factor.features]
    return Factor(tuple(f for f in factor.features if np.isnan(values[f])), factor.table[:, *picks])


def _multiply(factors: Sequence[Factor], kept: tuple[int, ...], log_scale: Floats) -> Factor:
    """The product, summed down to `kept`. Each class's total moves into `log_scale`."""
    widths = {
        f: width
        for scope, table in factors
        for f, width in zip(scope, table.shape[1:], strict=True)
    }
    if math.prod(widths.values()) * len(log_scale) > MAX_FACTOR_CELLS:
        raise TooLarge(
            f"The `parents` tie {len(widths)} features together in a table of more than "
            f"{MAX_FACTOR_CELLS:,} cells. Remove some of the links."
        )
    axis = {feature: place for place, feature in enumerate(widths, start=1)}
    product: Floats = np.ones(len(log_scale))
    axes = [0]
    for scope, table in factors:
        own = [0, *(axis[feature] for feature in scope)]
        both = list(dict.fromkeys(axes + own))
        product, axes = _einsum(product, axes, table, own, both), both
        # Rescaling at every step keeps hundreds of small factors from underflowing.
        total = product.sum(axis=tuple(range(1, product.ndim)), keepdims=True)
        product /= np.where(total > 0, total, 1)
        log_scale += log(total.ravel())
    return Factor(kept, _einsum(product, axes, [0, *(axis[feature] for feature in kept)]))
