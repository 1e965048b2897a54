"""The fields of a problem and their types. What relates one field to another is checked later."""

from typing import Any

from marshmallow import Schema, fields, validate

from asknext.formats.problem import limits
from asknext.formats.problem.likelihood_shapes import LIKELIHOOD_SPEC
from asknext.formats.schema import Flag, Items, Name, Number, Text, Whole, about
from asknext.formats.tables.table import MAX_RULES

_AMOUNT = validate.Range(0, limits.MAX_AMOUNT, error="Must be from 0 to {max:g}.")


def _amount(description: str, example: float | None = None, *, required: bool = True) -> Number:
    return Number(required=required, validate=_AMOUNT, metadata=about(description, example))


def _prose(description: str, example: str | None = None) -> Text:
    length = validate.Length(max=limits.MAX_TEXT, error="Must have at most {max:,} characters.")
    return Text(validate=length, metadata=about(description, example))


def _by_name(values: Number | None, **kwargs: Any) -> fields.Dict:
    keys = None if values is None else Name()
    return fields.Dict(keys, values, error_messages={"invalid": "Must be an object."}, **kwargs)


class ClassSchema(Schema):
    name = Name(required=True, metadata=about("Also the name of the decision for it.", "sick"))
    prior = _amount(
        "Its share of all cases. A definition needs it; with a dataset it reweights the rows.",
        0.2,
        required=False,
    )
    description = _prose("For people.")


class ExtraDecisionSchema(Schema):
    name = Name(required=True, metadata=about("Differs from every class's name.", "refer"))
    loss = _amount("Its loss under every class, unless `loss.entries` says otherwise.", 30)
    description = _prose("For people.")


class LossEntrySchema(Schema):
    actual = Name(required=True, metadata=about("A class.", "sick"))
    decided = Name(required=True, metadata=about("A class or an extra decision.", "well"))
    loss = _amount("The loss of that decision under that class.", 900)


class LossSchema(Schema):
    default = _amount("The loss of deciding a wrong class. The right one loses 0.", 100)
    entries = Items(
        fields.Nested(LossEntrySchema),
        most=limits.MAX_LOSS_ENTRIES,
        metadata=about("Each overrides the loss of one decision under one class."),
    )


class GroupSchema(Schema):
    name = Name(required=True, metadata=about("What features list in `groups`.", "blood draw"))
    cost = _amount("Paid once per case, with the first feature of the group.", 2.1)
    description = _prose("For people.")


class CodeSchema(Schema):
    system = Name(required=True, metadata=about("The terminology.", "http://loinc.org"))
    code = Name(required=True, metadata=about("The feature's code in it.", "1988-5"))


class FeatureSchema(Schema):
    name = Name(required=True, metadata=about("With a dataset, the name of a column.", "rash"))
    kind = Text(
        validate=validate.OneOf(["categorical", "numeric"]),
        metadata=about("Inferred from the likelihood or the column when left out."),
    )
    cost = _amount("Its own price, in the unit of the losses. Paid once per case.", 1)
    outcomes = Items(
        Name(),
        least=1,
        most=limits.MAX_OUTCOMES,
        metadata=about("A categorical feature's answers. Inferred when left out.", ["no", "yes"]),
    )
    groups = Items(
        Name(),
        most=limits.MAX_GROUPS,
        metadata=about("Each adds its cost to the price, unless it is already paid."),
    )
    cost_after = _by_name(
        Number(validate=_AMOUNT),
        metadata=about("Replaces `cost` once the named feature is known. The lowest applies."),
    )
    outcome_costs = _by_name(
        Number(validate=_AMOUNT), metadata=about("A further cost when the result is that outcome.")
    )
    requires = Items(
        Name(), most=limits.MAX_FEATURES, metadata=about("Features that must be known first.")
    )
    parents = Items(
        Name(),
        most=limits.MAX_PARENTS,
        metadata=about("Definitions only: categorical features that the likelihood depends on."),
    )
    likelihood = _by_name(None, metadata=LIKELIHOOD_SPEC)
    missing_outcome = Name(metadata=about("Datasets only: the outcome that an empty cell means."))
    description = _prose("For people.")
    question = _prose("How to ask for it.", "Is there a rash?")
    unit = _prose("The unit of a number.")
    min = Number(metadata=about("The least answer that a numeric feature accepts."))
    max = Number(metadata=about("The greatest answer that a numeric feature accepts."))
    code = fields.Nested(CodeSchema, metadata=about("Its code in a terminology."))


