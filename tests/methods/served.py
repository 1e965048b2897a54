"""What classify really serves for a definition, summed over all outcomes."""

from itertools import product

import pytest

from tests.oracles.costs import outcome_cost


def served_cost(version, oracle, answers=None, budget=None, **fields):
    """The cost of following classify from some answers, summed over all outcomes."""
    answers = answers or {}
    reply = version.classify(answers, **fields, **({} if budget is None else {"budget": budget}))
    posterior = oracle.posterior(answers)
    assert reply["probabilities"] == pytest.approx(posterior)
    if reply["status"] == "decided":
        return sum(p * oracle.losses[reply["decision"]][label] for label, p in posterior.items())
    feature, cost = oracle.features[reply["ask"]["feature"]], 0
    assert feature["name"] not in [*answers, *fields.get("unavailable", ())]
    assert set(feature.get("requires", ())) <= set(answers)
    for outcome in feature["outcomes"]:
        more = answers | {feature["name"]: outcome}
        bill = reply["ask"]["cost"] + outcome_cost(feature, outcome)
        assert budget is None or bill <= budget + 1e-9
        if chance := oracle.probability(more) / oracle.probability(answers):
            left = None if budget is None else max(budget - bill, 0)
            cost += chance * (bill + served_cost(version, oracle, more, left, **fields))
    return cost


def served_recall(version, oracle, **fields):
    found, pending = dict.fromkeys(oracle.priors, 0.0), [{}]
    while pending:
        answers = pending.pop()
        reply = version.classify(answers, **fields)
        if ask := reply["ask"]:
            pending += [answers | {ask["feature"]: outcome} for outcome in ask["outcomes"]]
        else:
            label = reply["decision"]
            found[label] += oracle.probability(answers) * oracle.posterior(answers)[label]
    return {label: found[label] / prior for label, prior in oracle.priors.items()}


def every_case(oracle):
    """Each complete set of answers that can occur."""
    outcomes = product(*(feature["outcomes"] for feature in oracle.features.values()))
    cases = (dict(zip(oracle.features, values, strict=True)) for values in outcomes)
    return [case for case in cases if oracle.probability(case) > 0]
