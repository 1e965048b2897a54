"""Multinomial logistic regression with a ridge penalty."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from asknext.kernels.jit import Flags, Floats, FloatTable


def fit_logistic(
    design: FloatTable, masses: FloatTable, strength: float, stop: Flags
) -> FloatTable:
    """Coefficients as [column, class]. The last column is constant, and is hardly penalised."""
    shape, weights = (design.shape[1], masses.shape[1]), masses.sum(axis=1)
    ridge = np.append(np.full(shape[0] - 1, strength), 0.01)[:, None]
    observed = design.T @ masses

    def objective(flat: Floats) -> tuple[float, Floats]:
        coefficients = flat.reshape(shape)
        scores = coefficients.T @ design.T
        highest = scores.max(axis=0)
        odds = np.exp(scores - highest)
        totals = odds.sum(axis=0)
        pull = ridge * coefficients
        value = weights @ (highest + np.log(totals)) + np.vdot(pull / 2 - observed, coefficients)
        return float(value), (design.T @ (odds * (weights / totals)).T - observed + pull).ravel()

    def halt(_: Floats) -> None:
        if stop[0]:
            raise StopIteration

    options = {"maxiter": 60, "ftol": 1e-5}
    result = minimize(
        objective,
        np.zeros(shape).ravel(),
        jac=True,
        method="L-BFGS-B",
        callback=halt,
        options=options,
    )
    return np.asarray(result.x).reshape(shape)


def predict_logistic(design: FloatTable, coefficients: FloatTable) -> FloatTable:
    return np.asarray(softmax(design @ coefficients, axis=1))
