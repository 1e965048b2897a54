"""Add up the evidence of many features, and foresee whether measuring more will pay."""

import math
from typing import NamedTuple

import numpy as np

from asknext.kernels.costs import (
    NOTHING,
    Losses,
    Tariff,
    affordable,
    best_decision,
    least_risk,
    next_on_way,
    price,
    price_with_prerequisites,
    risk_of,
    surcharge,
    take_best,
    total_of,
    worst_surcharge,
)
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints, beats, inlined, kernel

# A foreseen case stops once its risk is under this many times the next price.
_STOPS_UNDER = 3.0
_NEGLIGIBLE = 1e-12
_TINY = 1e-250


class Model(NamedTuple):
    """Linked features are jointly normal in their `scores`. The others are independent."""

    first_bin: Ints
    chances: FloatTable  # [bin, class]
    entropies: FloatTable  # [feature, class]
    link: Ints  # each feature's place among the linked ones, or NOTHING
    scores: Floats  # of each bin
    means: FloatTable  # [linked feature, class]
    covariance: FloatTable
    uniform: FloatTable  # [step, foreseen case]: fixed, evenly spread draws
    normal: FloatTable  # their normal scores


class Belief(NamedTuple):
    known: Flags
    logs: Floats  # of each class's mass
    means: FloatTable  # [linked feature, class], given what is known
    variances: Floats
    factors: FloatTable  # a row of the covariance's Cholesky factor for each known linked feature
    residuals: Floats  # scratch for each class


class Outlook(NamedTuple):
    """The terms of a case, and room to foresee its next steps."""

    tariff: Tariff
    losses: Losses
    emphasis: Floats
    barred: Flags
    ahead: Belief  # shares `factors` with the case's own
    belief: Floats
    stakes: Floats  # what each class counts for when information is measured
    information: Floats  # of each feature that is not linked
    rates: Floats  # each feature's information per price
    actual: Ints  # the class of each foreseen case, or NOTHING once it has stopped
    weights: Floats
    beliefs: FloatTable  # [foreseen case, class]
    risks: Floats


@inlined
def _condition(model: Model, belief: Belief, link: int, score: float) -> None:
    """Leaves in `residuals` how many deviations the score lies from each class's mean."""
    row, deviation = 0, math.sqrt(belief.variances[link])
    for feature in range(len(model.link)):
        row += belief.known[feature] and model.link[feature] != NOTHING
    for label in range(len(belief.logs)):
        belief.residuals[label] = (score - belief.means[link, label]) / deviation
    for other in range(len(belief.variances)):
        factor = model.covariance[link, other]
        for earlier in range(row):
            factor -= belief.factors[earlier, link] * belief.factors[earlier, other]
        belief.factors[row, other] = factor = factor / deviation
        belief.variances[other] = max(belief.variances[other] - factor**2, 1e-9)
        for label in range(len(belief.logs)):
            belief.means[other, label] += factor * belief.residuals[label]


@kernel
def learn(model: Model, belief: Belief, feature: int, digit: int) -> None:
    bin_, link = model.first_bin[feature] + digit, model.link[feature]
    if link != NOTHING:
        _condition(model, belief, link, model.scores[bin_])
    for label in range(len(belief.logs)):
        if link != NOTHING:
            belief.logs[label] -= belief.residuals[label] ** 2 / 2
        else:
            belief.logs[label] += math.log(model.chances[bin_, label])
    belief.known[feature] = True


@inlined
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for place in range(len(left)):
        total += left[place] * right[place]
    return total


@inlined
def _normalise(masses: Floats) -> None:
    total = total_of(masses)
    for label in range(len(masses)):
        masses[label] /= total


@kernel
def set_out(model: Model, belief: Belief, outlook: Outlook) -> None:
    """Start foreseeing from a belief."""
    ahead, stakes, highest = outlook.ahead, outlook.stakes, -np.inf
    for log in belief.logs:
        highest = max(highest, log)
    for label in range(len(stakes)):
        outlook.belief[label] = math.exp(belief.logs[label] - highest)
        stakes[label] = outlook.belief[label] * outlook.emphasis[label]
    _normalise(outlook.belief)
    _normalise(stakes)
    for feature in range(len(model.link)):
        ahead.known[feature], link = belief.known[feature], model.link[feature]
        if link != NOTHING:
            ahead.variances[link] = belief.variances[link]
            for label in range(len(stakes)):
                ahead.means[link, label] = belief.means[link, label]
        elif not belief.known[feature]:
            information = -_dot(stakes, model.entropies[feature])
            for bin_ in range(model.first_bin[feature], model.first_bin[feature + 1]):
                chance = _dot(stakes, model.chances[bin_])
                information -= chance * math.log(chance)
            outlook.information[feature] = information


@inlined
def _likely_surcharge(model: Model, tariff: Tariff, feature: int, masses: Floats) -> float:
    bill = 0.0
    for outcome in range(tariff.first_surcharge[feature + 1] - tariff.first_surcharge[feature]):
        chances = model.chances[model.first_bin[feature] + outcome]
        bill += surcharge(tariff, feature, outcome) * _dot(masses, chances)
    return bill


