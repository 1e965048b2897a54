"""The result of an evaluation: means over the rows, with their intervals."""

from typing import NamedTuple

import numpy as np
from marshmallow import Schema, fields, validate

from asknext.core.evaluator import errors_in_margin, evaluate_walks, standard_error
from asknext.core.rows import Rows
from asknext.core.walks import Walks
from asknext.formats.report import ConductSchema, by_class_and_decision, describe_conduct
from asknext.formats.schema import Json, Number, Text, Whole, about
from asknext.kernels.jit import Floats

# Unequal weights can leave fewer effective rows than this, and then there is no spread to go by.
_FEWEST_ROWS = 1.5


class Billed(NamedTuple):
    """Rows that one version has walked to their ends. Their weights sum to 1."""

    walks: Walks
    rows: Rows

    @property
    def losses(self) -> Floats:
        return self.walks.policy.problem.loss[self.rows.labels, self.walks.decisions]


def make_result(billed: list[Billed], notes: list[str]) -> Json:
    first, *others = billed
    result = {"rows": len(first.rows), **_performance(first), "against": None, "difference": None}
    for other in others:
        bills, losses = first.walks.bills - other.walks.bills, first.losses - other.losses
        result["against"] = _performance(other)
        result["difference"] = _means(bills, losses, first.rows.weights, least=-np.inf)
    return result | {"notes": notes}


def _performance(billed: Billed) -> Json:
    problem, means = billed.walks.policy.problem, evaluate_walks(billed.walks, billed.rows)
    counts = np.zeros(problem.loss.shape, dtype=np.int64)
    np.add.at(counts, (billed.rows.labels, billed.walks.decisions), 1)
    return (
        _means(billed.walks.bills, billed.losses, billed.rows.weights, least=0.0)
        | {"confusion": by_class_and_decision(problem, counts)}
        | describe_conduct(problem, means)
    )


def _means(bills: Floats, losses: Floats, shares: Floats, least: float) -> Json:
    effective_rows = 1 / float(shares @ shares)

    def interval(amounts: Floats) -> list[float] | None:
        """Student's, which is the usual one when the rows weigh the same."""
        if effective_rows < _FEWEST_ROWS:
            return None
        mean = float(shares @ amounts)
        margin = standard_error(amounts, shares) * errors_in_margin(effective_rows)
        return [max(mean - margin, least), mean + margin]

    return {
        "total": float(shares @ (bills + losses)),
        "measurement": float(shares @ bills),
        "loss": float(shares @ losses),
        "interval": interval(bills + losses),
        "measurement_interval": interval(bills),
        "loss_interval": interval(losses),
    }


def _interval(of: str) -> fields.List[float]:
    return fields.List(
        Number(),
        required=True,
        allow_none=True,
        validate=validate.Length(equal=2),
        metadata=about(f"The 95% interval of `{of}`. Null if one row has nearly all the weight."),
    )


class MeanCostsSchema(Schema):
    total = Number(required=True, metadata=about("The mean over the rows, by their weights."))
    measurement = Number(required=True, metadata=about("The part that is paid for features."))
    loss = Number(required=True, metadata=about("The part that is lost by deciding."))
    interval = _interval("total")
    measurement_interval = _interval("measurement")
    loss_interval = _interval("loss")


class PerformanceSchema(MeanCostsSchema, ConductSchema):
    confusion = fields.Dict(
        Text(),
        fields.Dict(Text(), Whole()),
        required=True,
        metadata=about("Counts of rows, whatever their weight: by actual class, then decision."),
    )


class EvaluationResultSchema(PerformanceSchema):
    rows = Whole(required=True)
    against = fields.Nested(PerformanceSchema, required=True, allow_none=True)
    difference = fields.Nested(
        MeanCostsSchema,
        required=True,
        allow_none=True,
        metadata=about("This version less `against`, row by row. Below 0, this one is cheaper."),
    )
    notes = fields.List(Text(), required=True, metadata=about("How the rows were read."))
