"""A version's tree as JSON: a flat list of nodes, so that depth is no problem for any reader."""

import numpy as np
from marshmallow import Schema, fields, validate

from asknext.core.evaluator import reach
from asknext.core.problem import Feature
from asknext.formats.schema import Json, Number, Text, Whole, about
from asknext.formats.versions import Model
from asknext.kernels.walk import DECIDE, PLAN, UNSEEN

_KINDS = {DECIDE: "decide", UNSEEN: "decide", PLAN: "plan"}


def _branches(feature: Feature, uppers: list[float], children: list[int]) -> list[Json]:
    if feature.numeric:
        limits = [None, *uppers[:-1], None]
        return [
            {"above": limits[edge], "at_most": limits[edge + 1], "node": child}
            for edge, child in enumerate(children)
        ]
    outcomes: dict[int, list[str]] = {}
    for outcome, edge in zip(
        feature.outcomes, np.searchsorted(uppers, range(len(feature.outcomes))), strict=True
    ):
        outcomes.setdefault(children[edge], []).append(outcome)
    return [{"outcomes": names, "node": child} for child, names in outcomes.items()]


def tree_json(model: Model) -> Json:
    policy = model.policy
    problem, tree = policy.problem, policy.tree
    features, first_edge, edge_count, upper, child = (part.tolist() for part in tree.nodes)
    shares, prices = reach(policy.paths, model.ended).tolist(), policy.paths.price.tolist()
    nodes = []
    for node, place in enumerate(features):
        entry: Json = {"id": node, "kind": _KINDS.get(place, "ask"), "share": shares[node]}
        if place >= 0:
            feature, edges = (
                problem.features[place],
                slice(first_edge[node], first_edge[node] + edge_count[node]),
            )
            entry |= {"feature": feature.name, "cost": prices[node]}
            if "unit" in (described := model.document["features"][place]):
                entry["unit"] = described["unit"]
            entry["branches"] = _branches(feature, upper[edges], child[edges])
        elif place != PLAN:
            entry["decision"] = problem.decisions[tree.decision[node]]
        if tree.probabilities is not None:
            entry["probabilities"] = dict(
                zip(problem.classes, tree.probabilities[node].tolist(), strict=True)
            )
        nodes.append(entry)
    return {"nodes": nodes}


class BranchSchema(Schema):
    outcomes = fields.List(Text(), metadata=about("Of a categorical feature.", ["yes"]))
    above = Number(allow_none=True, metadata=about("Of a number. Null: no lower end."))
    at_most = Number(allow_none=True, metadata=about("Of a number. Null: no upper end."))
    node = Whole(required=True, metadata=about("The id of the node that it leads to.", 1))


class NodeSchema(Schema):
    id = Whole(required=True, metadata=about("Its place in `nodes`. The root is 0.", 0))
    kind = Text(
        required=True,
        validate=validate.OneOf(["ask", "decide", "plan"]),
        metadata=about("`plan` hands over to planning at request time.", "ask"),
    )
    share = Number(required=True, metadata=about("Of cases, or training rows, that come here.", 1))
    feature = Text(metadata=about("What is asked.", "rash"))
    unit = Text()
    cost = Number(metadata=about("The price here, which is 0 if it was asked further up.", 1))
    branches = fields.List(fields.Nested(BranchSchema))
    decision = Text()
    probabilities = fields.Dict(Text(), Number(), metadata=about("Only for a dataset's tree."))


class TreeSchema(Schema):
    nodes = fields.List(fields.Nested(NodeSchema), required=True)
