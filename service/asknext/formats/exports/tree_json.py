"""A tree as JSON: a flat list of nodes, so that depth is no problem for any reader."""

import orjson
from marshmallow import Schema, fields, validate

from asknext.formats.exports.conditions import Condition, Outcomes
from asknext.formats.exports.view import Node, View
from asknext.formats.schema import Json, Number, Text, Whole, about


def json_text(view: View) -> str:
    document = {
        "root": view.root,
        "path": [
            {"feature": name} | part for name, each in view.given.items() for part in _parts(each)
        ],
        "cut": sorted(node.id for node in view.cut),
        "nodes": [_node(view, view.nodes[node]) for node in sorted(view.nodes)],
    }
    return orjson.dumps(document).decode()


def _parts(condition: Condition) -> list[Json]:
    if isinstance(condition, Outcomes):
        return [{"outcomes": condition.names}]
    # An infinite end is written as null.
    return [{"above": above, "at_most": at_most} for above, at_most in condition.ends]


def _node(view: View, node: Node) -> Json:
    entry: Json = {"id": node.id, "kind": node.kind, "share": node.share}
    if node.feature:
        entry |= {"feature": node.feature["name"], "cost": node.prices[0]}
        if "unit" in node.feature:
            entry["unit"] = node.feature["unit"]
    if node.kind == "ask":
        parts = (part | {"node": b.node} for b in node.branches for part in _parts(b.condition))
        entry["branches"] = sorted(parts, key=lambda part: part.get("above", 0))
    elif node.kind == "cut":
        entry["hidden"] = node.below
    elif node.kind == "decide":
        entry["decision"] = view.decisions[node.decision]
    if node.probabilities is not None:
        entry["probabilities"] = dict(zip(view.classes, node.probabilities, strict=True))
    return entry


class ConditionSchema(Schema):
    outcomes = fields.List(Text(), metadata=about("Of a categorical feature.", ["yes"]))
    above = Number(allow_none=True, metadata=about("Of a number. Null: no lower end."))
    at_most = Number(allow_none=True, metadata=about("Of a number. Null: no upper end."))


class PathStepSchema(ConditionSchema):
    feature = Text(required=True)


class BranchSchema(ConditionSchema):
    node = Whole(required=True, metadata=about("The id of the node that it leads to.", 1))


class NodeSchema(Schema):
    id = Whole(required=True, metadata=about("In a whole tree, its place in `nodes`.", 0))
    kind = Text(
        required=True,
        validate=validate.OneOf(["ask", "decide", "plan", "cut"]),
        metadata=about(
            "`plan` hands over to planning at request time. `cut` lies at `depth`.", "ask"
        ),
    )
    share = Number(required=True, metadata=about("Of cases, or training rows, that come here.", 1))
    feature = Text(metadata=about("What is asked.", "rash"))
    unit = Text()
    cost = Number(metadata=about("The price here, which is 0 if it was asked further up.", 1))
    branches = fields.List(fields.Nested(BranchSchema))
    hidden = Whole(metadata=about("Of a cut: how many stored nodes lie below it."))
    decision = Text()
    probabilities = fields.Dict(Text(), Number(), metadata=about("Only for a dataset's tree."))


class TreeSchema(Schema):
    root = Whole(required=True, metadata=about("The id of the node that it starts from.", 0))
    path = fields.List(
        fields.Nested(PathStepSchema),
        required=True,
        metadata=about("What leads to `root`. Entries for one feature are alternatives."),
    )
    cut = fields.List(Whole(), required=True, metadata=about("The nodes to go on from.", []))
    nodes = fields.List(fields.Nested(NodeSchema), required=True)
