"""What is known about each column without loading its rows."""

from typing import Any, get_args

import numpy as np
from marshmallow import Schema, fields, validate

from asknext.formats.tables.table import MAX_OUTCOMES, MISSING, Column, Table
from asknext.formats.tables.unfit import Unfit, why_unfit


class CellSchema(Schema):
    row = fields.Integer(required=True)
    value = fields.String(required=True)


class ColumnSchema(Schema):
    name = fields.String(required=True)
    kind = fields.String(required=True, validate=validate.OneOf(["numeric", "categorical"]))
    missing = fields.Integer(required=True, metadata={"description": "Rows with no value."})
    min = fields.Float()
    max = fields.Float()
    distinct = fields.Integer(metadata={"description": "How many different values there are."})
    outcomes = fields.List(
        fields.String(),
        metadata={"description": f"The different values, if at most {MAX_OUTCOMES:,}."},
    )
    unfit = fields.String(
        validate=validate.OneOf(get_args(Unfit)),
        metadata={"description": "Why it is unlikely to be of use as a feature, if it is."},
    )
    first_text = fields.Nested(
        CellSchema,
        metadata={
            "description": "The first cell that is not a number. For its sender or an admin."
        },
    )


def summarise(table: Table) -> list[dict[str, Any]]:
    return [_summary(column) for column in table.columns.values()]


def _summary(column: Column) -> dict[str, Any]:
    summary: dict[str, Any] = {"name": column.name, "kind": column.kind}
    if column.numbers is not None:
        summary["missing"] = int(np.isnan(column.numbers).sum())
        summary["min"] = float(np.nanmin(column.numbers))
        summary["max"] = float(np.nanmax(column.numbers))
    if column.codes is not None:
        summary["missing"] = int((column.codes == MISSING).sum())
        summary["distinct"] = len(column.labels)
        if len(column.labels) <= MAX_OUTCOMES:
            summary["outcomes"] = list(column.labels)
    if unfit := why_unfit(column):
        summary["unfit"] = unfit
    if column.first_text:
        summary["first_text"] = column.first_text._asdict()
    return summary
