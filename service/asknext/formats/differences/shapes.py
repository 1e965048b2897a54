"""The reply that tells two versions apart."""

from marshmallow import Schema, fields

from asknext.formats.lineage import SourceVersionSchema
from asknext.formats.schema import Flag, Number, Text, about

MAX_CHANGES, MAX_PLACES = 1_000, 100
_UNTOLD = "Null if a tree hands over, or the trees are too large, and no difference was found."


class ChangeSchema(Schema):
    path = fields.List(
        Text(), required=True, metadata=about("By name.", ["features", "crp", "cost"])
    )
    before = fields.Raw(required=True, allow_none=True, metadata=about("Null if it was absent."))
    after = fields.Raw(required=True, allow_none=True, metadata=about("Null if it is absent."))
    change = Number(metadata=about("Of a number: `after` less `before`."))


class AnswerConditionSchema(Schema):
    feature = Text(required=True)
    outcomes = fields.List(Text(), metadata=about("Of a categorical feature.", ["yes"]))
    above = Number(allow_none=True, metadata=about("Of a number. Null: no lower end."))
    at_most = Number(allow_none=True, metadata=about("Of a number. Null: no upper end."))


class PolicyStepSchema(Schema):
    ask = Text(metadata=about("A feature."))
    decide = Text(metadata=about("A decision."))


class PartingSchema(Schema):
    when = fields.List(fields.Nested(AnswerConditionSchema), required=True)
    before = fields.Nested(PolicyStepSchema, required=True)
    after = fields.Nested(PolicyStepSchema, required=True)


def _listed(item: type[Schema], description: str) -> fields.List[object]:
    return fields.List(fields.Nested(item), required=True, metadata=about(description))


class PolicyDifferenceSchema(Schema):
    same_questions = Flag(required=True, allow_none=True, metadata=about(_UNTOLD))
    same_decisions = Flag(required=True, allow_none=True, metadata=about(_UNTOLD))
    decided_differently = Number(
        required=True,
        allow_none=True,
        metadata=about(
            "The share of cases, simulated from the definition of `after`. Null if that has a "
            "dataset, or if either tree leaves a case undecided."
        ),
    )
    questions = _listed(PartingSchema, f"Where the next step first differs. At most {MAX_PLACES}.")
    decisions = _listed(PartingSchema, f"Cases that end differently. At most {MAX_PLACES}.")


class DifferenceSchema(Schema):
    before = fields.Nested(SourceVersionSchema, required=True, metadata=about("`against`."))
    after = fields.Nested(SourceVersionSchema, required=True, metadata=about("The path's version."))
    problem = _listed(ChangeSchema, "Classes, features, prices, losses and likelihoods.")
    method = _listed(ChangeSchema, "Its name and options.")
    data = _listed(ChangeSchema, "The dataset's id and hash.")
    report = _listed(ChangeSchema, "Every figure but the build's time.")
    truncated = Flag(required=True, metadata=about(f"A list was cut at {MAX_CHANGES:,} changes."))
    policy = fields.Nested(PolicyDifferenceSchema, required=True)
