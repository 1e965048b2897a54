"""A request to build one problem with several methods, and the figures that are compared."""

from itertools import chain
from typing import Any, NamedTuple

from marshmallow import Schema, fields

from asknext.errors import Fault, Refusal
from asknext.formats.builds import BuildRequestSchema, source_of
from asknext.formats.methods import DEFAULT_METHOD, MethodSchema, method_faults, misfit_faults
from asknext.formats.rebuilds import CheckBuild
from asknext.formats.schema import Items, Json, Number, about, load, refusal
from asknext.methods import METHODS

MAX_METHODS = 50
_TIME_LIMIT = MethodSchema.type_schemas[DEFAULT_METHOD]().fields["time_limit"]


class ComparedMethodsSchema(Schema):
    methods = Items(
        fields.Nested(MethodSchema),
        least=1,
        most=MAX_METHODS,
        metadata=about("By default, all that take this input. One may come with several options."),
    )
    time_limit = Number(
        validate=_TIME_LIMIT.validators,
        metadata=about("Seconds for each method that gives no `time_limit` of its own.", 10),
    )


class ComparisonRequestSchema(BuildRequestSchema, ComparedMethodsSchema):
    class Meta:
        exclude = ("method", "alias")


_OWN = ComparedMethodsSchema()
_KNOWN = ComparisonRequestSchema().fields


class Entrant(NamedTuple):
    method: Json
    misfit: Refusal | None  # why a method that was asked for cannot take this problem


def check_comparison(document: Any, check_build: CheckBuild) -> tuple[Json, list[Entrant]]:
    """A checked build request, and the methods to put in it one after another."""
    if not isinstance(document, dict):
        raise refusal([Fault((), "Must be an object.")])
    shared = {key: document[key] for key in document if key in _KNOWN and key not in _OWN.fields}
    own = {key: document[key] for key in document if key not in shared}
    try:
        load(_OWN, own)
        faults = []
    except Refusal as refused:
        faults = refused.faults
    try:
        request = check_build(shared)
    except Refusal as refused:
        raise refusal(chain(faults, refused.faults)) if refused.faults else refused from None
    if faults:
        raise refusal(faults)
    limit = {"time_limit": own["time_limit"]} if "time_limit" in own else {}
    given = own.get("methods") or [{"name": name} for name in METHODS]
    methods = [MethodSchema().load(limit | method) for method in given]
    entrants = [Entrant(m, _misfit(m, place, request)) for place, m in enumerate(methods)]
    suited = [entrant for entrant in entrants if entrant.misfit is None]
    if not suited:
        raise refusal(fault for _, misfit in entrants if misfit for fault in misfit.faults)
    return request, entrants if "methods" in own else suited


def _misfit(method: Json, place: int, request: Json) -> Refusal | None:
    source = source_of(request | {"method": method}, request["dataset"] is not None)
    faults = list(method_faults(method, source)) or list(misfit_faults(method, request["problem"]))
    pointed = [Fault(("methods", place, *fault.path), fault.detail) for fault in faults]
    return refusal(pointed) if pointed else None


def figures(report: Json) -> Json:
    """What a comparison shows of a report."""
    return {
        **report["expected"],
        "proven_optimal": report["objective"]["proven_optimal"],
        "tests_per_case": report["tests_per_case"],
        **report["size"],
        "seconds": report["seconds"]["total"],
    }
