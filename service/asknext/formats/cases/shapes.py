"""The requests and replies of cases."""

from typing import Any

from marshmallow import Schema, fields, validate

from asknext.formats.classify import (
    MOST_NAMES,
    STATUSES,
    ClassifyReplySchema,
    ClassifyRequestSchema,
)
from asknext.formats.schema import Flag, Items, Json, Name, Number, Slug, Text, Whole, about, load

EVENT_TYPES = (
    *("opened", "asked", "answered", "corrected", "retracted"),
    *("unavailable", "available", "decided", "actual"),
)


class CaseRequestSchema(ClassifyRequestSchema):
    model = Slug(required=True, metadata=about("The model's name.", "triage"))
    reference = Name(
        allow_none=True, metadata=about("Your own name for it, to find it by.", "visit-1042")
    )
    budget = Number(
        validate=ClassifyRequestSchema().fields["budget"].validators,
        metadata=about("The most that the whole case may spend."),
    )


class CaseUpdateSchema(Schema):
    answers = fields.Dict(
        Text(),
        fields.Raw(allow_none=True),
        metadata=about("Merged: a new value corrects, and null retracts.", {"fever": "yes"}),
    )
    unavailable = Items(
        Text(), most=MOST_NAMES, metadata=about("Added to those that cannot be measured.")
    )
    available = Items(
        Text(), most=MOST_NAMES, metadata=about("Taken off those that cannot be measured.")
    )
    explain = Flag(metadata=about("Adds the reasons for the step to this reply."))
    if_revision = Whole(
        validate=validate.Range(min=1),
        metadata=about("Refuse a change with 409 unless this is still the case's `revision`."),
    )


_UPDATE = CaseUpdateSchema()


def read_update(document: Any) -> Json:
    # marshmallow would add a tenth to the time of the usual step.
    if type(document) is dict and len(document) == 1 and type(document.get("answers")) is dict:
        return document
    return load(_UPDATE, document)


ActualSchema = Schema.from_dict(
    {
        "class": Text(
            required=True,
            allow_none=True,
            metadata=about("The class that it turned out to be. Null takes that back.", "flu"),
        )
    },
    name="ActualSchema",
)


class CaseSummarySchema(Schema):
    id = Text(required=True)
    model = Text(required=True, metadata=about("The model's name.", "triage"))
    version = Whole(required=True, metadata=about("The version that it began with.", 1))
    reference = Text(required=True, allow_none=True)
    status = Text(required=True, validate=validate.OneOf(STATUSES))
    decision = Text(required=True, allow_none=True)
    actual = Text(required=True, allow_none=True, metadata=about("The actual class, if recorded."))
    spent = Number(required=True, metadata=about("On what was asked for and then answered.", 7))
    revision = Whole(required=True, metadata=about("How many events it has.", 4))
    created_at = fields.DateTime(required=True)
    updated_at = fields.DateTime(required=True)


class CaseSchema(CaseSummarySchema, ClassifyReplySchema):
    answers = fields.Dict(Text(), fields.Raw(), required=True, metadata=about("All that is known."))
    unavailable = fields.List(Text(), required=True)
    budget = Number(required=True, allow_none=True, metadata=about("Its total, `spent` included."))


class CaseEventSchema(Schema):
    number = Whole(required=True, metadata=about("From 1, in the order in which they happened."))
    type = Text(required=True, validate=validate.OneOf(EVENT_TYPES))
    at = fields.DateTime(required=True)
    key = Text(required=True, metadata=about("The id of the key that made the request."))
    options = fields.Dict(metadata=about("`opened`: the classify fields that hold throughout."))
    feature = Text()
    value = fields.Raw(allow_none=True, metadata=about("The answer, or the actual class."))
    previous = fields.Raw(allow_none=True, metadata=about("The value that it replaced."))
    cost = Number(metadata=about("`asked`: the price quoted. An answer: the change in `spent`."))
    volunteered = Flag(metadata=about("It had not been asked for, so it was not billed."))
    over_budget = Number(metadata=about("How far this took `spent` past the budget."))
    decision = Text()
    reason = Text()