class CorrelationSchema(Schema):
    features = Items(
        Name(),
        least=2,
        most=limits.MAX_CORRELATED,
        required=True,
        metadata=about("Normal features. Each pair among them gets the correlation.", ["a", "b"]),
    )
    by_class = _by_name(
        Number(validate=validate.Range(-1, 1, min_inclusive=False, max_inclusive=False)),
        required=True,
        metadata=about("The correlation in each class; 0 in those left out.", {"sick": 0.6}),
    )


RowSchema = Schema.from_dict(
    {
        "row": Whole(
            validate=validate.Range(1, 2**31 - 1),
            metadata=about(
                "Its number in the file, for messages. By default its place, from 1.", 3
            ),
        ),
        "class": Name(required=True, metadata=about("Its class, or its rule's action.", "leak")),
        "cells": fields.Dict(
            Name(),
            Text(),
            metadata=about("By feature, as written. Any, if left out.", {"volts": "> 3 and <= 7"}),
        ),
        "weight": Number(
            validate=validate.Range(1e-100, limits.MAX_AMOUNT, error="Must be {min:g} to {max:g}."),
            metadata=about("How often it occurs, relative to the other rows.", 0.2),
        ),
        "else": Flag(metadata=about("It stands for every case that no other row covers.")),
    },
    name="TableRowSchema",
)


class ProblemSchema(Schema):
    """What may be decided, what may be measured, and what each costs."""

    description = _prose("For people.")
    classes = Items(
        fields.Nested(ClassSchema),
        least=2,
        most=limits.MAX_CLASSES,
        metadata=about("A definition needs them. With a dataset, inferred when left out."),
    )
    extra_decisions = Items(
        fields.Nested(ExtraDecisionSchema),
        most=limits.MAX_EXTRA_DECISIONS,
        metadata=about("Decisions that are not classes, such as a referral."),
    )
    loss = fields.Nested(LossSchema, required=True, metadata=about("What each decision loses."))
    groups = Items(
        fields.Nested(GroupSchema),
        most=limits.MAX_GROUPS,
        metadata=about("Costs that several features share."),
    )
    features = Items(
        fields.Nested(FeatureSchema),
        least=1,
        most=limits.MAX_FEATURES,
        required=True,
        metadata=about("What may be asked. Ties go to the earliest."),
    )
    correlations = Items(
        fields.Nested(CorrelationSchema),
        most=limits.MAX_CORRELATED * (limits.MAX_CORRELATED - 1) // 2,
        metadata=about("Definitions only: correlations between normal features."),
    )
    target = Name(metadata=about("Datasets only: the column that holds the class."))
    weight = Name(metadata=about("Datasets only: a column of row weights."))
    table = Text(
        validate=validate.OneOf(["diagnostic", "decision"]),
        metadata=about("The dataset's rows are not cases, but each class's results, or rules."),
    )
    prior = Name(metadata=about("Tables only: a column of each class's percentage or count."))
    rows = Items(
        fields.Nested(RowSchema),
        least=1,
        most=MAX_RULES,
        metadata=about("Tables only: the table itself. Read afresh if a `dataset` is named."),
    )
    min_recall = _by_name(
        Number(validate=validate.Range(0, 1, error="Must be from 0 to 1.")),
        metadata=about("For some classes, the least share of their cases to decide rightly."),
    )
