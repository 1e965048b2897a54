"""What a rule would learn from each feature that it has not read."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr

from asknext.core.problem import Problem
from asknext.core.rule import Case
from asknext.kernels.jit import Floats, Ints
from asknext.methods.rules.likelihoods import Likelihoods


class Offers(NamedTuple):
    prices: Floats  # with prerequisites and the likely outcome cost; infinite once read
    information: Floats  # as a share of what there is to know

    def ranked(self) -> Ints:
        """The features left, by information per price."""
        rates = np.maximum(self.information, 1e-12) / (self.prices + 1e-200)
        return np.argsort(-rates, kind="stable")[: np.count_nonzero(self.prices < np.inf)]


def offers(
    problem: Problem, model: Likelihoods, case: Case, classes: Ints, belief: Floats
) -> Offers:
    """`belief` is over some `classes`, and no others are considered."""
    chances, noise = (part[classes] for part in model.chances(case))
    stakes = belief * problem.emphasis[classes]
    stakes /= stakes.sum()
    information = np.add.reduceat(entr(stakes @ chances), model.first_bin[:-1]) - stakes @ noise
    prices = problem.full_prices(case.known.copy(), problem.no_features())
    if len(problem.tariff.surcharges):
        features = np.repeat(np.arange(len(prices)), model.widths)
        extras = problem.surcharges(features, np.arange(len(features)) - model.first_bin[features])
        prices += np.bincount(features, extras * (belief @ chances))
    return Offers(prices, information / (entr(stakes).sum() + 1e-12))
