"""Choose the features for one small classifier, which picks among a few sides."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asknext.kernels.jit import Floats, FloatTable, Ints, IntTable
from asknext.methods.rules.building import Material

_MOST_CASES, _FEWEST_CASES, _MOST_CELLS = 3_000, 300, 3_000_000
_USUAL_CLASSES = 50  # with more, fewer cases are followed
_PATIENCE = 4
_LEAST_GAIN = 1e-9


class Forward:
    """Cases of some classes, whose beliefs take in one feature after another."""

    def __init__(
        self,
        material: Material,
        classes: Ints,
        most_cases: int = _MOST_CASES,
        paid: Sequence[int] = (),
    ) -> None:
        """`paid` features are bought anyway, so they cost these cases nothing."""
        self._problem, self._model, self._paid = material.problem, material.model, list(paid)
        model, cases = material.model, material.cases
        room = _MOST_CELLS // (len(model.widths) * (1 if model.independent else len(classes)))
        room = min(room, most_cases * _USUAL_CLASSES // len(classes))
        chosen = np.flatnonzero(np.isin(cases.labels, classes))
        chosen = material.rng.permutation(chosen)[: min(max(room, _FEWEST_CASES), most_cases)]
        self.digits: IntTable = material.digits[chosen]
        self.labels = np.searchsorted(classes, cases.labels[chosen])
        self.shares = cases.weights[chosen] / cases.weights[chosen].sum()
        self._table, self._emphasis = model.table[:, classes], self._problem.emphasis[classes]
        self._rows = np.tile(model.first_row[1:] - 1, (len(chosen), 1))
        self.beliefs = np.tile(
            model.priors[classes] / model.priors[classes].sum(), (len(chosen), 1)
        )
        self.known, self._effort = self._problem.no_features(), material.effort
        self._gains = np.zeros(len(self.known))

    def learn(self, feature: int) -> float:
        """Returns the mean bill."""
        model, digits = self._model, self.digits[:, feature]
        rows = self._rows[:, model.block[feature]]
        self.beliefs /= self._table[rows]
        rows += model.steps(feature, digits)
        self.beliefs *= self._table[rows]
        self.beliefs /= self.beliefs.sum(axis=1, keepdims=True)
        outcomes = np.where(digits < model.widths[feature], digits, np.nan)
        extras = self._problem.surcharges(np.full(len(digits), feature), outcomes)
        bill = self._problem.price(self.known, feature) + float(self.shares @ extras)
        self.known[feature] = True
        return 0.0 if feature in self._paid else bill

    def best_next(self, sides: Ints, dearest: float = np.inf) -> int | None:
        """The feature that tells the most about each case's side, for its price.

        Once time is up, each is taken to tell what it did when that was last worked out.
        """
        prices = self._problem.full_prices(self.known, self._problem.no_features())
        prices[self._paid] = np.where(self.known[self._paid], np.inf, 0)
        features = np.flatnonzero(prices < dearest)
        if not len(features):
            return None
        if not (self._effort.spent and self._gains.any()):
            # Features that tell nothing alone may do so together, so the cheapest is tried.
            self._gains[features] = np.maximum(self._told(sides, features), _LEAST_GAIN)
        rates = self._gains[features] / (prices[features] + 1e-200)
        return int(features[np.argmax(rates >= rates.max() * (1 - 1e-9))])

    def _told(self, sides: Ints, features: Ints) -> Floats:
        stakes = self.beliefs * self._emphasis
        own = stakes * (sides == sides[self.labels, None])
        after = np.log(self._chances(own, features) / self._chances(stakes, features) + 1e-6)
        before = np.log(own.sum(axis=1) / stakes.sum(axis=1) + 1e-6)
        stakes = self.shares * self._emphasis[self.labels]
        return np.asarray(stakes @ (after - before[:, None]))

    def _chances(self, masses: FloatTable, features: Ints) -> FloatTable:
        """[case, feature]: the mass that is left once the case's own answer is known."""
        model = self._model
        before = self._rows[:, model.block[features]]
        after = before + model.steps(features, self.digits[:, features])
        if model.independent:
            return np.take_along_axis(masses @ self._table.T, after, axis=1) + 1e-300
        ratios = self._table[after] / self._table[before]
        return np.asarray(np.einsum("ck,cfk->cf", masses, ratios) + 1e-300)


class Question(NamedTuple):
    classes: Ints  # that it is meant for, ascending
    sides: Ints  # the right answer for each of them
    losses: FloatTable  # [class, side]


def choose_panel(
    material: Material, question: Question, given: Sequence[int] = (), paid: Sequence[int] = ()
) -> list[int]:
    """Add the most telling features in turn, and keep as many as cost least with the loss."""
    most_cases = _FEWEST_CASES if material.effort.spent else _MOST_CASES
    forward, panel = Forward(material, question.classes, most_cases, paid), []
    if not len(forward.labels):
        return []

    def loss() -> float:
        answers = (forward.beliefs @ question.losses).argmin(axis=1)
        return float(forward.shares @ question.losses[forward.labels, answers])

    for feature in given:
        forward.learn(feature)
    bill, least, kept, idle = 0.0, loss(), 0, 0
    while idle < _PATIENCE:
        wanted = forward.best_next(question.sides, least - bill)
        if wanted is None:
            break
        for feature in material.problem.in_order([wanted], forward.known):
            bill += forward.learn(feature)
            panel.append(feature)
        idle += wanted not in paid
        if (total := bill + loss()) < least * (1 - 1e-9):
            least, kept, idle = total, len(panel), 0
    return panel[:kept]


def shared_panel(material: Material) -> list[int]:
    """For one classifier of all the classes."""
    labels = np.arange(len(material.problem.classes))
    return choose_panel(material, Question(labels, labels, material.problem.loss[:, labels]))
