"""Check a classify request against a version, and turn it into `Evidence`."""

import math
import sys
from typing import Any

import numpy as np

from asknext.core.policy import Evidence
from asknext.errors import Fault
from asknext.formats.outcomes import by_value
from asknext.formats.problem.checks import sums_to_one
from asknext.formats.schema import MAX_FAULTS, Json, refusal
from asknext.formats.to_core import places
from asknext.formats.versions import Model
from asknext.formats.wording import listed, unknown
from asknext.kernels.jit import Floats

_MOST = sys.float_info.max


def _outcome(outcomes: dict[str, int], answer: Any) -> int:
    if isinstance(answer, str):
        if answer in outcomes:
            return outcomes[answer]
        raise ValueError(unknown("outcome", answer, outcomes))
    meant = str(answer).lower() if isinstance(answer, bool) else answer
    matches = [] if isinstance(answer, list | dict) else by_value(outcomes).get(meant, [])
    if len(matches) > 1:
        raise ValueError(f"Could mean any of {listed(matches)}. Send the outcome as a string.")
    if not matches:
        raise ValueError(f"Must be one of {listed(outcomes)}.")
    return outcomes[matches[0]]


def _number(described: Json, answer: Any) -> float:
    if isinstance(answer, bool) or not isinstance(answer, int | float) or not abs(answer) <= _MOST:
        raise ValueError("Must be a finite number, without quotes.")
    if not described.get("min", -math.inf) <= answer <= described.get("max", math.inf):
        ends = [
            f"{word} {described[end]}"
            for end, word in (("min", "at least"), ("max", "at most"))
            if end in described
        ]
        raise ValueError(f"Must be {' and '.join(ends)}.")
    return float(answer)


def _priors(model: Model, given: dict[str, float], faults: list[Fault]) -> Floats:
    classes = places(model.policy.problem.classes)
    faults += [
        Fault(("priors", name), unknown("class", name, classes))
        for name in given
        if name not in classes
    ]
    priors = np.array([given.get(name, 0.0) for name in classes])
    if not sums_to_one(sum(given.values())):
        detail = f"Must sum to 1 over {listed(classes)}, but sum to {sum(given.values()):g}."
        faults.append(Fault(("priors",), detail))
    return np.asarray(priors / (priors.sum() or 1))


def read_evidence(model: Model, request: Json) -> Evidence:
    feature_at = model.feature_at
    faults: list[Fault] = []
    values, unavailable = np.full(len(feature_at), np.nan), np.zeros(len(feature_at), np.bool_)

    def find(name: str, *path: str | int) -> int | None:
        if name not in feature_at and len(faults) < MAX_FAULTS:
            faults.append(Fault(path, unknown("feature", name, feature_at)))
        return feature_at.get(name)

    for name, answer in request.get("answers", {}).items():
        feature = find(name, "answers", name)
        if feature is not None and answer is not None:
            outcomes = model.outcome_at[feature]
            try:
                values[feature] = (
                    _outcome(outcomes, answer)
                    if outcomes
                    else _number(model.document["features"][feature], answer)
                )
            except ValueError as error:
                faults.append(Fault(("answers", name), str(error)))
    for place, name in enumerate(request.get("unavailable", ())):
        if (feature := find(name, "unavailable", place)) is not None:
            # A result that has come in counts, even if the test cannot be repeated.
            unavailable[feature] = math.isnan(values[feature])
    costs = {
        feature: cost
        for name, cost in request.get("costs", {}).items()
        if (feature := find(name, "costs", name)) is not None
    }
    priors = _priors(model, request["priors"], faults) if request.get("priors") else None
    if faults:
        raise refusal(faults)
    return Evidence(values, unavailable, costs, priors, request.get("budget", math.inf))
