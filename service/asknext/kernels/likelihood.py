"""Bayes's rule in logarithms, for the features that depend on no other."""

import math

import numpy as np

from asknext.kernels.jit import Flags, Floats, FloatTable, Ints, inlined, kernel

# The rows that describe a number, and the values of its SHAPE row.
LOCATION, SCALE, SHAPE = range(3)
NORMAL, LOGNORMAL, UNIFORM = range(3)
LINKED = -1  # in place of a first row
FURTHEST = 1e100  # standard deviations; its square is still finite
LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)


@inlined
def _log_density(number: float, location: float, scale: float, shape: float) -> float:
    stretch = math.log(scale)
    if shape == LOGNORMAL:
        if number <= 0:
            return -np.inf
        number = math.log(number)
        stretch += number
    standard = min(max((number - location) / scale, -FURTHEST), FURTHEST)
    if shape == UNIFORM:
        return -stretch if 0 <= standard <= 1 else -np.inf
    return -0.5 * standard * standard - LOG_ROOT_TWO_PI - stretch


@kernel
def log_masses(
    priors: Floats,
    table: FloatTable,
    first_row: Ints,
    numeric: Flags,
    values: FloatTable,
    logs: FloatTable,
) -> None:
    """log P(class, known values) for each case. An outcome's row of `table` holds logarithms."""
    for case in range(len(values)):
        for label, prior in enumerate(priors):
            logs[case, label] = np.log(prior)
        for feature, row in enumerate(first_row):
            value = values[case, feature]
            if row == LINKED or np.isnan(value):
                continue
            for label in range(len(priors)):
                if numeric[feature]:
                    rows = table[row:, label]
                    logs[case, label] += _log_density(
                        value, rows[LOCATION], rows[SCALE], rows[SHAPE]
                    )
                else:
                    logs[case, label] += table[row + int(value), label]


@kernel
def to_probabilities(logs: FloatTable) -> None:
    """In place. A case that no class can produce gets zeros."""
    for case in logs:
        highest, total = -1e300, 0.0
        for log_mass in case:
            highest = max(highest, log_mass)
        for label in range(len(case)):
            case[label] = math.exp(case[label] - highest)
            total += case[label]
        for label in range(len(case)):
            case[label] /= max(total, 1.0)
