"""A population of weighted cases: a dataset, a fold of one, or a sample of a definition."""

from dataclasses import dataclass

import numpy as np

from asknext.kernels.jit import Flags, Floats, FloatTable, Ints


@dataclass(frozen=True, eq=False)
class Rows:
    values: FloatTable  # [row, feature]: a number or an outcome's place; NaN for a gap
    labels: Ints
    weights: Floats  # positive

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, chosen: Ints | Flags) -> "Rows":
        return Rows(self.values[chosen], self.labels[chosen], self.weights[chosen])

    def priors(self, classes: int) -> Floats:
        return np.asarray(np.bincount(self.labels, self.weights, classes) / self.weights.sum())

    def masses(self, classes: int) -> FloatTable:
        """Each row's weight under its class, scaled so that an average row weighs one."""
        masses = np.zeros((len(self), classes))
        masses[np.arange(len(self)), self.labels] = self.weights / self.weights.mean()
        return masses

    def levelled(self, classes: int) -> tuple["Rows", Floats]:
        """The rows with an average weight of one in each class, and each class's factor back.

        A model is learnt best from the rows as they were gathered. Priors apply afterwards.
        """
        sizes = np.bincount(self.labels, minlength=classes)
        factors = self.priors(classes) * len(self) / np.maximum(sizes, 1)
        weights = self.weights / self.weights.mean() / factors[self.labels]
        return Rows(self.values, self.labels, weights), factors

    def folds(self, count: int, rng: np.random.Generator) -> Ints:
        """A fold number for each row, with every class spread evenly."""
        shuffled = rng.permutation(len(self))
        folds = np.empty(len(self), dtype=np.int64)
        folds[shuffled[np.argsort(self.labels[shuffled], kind="stable")]] = np.arange(len(self))
        return folds % count

    def at_most(self, count: int, rng: np.random.Generator) -> "Rows":
        """About `count` rows that stand for all. Every class is there, with its weight."""
        if len(self) <= count:
            return self
        sizes = np.bincount(self.labels)
        quota = np.maximum(sizes * count / len(self), count / (4 * len(sizes)) + 8)
        kept = self[rng.random(len(self)) * sizes[self.labels] < quota[self.labels]]
        before = np.bincount(self.labels, self.weights)[kept.labels]
        after = np.bincount(kept.labels, kept.weights)[kept.labels]
        return Rows(kept.values, kept.labels, kept.weights * before / after)
