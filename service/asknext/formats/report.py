"""The report of a version."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from marshmallow import Schema, fields, validate
from numpy.typing import NDArray

from asknext.core.evaluator import Evaluation
from asknext.core.problem import Problem
from asknext.formats import remarks
from asknext.formats.schema import Flag, Json, Number, Text, Whole, about
from asknext.methods.build import Outcome

_STANDARD_ERRORS = 1.96
MOST_CONFUSION_CELLS = 12_000


def make_report(outcome: Outcome, notes: list[str], total_seconds: float) -> Json:
    trial = outcome.trial
    problem, fit, expected = trial.policy.problem, trial.fit, trial.expected
    costs: Json = {
        "total": expected.total,
        "measurement": expected.measurement,
        "loss": expected.loss,
        "basis": trial.basis,
    }
    if trial.basis in ("simulated", "cross_validated"):
        margin = _STANDARD_ERRORS * (expected.standard_error or 0)
        costs["interval"] = [max(expected.total - margin, 0.0), expected.total + margin]
    bound = trial.objective if fit.proven else fit.lower_bound
    baselines = {"no_features": outcome.no_features, "all_features": outcome.all_features}
    small = expected.confusion.size <= MOST_CONFUSION_CELLS
    return {
        "expected": costs,
        "objective": {
            "value": trial.objective,
            "lower_bound": None if bound is None else min(bound, trial.objective),
            "proven_optimal": fit.proven,
        },
        "baselines": baselines,
        "savings": {name: cost - expected.total for name, cost in baselines.items()},
        "confusion": by_class_and_decision(problem, expected.confusion) if small else None,
        # The folds' trees may ask other questions than the stored one does.
        **describe_conduct(problem, replace(expected, asked=trial.own.asked)),
        "size": {"nodes": len(fit.tree), "leaves": int(np.sum(fit.tree.nodes.feature < 0))},
        "seconds": {"search": trial.search_seconds, "total": total_seconds},
        "notes": [*notes, *remarks.on_policy(outcome), *trial.notes],
    }


def by_class_and_decision(problem: Problem, table: NDArray[Any]) -> Json:
    return {
        name: dict(zip(problem.decisions, row.tolist(), strict=True))
        for name, row in zip(problem.classes, table, strict=True)
    }


def describe_conduct(problem: Problem, evaluation: Evaluation) -> Json:
    """The fields of `ConductSchema`."""
    recall, asked = evaluation.recall.tolist(), evaluation.asked.tolist()
    return {
        "recall": {
            name: None if math.isnan(share) else share
            for name, share in zip(problem.classes, recall, strict=True)
        },
        "asked": {
            f.name: min(share, 1.0) for f, share in zip(problem.features, asked, strict=True)
        },
        "tests_per_case": sum(asked),
    }


def _figure(description: str, example: float, nullable: bool = False) -> Number:
    return Number(required=True, allow_none=nullable, metadata=about(description, example))


class ExpectedSchema(Schema):
    total = _figure("What a new case will cost on average.", 0.365)
    measurement = _figure("The part that is paid for features.", 0.135)
    loss = _figure("The part that is lost by deciding.", 0.23)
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
    value = _figure(
        "What the search minimised: for a dataset, the mean cost of a training row.", 0.365
    )
    lower_bound = _figure(
        "No policy does better. Null if the method has no bound.", 0.365, nullable=True
    )
    proven_optimal = Flag(required=True)


class BaselinesSchema(Schema):
    no_features = _figure("The cost of deciding at once.", 0.5)
    all_features = _figure("The cost of measuring everything, and then deciding.", 0.468)


class SizeSchema(Schema):
    nodes = Whole(required=True)
    leaves = Whole(required=True)


class SecondsSchema(Schema):
    search = _figure("Preparing the arrays and searching.", 0.004)
    total = _figure("The whole build, from when a worker took it.", 0.3)


class SavingsSchema(Schema):
    no_features = _figure("That baseline less `expected.total`.", 0.135)
    all_features = _figure("That baseline less `expected.total`.", 0.103)


class ConductSchema(Schema):
    recall = fields.Dict(
        Text(),
        Number(allow_none=True),
        required=True,
        metadata=about("The share of each class that is decided rightly. Null if it never occurs."),
    )
    asked = fields.Dict(
        Text(), Number(), required=True, metadata=about("The share of cases asked each feature.")
    )
    tests_per_case = Number(required=True)


class ReportSchema(ConductSchema):
    expected = fields.Nested(ExpectedSchema, required=True)
    objective = fields.Nested(ObjectiveSchema, required=True)
    baselines = fields.Nested(BaselinesSchema, required=True)
    savings = fields.Nested(SavingsSchema, required=True)
    confusion = fields.Dict(
        Text(),
        fields.Dict(Text(), Number()),
        required=True,
        allow_none=True,
        metadata=about(
            "Shares of all cases, by actual class and then decision. "
            f"Null past {MOST_CONFUSION_CELLS:,} cells."
        ),
    )
    size = fields.Nested(SizeSchema, required=True)
    seconds = fields.Nested(SecondsSchema, required=True)
    indistinguishable = fields.List(
        fields.Nested(remarks.AlikeSchema),
        metadata=about("Diagnostic tables only: classes that no test is sure to tell apart."),
    )
    notes = fields.List(Text(), required=True, metadata=about("What to know about this result."))
