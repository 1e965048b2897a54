"""HL7 FHIR R4 adaptive forms (Structured Data Capture), as an adapter over classify."""

from asknext.formats.fhir.form import Form, read_form
from asknext.formats.fhir.resources import capabilities, operation_outcome, questionnaire
from asknext.formats.fhir.step import next_question

__all__ = [
    "Form",
    "capabilities",
    "next_question",
    "operation_outcome",
    "questionnaire",
    "read_form",
]
