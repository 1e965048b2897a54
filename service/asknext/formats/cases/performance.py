"""What a version's cases really cost, beside what its report promised."""

import math
from typing import NamedTuple

import numpy as np
from marshmallow import Schema, fields, validate
from scipy.special import betaincinv, stdtrit

from asknext.core.problem import Problem
from asknext.formats.evaluations.result import MeanCostsSchema
from asknext.formats.report import MOST_CONFUSION_CELLS, ConductSchema, ExpectedSchema, ReportSchema
from asknext.formats.schema import Json, Number, Text, Whole, about
from asknext.kernels.jit import Floats


class Tally(NamedTuple):
    """The cases of one actual class that got one decision."""

    actual: int
    decision: int
    cases: int
    spent: float
    spent_squared: float


def make_performance(
    problem: Problem, report: Json, by_status: dict[str, int], tallies: list[Tally]
) -> Json:
    judged, decided = sum(tally.cases for tally in tallies), by_status["decided"]
    notes = []
    if judged < decided:
        notes.append(
            f"{decided - judged:,} of the {decided:,} decided cases have no actual class and are "
            "left out. If you learn the class more often after some decisions than after others, "
            "the real figures are biased."
        )
    if judged:
        notes.append(
            "`real.measurement` is what the cases spent. Volunteered values are free there, and a "
            "case's own `costs`, `priors` or `budget` apply, but the promise assumes none of that."
        )
    return {
        "cases": {"open": by_status["ask"], "decided": decided, "with_actual": judged},
        "real": _costs(problem, tallies) | _conduct(problem, tallies) if judged else None,
        "promised": report["expected"] | {name: report[name] for name in ("recall", "confusion")},
        "notes": notes,
    }


def _costs(problem: Problem, tallies: list[Tally]) -> Json:
    actual, decision, counts, spent, squared = map(np.array, zip(*tallies, strict=True))
    cases, bills, losses = int(counts.sum()), spent / counts, problem.loss[actual, decision]
    # Within a tally the loss is constant, and only the bill varies.
    within = float(np.maximum(squared - spent * bills, 0).sum())

    def mean(amounts: Floats) -> float:
        return float(counts @ amounts / cases)

    def interval(amounts: Floats, scatter: float) -> list[float] | None:
        if cases < 2:
            return None
        middle = mean(amounts)
        variance = (scatter + counts @ (amounts - middle) ** 2) / (cases - 1)
        margin = float(stdtrit(cases - 1, 0.975)) * math.sqrt(variance / cases)
        return [max(middle - margin, 0.0), middle + margin]

    return {
        "total": mean(bills + losses),
        "measurement": mean(bills),
        "loss": mean(losses),
        "interval": interval(bills + losses, within),
        "measurement_interval": interval(bills, within),
        "loss_interval": interval(losses, 0.0),
    }


def _conduct(problem: Problem, tallies: list[Tally]) -> Json:
    confusion: dict[str, dict[str, int]] = {name: {} for name in problem.classes}
    if problem.loss.size <= MOST_CONFUSION_CELLS:
        confusion = {name: dict.fromkeys(problem.decisions, 0) for name in problem.classes}
    for tally in tallies:
        confusion[problem.classes[tally.actual]][problem.decisions[tally.decision]] = tally.cases
    scores = {name: (row.get(name, 0), sum(row.values())) for name, row in confusion.items()}
    return {
        "recall": {name: hits / of if of else None for name, (hits, of) in scores.items()},
        "recall_intervals": {name: _share_interval(*score) for name, score in scores.items()},
        "confusion": confusion,
    }


def _share_interval(hits: int, cases: int) -> list[float] | None:
    """Clopper and Pearson's, which stays honest for a rare class that was never missed."""
    if not cases:
        return None
    misses = cases - hits
    return [
        float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0,
        float(betaincinv(hits + 1, misses, 0.975)) if misses else 1.0,
    ]


class CaseCountsSchema(Schema):
    open = Whole(required=True)
    decided = Whole(required=True)
    with_actual = Whole(required=True, metadata=about("Decided, with an actual class recorded."))


class RealPerformanceSchema(MeanCostsSchema):
    recall = ConductSchema().fields["recall"]
    recall_intervals = fields.Dict(
        Text(),
        fields.List(Number(), allow_none=True, validate=validate.Length(equal=2)),
        required=True,
        metadata=about("The 95% interval of each recall."),
    )
    confusion = fields.Dict(
        Text(),
        fields.Dict(Text(), Whole()),
        required=True,
        metadata=about(
            "Counts of cases, by actual class and then decision. "
            f"Past {MOST_CONFUSION_CELLS:,} cells, zeros are left out."
        ),
    )


class PromisedPerformanceSchema(ExpectedSchema):
    recall = ConductSchema().fields["recall"]
    confusion = ReportSchema().fields["confusion"]


class VersionPerformanceSchema(Schema):
    model = Text(required=True)
    version = Whole(required=True)
    cases = fields.Nested(CaseCountsSchema, required=True)
    real = fields.Nested(
        RealPerformanceSchema,
        required=True,
        allow_none=True,
        metadata=about("Over the decided cases with an actual class. Null until there is one."),
    )
    promised = fields.Nested(
        PromisedPerformanceSchema, required=True, metadata=about("From the version's report.")
    )
    notes = fields.List(Text(), required=True)
