"""Evaluations: what a version, or each of two, costs on the rows of a dataset."""

from asknext.formats.evaluations.request import EvaluationRequestSchema, check_evaluation
from asknext.formats.evaluations.result import EvaluationResultSchema
from asknext.formats.evaluations.run import columns_read, evaluate

__all__ = [
    "EvaluationRequestSchema",
    "EvaluationResultSchema",
    "check_evaluation",
    "columns_read",
    "evaluate",
]
