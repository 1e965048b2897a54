"""The classify request and its reply."""

from typing import Any

import numpy as np
from marshmallow import Schema, ValidationError, fields, validate

from asknext.formats.cautions import CautionSchema, cautions
from asknext.formats.evidence import read_evidence
from asknext.formats.explanation import ExplanationSchema, explanation
from asknext.formats.problem.limits import MAX_AMOUNT
from asknext.formats.schema import SLUG, Flag, Items, Json, Number, Text, Whole, about, load
from asknext.formats.versions import Model
from asknext.kernels.costs import NOTHING

_SHOWN = (
    "kind",
    "outcomes",
    "outcome_costs",
    "question",
    "description",
    "unit",
    "min",
    "max",
    "code",
)
_REASONS = [
    "not_worth_measuring",
    "nothing_left",
    "budget",
    "unavailable",
    "unseen_branch",
    "rejected",
]
_AMOUNT = validate.Range(0, MAX_AMOUNT, error="Must be from 0 to {max:g}.")
STATUSES = ("ask", "decided")
MOST_NAMES = 10_000


def _is_version(value: Any) -> bool:
    if isinstance(value, str):
        return SLUG.match(value) is not None
    return type(value) is int and 0 < value < 2**31


def _check_version(value: Any) -> None:
    if not _is_version(value):
        raise ValidationError("Must be a version number from 1, without quotes, or an alias.")


class ClassifyRequestSchema(Schema):
    version = fields.Raw(
        load_default="live",
        validate=_check_version,
        metadata=about("A version number or an alias.", "live")
        | {"oneOf": [{"type": "integer", "minimum": 1}, {"type": "string"}]},
    )
    answers = fields.Dict(
        Text(),
        fields.Raw(allow_none=True),
        metadata=about("All that is known, by feature. Null means not known yet.", {"rash": "yes"}),
    )
    unavailable = Items(
        Text(), most=MOST_NAMES, metadata=about("Features that cannot be measured.", [])
    )
    costs = fields.Dict(
        Text(),
        Number(validate=_AMOUNT),
        metadata=about("A feature's own cost here, in place of `cost` and `cost_after`.", {}),
    )
    priors = fields.Dict(
        Text(),
        Number(validate=_AMOUNT),
        metadata=about("Each class's prevalence here. They must sum to 1.", {}),
    )
    budget = Number(
        validate=_AMOUNT, metadata=about("The most that may still be spent, whatever the outcomes.")
    )
    explain = Flag(metadata=about("Adds `explanation` to the reply.", False))
    follow = Text(
        validate=validate.OneOf(["tree"]),
        metadata=about("`tree` follows the stored policy strictly, and never plans afresh."),
    )


_REQUEST = ClassifyRequestSchema()
_USUAL_FIELDS = frozenset(["version", "answers"])


def read_request(document: Any) -> Json:
    # marshmallow would take longer over the usual request than all the rest of classify does.
    if type(document) is dict and document.keys() <= _USUAL_FIELDS:
        request = {"version": "live", "answers": {}} | document
        if type(request["answers"]) is dict and _is_version(request["version"]):
            return request
    return load(_REQUEST, document)


def classify(model: Model, request: Json) -> Json:
    policy, evidence, strict = model.policy, read_evidence(model, request), "follow" in request
    problem, step = policy.problem, policy.step(evidence, strict)
    decision = problem.decisions[step.decision]
    reply: Json
    if step.feature == NOTHING:
        reason = policy.reason(evidence, step)
        reply = {"status": "decided", "ask": None, "decision": decision, "reason": reason}
    else:
        described = model.document["features"][step.feature]
        ask = {"feature": described["name"], "cost": step.price}
        ask |= {key: described[key] for key in _SHOWN if key in described}
        reply = {"status": "ask", "ask": ask, "decision": None, "reason": None}
    # A protocol's leaf stands whatever the evidence says, which `provisional` still shows.
    reply["provisional"] = (
        problem.decisions[policy.steering.decide(step.probabilities)] if strict else decision
    )
    reply["probabilities"] = dict(zip(problem.classes, step.probabilities.tolist(), strict=True))
    reply["plan"] = "replanned" if step.node is None else "tree"
    if strict:
        unused = set(np.flatnonzero(evidence.known).tolist()) - set(policy.used(evidence, step))
        reply["unused"] = [problem.features[feature].name for feature in sorted(unused)]
    if warnings := cautions(model, evidence, step, request.get("answers", {})):
        reply["warnings"] = warnings
    if request.get("explain"):
        reply["explanation"] = explanation(model, evidence, step)
    return reply


class AskSchema(Schema):
    feature = Text(required=True, metadata=about("What to measure next.", "crp"))
    kind = Text(required=True, validate=validate.OneOf(["categorical", "numeric"]))
    cost = Number(required=True, metadata=about("Its price now, before any outcome cost.", 7.1))
    outcomes = fields.List(Text(), metadata=about("The answers that a categorical feature takes."))
    outcome_costs = fields.Dict(Text(), Number(), metadata=about("What some outcomes cost extra."))
    question = Text()
    description = Text()
    unit = Text(metadata=about("Of a number.", "mg/l"))
    min = Number()
    max = Number()
    code = fields.Dict(Text(), Text())


class ClassifyReplySchema(Schema):
    model = Text(required=True, metadata=about("The model's name.", "triage"))
    version = Whole(required=True, metadata=about("Send it back to stay on this version.", 3))
    status = Text(required=True, validate=validate.OneOf(STATUSES))
    ask = fields.Nested(AskSchema, required=True, allow_none=True)
    decision = Text(required=True, allow_none=True)
    reason = Text(
        required=True,
        allow_none=True,
        validate=validate.OneOf(_REASONS),
        metadata=about("Why it stopped. Null while it asks."),
    )
    provisional = Text(required=True, metadata=about("The best decision if you had to stop now."))
    probabilities = fields.Dict(
        Text(), Number(), required=True, metadata=about("By class.", {"well": 0.36, "sick": 0.64})
    )
    plan = Text(
        required=True,
        validate=validate.OneOf(["tree", "replanned"]),
        metadata=about("`replanned`: the step was worked out afresh from all the evidence."),
    )
    unused = fields.List(Text(), metadata=about("With `follow`: the answers that it did not use."))
    warnings = fields.List(
        fields.Nested(CautionSchema), metadata=about("Left out when there are none.")
    )
    explanation = fields.Nested(ExplanationSchema, metadata=about("Only with `explain`."))
