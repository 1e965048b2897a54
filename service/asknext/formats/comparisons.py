"""A request to build one problem with several methods, and the figures that are compared."""

from itertools import chain
from typing import Any

from marshmallow import Schema, fields

from asknext.errors import Fault, Refusal
from asknext.formats.builds import BuildRequestSchema
from asknext.formats.methods import DEFAULT_METHOD, MethodSchema, method_faults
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


def check_comparison(document: Any, check_build: CheckBuild) -> tuple[Json, list[Json]]:
    """A checked build request, and the methods to put in its place one after another."""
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
    source = "dataset" if request["dataset"] and "table" not in request["problem"] else "definition"
    if faults := faults or _unsuited(own.get("methods", []), source):
        raise refusal(faults)
    suited = [{"name": name} for name in METHODS if not _unsuited([{"name": name}], source)]
    limit = {"time_limit": own["time_limit"]} if "time_limit" in own else {}
    return request, [MethodSchema().load(limit | given) for given in own.get("methods", suited)]


def _unsuited(methods: list[Json], source: str) -> list[Fault]:
    return [
        Fault(("methods", place, *fault.path), fault.detail)
        for place, method in enumerate(methods)
        for fault in method_faults(method, source)
    ]


def figures(report: Json) -> Json:
    """What a comparison shows of a report."""
    return {
        **report["expected"],
        "proven_optimal": report["objective"]["proven_optimal"],
        "tests_per_case": report["tests_per_case"],
        **report["size"],
        "seconds": report["seconds"]["total"],
    }
