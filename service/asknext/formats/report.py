"""The report of a version."""

import numpy as np
from marshmallow import Schema, fields, validate

from asknext.formats.schema import Flag, Json, Number, Text, Whole, about
from asknext.methods.build import Outcome

_STANDARD_ERRORS = 1.96


def make_report(outcome: Outcome, total_seconds: float) -> Json:
    problem, fit, expected = outcome.policy.problem, outcome.fit, outcome.expected
    costs: Json = {
        "total": expected.total,
        "measurement": expected.measurement,
        "loss": expected.loss,
        "basis": outcome.basis,
    }
    if outcome.basis in ("simulated", "cross_validated"):
        margin = _STANDARD_ERRORS * (expected.standard_error or 0)
        costs["interval"] = [max(expected.total - margin, 0.0), expected.total + margin]
    value = outcome.own.total if fit.cost is None else fit.cost
    bound = value if fit.proven else fit.lower_bound
    shares = expected.confusion.sum(axis=1)
    notes = list(outcome.notes)
    if fit.tree.hands_over:
        notes.append("The tree holds the likeliest paths. The rest is planned at request time.")
    return {
        "expected": costs,
        "objective": {
            "value": value,
            "lower_bound": None if bound is None else min(bound, value),
            "proven_optimal": fit.proven,
        },
        "baselines": {"no_features": outcome.no_features, "all_features": outcome.all_features},
        "recall": {
            name: float(expected.confusion[label, label] / shares[label]) if shares[label] else None
            for label, name in enumerate(problem.classes)
        },
        "asked": {
            feature.name: min(float(share), 1.0)
            for feature, share in zip(problem.features, expected.asked, strict=True)
        },
        "tests_per_case": float(expected.asked.sum()),
        "size": {"nodes": len(fit.tree), "leaves": int(np.sum(fit.tree.nodes.feature < 0))},
        "seconds": {"search": outcome.search_seconds, "total": total_seconds},
        "notes": notes,
    }


def _cost(description: str, example: float, **kwargs: bool) -> Number:
    return Number(
        required=True,
        metadata=about(description, example),
        allow_none=kwargs.get("nullable", False),
    )


class ExpectedSchema(Schema):
    total = _cost("What a new case will cost on average.", 0.365)
    measurement = _cost("The part that is paid for features.", 0.135)
    loss = _cost("The part that is lost by deciding.", 0.23)
    basis = Text(
        required=True,
        validate=validate.OneOf(["exact", "simulated", "cross_validated", "training"]),
        metadata=about("How it was found. `training` is too low for new cases.", "exact"),
    )
    interval = fields.List(
        Number(),
        validate=validate.Length(equal=2),
        metadata=about("The 95% interval of `total`, if it is simulated or cross-validated."),
    )


class ObjectiveSchema(Schema):
    value = _cost(
        "What the search minimised: for a dataset, the mean cost of a training row.", 0.365
    )
    lower_bound = _cost(
        "No policy does better. Null if the method has no bound.", 0.365, nullable=True
    )
    proven_optimal = Flag(required=True)


class BaselinesSchema(Schema):
    no_features = _cost("The cost of deciding at once.", 0.5)
    all_features = _cost("The cost of measuring everything, and then deciding.", 0.468)


class SizeSchema(Schema):
    nodes = Whole(required=True)
    leaves = Whole(required=True)


class SecondsSchema(Schema):
    search = _cost("Preparing the arrays and searching.", 0.004)
    total = _cost("The whole build, from when a worker took it.", 0.3)


class ReportSchema(Schema):
    expected = fields.Nested(ExpectedSchema, required=True)
    objective = fields.Nested(ObjectiveSchema, required=True)
    baselines = fields.Nested(BaselinesSchema, required=True)
    recall = fields.Dict(
        Text(),
        Number(allow_none=True),
        required=True,
        metadata=about("The share of each class that is decided rightly. Null if it never occurs."),
    )
    asked = fields.Dict(
        Text(),
        Number(),
        required=True,
        metadata=about("The share of cases that is asked each feature."),
    )
    tests_per_case = Number(required=True)
    size = fields.Nested(SizeSchema, required=True)
    seconds = fields.Nested(SecondsSchema, required=True)
    notes = fields.List(Text(), required=True, metadata=about("What limits this result."))