@kernel
def rate_features(model: Model, outlook: Outlook, dearest: float, budget: float) -> None:
    """Fill in `rates`, with zero for a feature that cannot be asked or tells nothing."""
    tariff, ahead, stakes, doubt = outlook.tariff, outlook.ahead, outlook.stakes, 1e-12
    for stake in stakes:
        doubt -= stake * math.log(stake + _TINY)
    for feature, link in enumerate(model.link):
        outlook.rates[feature] = 0.0
        worst = price_with_prerequisites(tariff, ahead.known, outlook.barred, feature, True)
        if ahead.known[feature] or not affordable(worst, budget):
            continue
        bill = price_with_prerequisites(tariff, ahead.known, outlook.barred, feature, False)
        bill += _likely_surcharge(model, tariff, feature, outlook.belief)
        information = outlook.information[feature]
        if link != NOTHING:
            centre, between = _dot(stakes, ahead.means[link]), 0.0
            for label in range(len(stakes)):
                between += stakes[label] * (ahead.means[link, label] - centre) ** 2
            # The formula is for a normal signal, which could tell more than there is to know.
            information = math.log1p(between / ahead.variances[link]) / 2
            information = -doubt * math.expm1(-information / doubt)
        if bill < dearest and information > 1e-9 * doubt:
            outlook.rates[feature] = information / max(bill, _TINY)


@inlined
def _draw_cases(outlook: Outlook, risk: float) -> None:
    """Unlikely classes are drawn more often than they occur, since the risk lies with them."""
    stakes, cases, total = outlook.stakes, len(outlook.actual), 0.0
    for stake in stakes:
        total += math.sqrt(stake)
    label, below = 0, math.sqrt(stakes[0])
    for case in range(cases):
        while below < total * (case + 0.5) / cases and label < len(stakes) - 1:
            label += 1
            below += math.sqrt(stakes[label])
        outlook.actual[case], outlook.risks[case] = label, risk
        outlook.weights[case] = outlook.belief[label] / math.sqrt(stakes[label])
        for other in range(len(stakes)):
            outlook.beliefs[case, other] = outlook.belief[other]
    _normalise(outlook.weights)


@inlined
def _measure(model: Model, outlook: Outlook, feature: int, step: int, case: int) -> None:
    """Draw a foreseen case's result, and update its belief."""
    belief, actual = outlook.beliefs[case], outlook.actual[case]
    if model.link[feature] != NOTHING:
        residuals = outlook.ahead.residuals
        for label in range(len(belief)):
            if belief[label] > _NEGLIGIBLE or label == actual:
                residual = model.normal[step, case] + residuals[label] - residuals[actual]
                belief[label] *= math.exp(-(residual**2) / 2)
            else:
                belief[label] = 0.0
    else:
        bin_, left = model.first_bin[feature], model.uniform[step, case]
        while left > model.chances[bin_, actual] and bin_ < model.first_bin[feature + 1] - 1:
            left -= model.chances[bin_, actual]
            bin_ += 1
        for label in range(len(belief)):
            belief[label] *= model.chances[bin_, label]
    belief[actual] += _TINY
    _normalise(belief)


@kernel
def foresee(
    model: Model, belief: Belief, outlook: Outlook, first: int, budget: float, to_the_end: bool
) -> tuple[int, float]:
    """The feature to ask and the expected cost of going on, or NOTHING if that is not worth it.

    Drawn cases are asked the most telling features in turn, beginning with `first` if one is given.
    The search ends as soon as that costs less than stopping, unless it is to run `to_the_end`.
    """
    set_out(model, belief, outlook)
    tariff, losses, ahead, weights = outlook.tariff, outlook.losses, outlook.ahead, outlook.weights
    decision = best_decision(losses, outlook.belief)
    risk, paid, least = risk_of(losses, outlook.belief, decision), 0.0, np.inf
    _draw_cases(outlook, risk)
    for step in range(len(model.normal)):
        feature = first
        if step > 0 or first == NOTHING:
            rate_features(model, outlook, risk, budget)
            feature, rate = take_best(outlook.rates)
            if rate == 0:
                break
            feature = next_on_way(tariff, ahead.known, feature)
        first, asking = feature if step == 0 else first, price(tariff, ahead.known, feature)
        if model.link[feature] != NOTHING:
            _condition(model, ahead, model.link[feature], 0.0)
        ahead.known[feature] = True
        budget -= asking + worst_surcharge(tariff, feature)
        if_heeded, if_ignored, going_on = 0.0, _TINY, False
        for case in range(len(weights)):
            if step > 0 and outlook.risks[case] <= _STOPS_UNDER * asking:
                outlook.actual[case] = NOTHING
            own = outlook.beliefs[case]
            if outlook.actual[case] != NOTHING:
                paid += weights[case] * (asking + _likely_surcharge(model, tariff, feature, own))
                _measure(model, outlook, feature, step, case)
                outlook.risks[case], going_on = least_risk(losses, own), True
            if_heeded += weights[case] * outlook.risks[case]
            if_ignored += weights[case] * risk_of(losses, own, decision)
        # As a ratio, chance in the draws cannot make results that change nothing seem to pay.
        least = min(least, paid + risk * if_heeded / if_ignored)
        settled = paid >= risk or beats(least, risk)
        if not going_on or paid >= least or (settled and not to_the_end):
            break
    return (first if beats(least, risk) else NOTHING), least
