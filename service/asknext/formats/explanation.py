"""What `explain: true` adds to a classify reply."""

import numpy as np
from marshmallow import Schema, fields, validate

from asknext.core.policy import Evidence, Step
from asknext.formats.schema import Json, Number, Text, Whole, about
from asknext.formats.versions import Model
from asknext.kernels import walk
from asknext.methods.datasets.explain import explain_dataset
from asknext.methods.datasets.planner import SamplePlanner
from asknext.methods.definitions.explain import explain_definition
from asknext.methods.definitions.planner import DefinitionPlanner
from asknext.methods.explanation import MOST_WEIGHT
from asknext.methods.rules.planner import LikelihoodPlanner
from asknext.methods.tally.planner import TallyPlanner

_ALTERNATIVES = 5


def explanation(model: Model, evidence: Evidence, step: Step) -> Json:
    policy, planner, rows = model.policy, model.policy.planner, None
    if isinstance(planner, TallyPlanner):
        found = planner.explain(policy, evidence, step)
    elif isinstance(planner, LikelihoodPlanner):
        by_rule = step._replace(read=policy.used(evidence, step))
        found = explain_definition(policy, planner.by_model, planner.in_digits(evidence), by_rule)
    elif isinstance(planner, SamplePlanner):
        found = explain_dataset(policy, planner, evidence, step)
    else:
        assert isinstance(planner, DefinitionPlanner)
        found = explain_definition(policy, planner, evidence, step)
    if model.rows_ended is not None:
        # A tally rests on all rows at every step.
        tallied = isinstance(planner, TallyPlanner)
        node = 0 if tallied else walk.descend(policy.tree.nodes, 0, evidence.values)
        rows = round(model.training_rows[node] * found.share_of_node)
    problem = policy.steering.with_costs(evidence.costs)
    stop_cost = float(step.probabilities @ problem.loss[:, step.decision])
    asking = found.asking | ({} if found.following is None else {step.feature: found.following})
    if step.feature >= 0:
        asking.setdefault(step.feature, step.price + stop_cost)
    ranked = sorted(asking, key=lambda feature: (feature != step.feature, asking[feature]))
    weights = {f: float(np.clip(w, -MOST_WEIGHT, MOST_WEIGHT)) for f, w in found.weights.items()}
    return {
        "stop_cost": stop_cost,
        "expected_cost": float(asking.get(step.feature, stop_cost)),
        "basis": "planner" if found.following is None and step.feature >= 0 else "policy",
        "alternatives": [
            {
                "feature": problem.features[feature].name,
                "cost": problem.price(evidence.known, feature),
                "expected_cost": float(asking[feature]),
            }
            for feature in ranked[:_ALTERNATIVES]
        ],
        "leading_class": problem.classes[step.probabilities.argmax()],
        "evidence": [
            {"feature": problem.features[feature].name, "weight": weights[feature]}
            for feature in sorted(weights, key=lambda feature: -abs(weights[feature]))
        ],
        "training_rows": rows,
    }


class AlternativeSchema(Schema):
    feature = Text(required=True)
    cost = Number(required=True, metadata=about("Its price now.", 7.1))
    expected_cost = Number(
        required=True, metadata=about("Prices and loss from here on, if it is asked next.", 21.4)
    )


class WeightSchema(Schema):
    feature = Text(required=True)
    weight = Number(
        required=True,
        metadata=about(
            "What the answer adds to the natural log odds of `leading_class`: negative if it "
            f"speaks against it, and at most {MOST_WEIGHT:g} either way.",
            1.9,
        ),
    )


class ExplanationSchema(Schema):
    stop_cost = Number(required=True, metadata=about("The expected loss of deciding now.", 36))
    expected_cost = Number(required=True, metadata=about("Prices and loss still to come.", 21.4))
    basis = Text(
        required=True,
        validate=validate.OneOf(["policy", "planner"]),
        metadata=about("Whether `expected_cost` is the stored policy's, or of the best way on."),
    )
    alternatives = fields.List(
        fields.Nested(AlternativeSchema),
        required=True,
        metadata=about("The feature that is asked, if any, and then the best few others."),
    )
    leading_class = Text(required=True, metadata=about("The likeliest class.", "sick"))
    evidence = fields.List(
        fields.Nested(WeightSchema), required=True, metadata=about("The weightiest first.")
    )
    training_rows = Whole(
        required=True,
        allow_none=True,
        metadata=about("How many rows stand behind this step. Null for a definition."),
    )
