"""One case's evidence so far, and whether more of it will pay, by `kernels.tally`."""

from bisect import bisect_left

import numpy as np
from scipy.special import entr, ndtri

from asknext.core.policy import Evidence
from asknext.core.problem import Problem
from asknext.core.stored import Stored
from asknext.kernels import tally
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Floats, FloatTable
from asknext.methods.rules.likelihoods import IMPOSSIBLE, Likelihoods, normalised

_FORESEEN_CASES, _FORESEEN_STEPS = 64, 32
_LARGEST_SCORE, _LEAST_VARIANCE = 100, 1e-3


def _even_draws() -> FloatTable:
    """Multiples of an irrational number spread evenly over any run of cases, such as one class."""
    primes = [n for n in range(2, 140) if all(n % d for d in range(2, n))][:_FORESEEN_STEPS]
    turns = np.sqrt(primes)[:, None] * np.arange(1, _FORESEEN_CASES + 1) % 1
    return (turns.argsort(axis=1).argsort(axis=1) + 0.5) / _FORESEEN_CASES


_UNIFORM = _even_draws()
_NORMAL = ndtri(_UNIFORM)


def open_model(tables: Likelihoods, stored: Stored) -> tally.Model:
    features, classes = len(tables.widths), len(tables.priors)
    stored.require("members", tables.members == [[feature] for feature in range(features)])
    linked = stored.places("linked", None, below=features)
    stored.require("linked", (np.diff(linked) > 0).all())
    link = np.full(features, NOTHING)
    link[linked] = np.arange(len(linked))

    def bounded(name: str, *shape: int) -> FloatTable:
        array = stored.array(name, np.float64, shape)
        stored.require(name, (abs(array) < _LARGEST_SCORE).all())
        return np.ascontiguousarray(array)

    covariance = bounded("covariance", len(linked), len(linked))
    stored.require("covariance", np.array_equal(covariance, covariance.T))
    stored.require("covariance", (np.linalg.eigvalsh(covariance) > _LEAST_VARIANCE).all())
    chances = np.delete(tables.table, tables.first_row[1:] - 1, axis=0)
    return tally.Model(
        first_bin=tables.first_bin,
        chances=chances,
        entropies=np.add.reduceat(entr(chances), tables.first_bin[:-1]),
        link=link,
        scores=bounded("scores", len(chances)),
        means=bounded("means", len(linked), classes),
        covariance=covariance,
        uniform=_UNIFORM,
        normal=_NORMAL,
    )


class Count:
    def __init__(
        self, problem: Problem, tables: Likelihoods, model: tally.Model, evidence: Evidence
    ) -> None:
        self._problem, self._uppers, self._model = problem, tables.uppers, model
        self._budget, self._barred = evidence.budget, evidence.unavailable.copy()
        priors = tables.priors if evidence.priors is None else evidence.priors
        classes, factors = len(priors), np.empty_like(model.covariance)
        self._belief, ahead = (
            tally.Belief(
                known=problem.no_features(),
                logs=np.log(np.maximum(priors, IMPOSSIBLE)),
                means=model.means.copy(),
                variances=model.covariance.diagonal().copy(),
                factors=factors,
                residuals=np.empty(classes),
            )
            for _ in range(2)
        )
        self._outlook = tally.Outlook(
            tariff=problem.tariff,
            losses=problem.losses,
            emphasis=problem.emphasis,
            barred=self._barred,
            ahead=ahead,
            belief=np.empty(classes),
            stakes=np.empty(classes),
            information=np.empty(len(problem.features)),
            rates=np.empty(len(problem.features)),
            actual=np.empty(_FORESEEN_CASES, np.int64),
            weights=np.empty(_FORESEEN_CASES),
            beliefs=np.empty((_FORESEEN_CASES, classes)),
            risks=np.empty(_FORESEEN_CASES),
        )
        for feature in np.flatnonzero(evidence.known).tolist():
            self.learn(feature, evidence.values[feature])

    @property
    def logs(self) -> Floats:
        return self._belief.logs

    @property
    def probabilities(self) -> Floats:
        return normalised(self.logs)

    def learn(self, feature: int, value: float) -> None:
        tally.learn(self._model, self._belief, feature, bisect_left(self._uppers[feature], value))

    def next_feature(self) -> int:
        """NOTHING if none is worth asking."""
        return self._foresee(NOTHING, to_the_end=False)[0]

    def cost_of_asking(self, feature: int) -> float:
        return self._foresee(feature, to_the_end=True)[1]

    def by_promise(self) -> list[int]:
        """The features that may be asked next, with the most information per price first."""
        tally.set_out(self._model, self._belief, self._outlook)
        tally.rate_features(self._model, self._outlook, np.inf, self._budget)
        askable = self._problem.askable(self._belief.known, self._barred, self._budget)
        return sorted(askable, key=lambda feature: -self._outlook.rates[feature])

    def _foresee(self, first: int, to_the_end: bool) -> tuple[int, float]:
        model, belief, outlook = self._model, self._belief, self._outlook
        return tally.foresee(model, belief, outlook, first, self._budget, to_the_end)

    def finish(self, values: Floats) -> tuple[float, int]:
        """What a case with these values goes on to pay, and its decision."""
        problem, bill = self._problem, 0.0
        while (feature := self.next_feature()) != NOTHING:
            paid = problem.price(self._belief.known, feature)
            if len(problem.tariff.surcharges):
                paid += problem.surcharges(np.array([feature]), values[[feature]])[0]
            bill, self._budget = bill + paid, self._budget - paid
            if np.isnan(values[feature]):
                self._barred[feature] = True
            else:
                self.learn(feature, values[feature])
        return bill, problem.decide(self.probabilities)
