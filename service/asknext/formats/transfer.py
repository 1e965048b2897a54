"""A version as one file, to carry to another installation, which checks it like any input."""

import hashlib
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from marshmallow import Schema, fields, validate

from asknext.errors import Fault, Refusal
from asknext.formats import bundles
from asknext.formats.array_checks import check_arrays, unusable
from asknext.formats.builds import BuildRequestSchema, check_build, is_learnt
from asknext.formats.classify import classify, read_request
from asknext.formats.lineage import SourceVersionSchema, problem_sha256
from asknext.formats.problem import examine_with_dataset
from asknext.formats.problem.limits import MAX_FEATURES
from asknext.formats.report import ReportSchema
from asknext.formats.schema import Flag, Items, Json, Name, Whole, load, refusal
from asknext.formats.to_core import names_of, to_problem
from asknext.formats.versions import FORMAT, open_version

_BUILT_WITH = ("problem", "method", "description", "tags")
_CARRIED = ("data_sha256", "program", "inferred")  # the rest of an origin is true only at home


class _InferredSchema(Schema):
    classes = Flag(required=True)
    outcomes = Items(Name(), most=MAX_FEATURES, required=True)


class _ManifestSchema(BuildRequestSchema, SourceVersionSchema):
    class Meta:
        exclude = ("dataset", "alias")

    format = Whole(required=True, validate=validate.Range(min=1))
    report = fields.Nested(ReportSchema, required=True)
    data_sha256 = Name(required=True, allow_none=True)
    program = Name(required=True, allow_none=True)
    inferred = fields.Nested(_InferredSchema, required=True, allow_none=True)


_MANIFEST = _ManifestSchema()


class Imported(NamedTuple):
    version: Json  # `format`, `report`, and the fields of a build request
    origin: Json
    payload: bytes


def export_version(version: Json, payload: bytes) -> bytes:
    """Takes a stored version, with its origin."""
    manifest = {
        "format": version["format"],
        "model": version["model"],
        "version": version["number"],
    }
    manifest |= {name: version["origin"][name] for name in _CARRIED}
    return bundles.pack(manifest | {k: version[k] for k in (*_BUILT_WITH, "report")}, payload)


def import_version(file: bytes) -> Imported:
    """Raises a Refusal unless the version can be served."""
    given, arrays = bundles.unpack(file)
    _check_format(given)
    try:
        manifest = load(_MANIFEST, given)
        problem = _checked_problem(given["problem"])
    except Refusal as refused:
        detail = f"The file's {bundles.MANIFEST} is wrong. {refused.detail}"
        raise Refusal("invalid_import", detail, refused.faults) from None
    check_arrays(arrays, to_problem(problem), is_learnt(problem))
    _check_report(given["report"], problem)
    payload = bundles.to_payload(arrays)
    classify(open_version(manifest["format"], problem, payload), read_request({}))

    source = {name: manifest[name] for name in ("model", "version")}
    origin = {name: manifest[name] for name in _CARRIED} | {
        "problem_sha256": problem_sha256(problem),
        "imported_from": source | {"sha256": hashlib.sha256(file).hexdigest()},
    }
    version = {name: manifest[name] for name in ("format", *_BUILT_WITH)}
    return Imported(version | {"problem": problem, "report": given["report"]}, origin, payload)


def _check_format(given: object) -> None:
    """First, since a later format may have fields and arrays that this program does not know."""
    format = given.get("format") if isinstance(given, dict) else None
    if isinstance(format, int) and format > FORMAT:
        detail = f"The file has format {format}, and this program reads up to {FORMAT}. Upgrade it."
        raise Refusal("unknown_format", detail)


def _checked_problem(problem: Json) -> Json:
    if not is_learnt(problem):
        problem = check_build({"problem": problem}, lambda _: None)["problem"]
    else:
        found = chain(examine_with_dataset(problem, None)[1], _gaps(problem))
        if faults := [Fault(("problem", *fault.path), fault.detail) for fault in found]:
            raise refusal(faults)
    return problem


def _gaps(problem: Json) -> Iterator[Fault]:
    """Where a problem lacks what its dataset filled in, since the dataset does not come along."""
    if "classes" not in problem:
        yield Fault(("classes",), "Missing.")
    for place, feature in enumerate(problem["features"]):
        outcomes = feature.get("outcomes", [])
        if feature.get("kind") != ("categorical" if outcomes else "numeric"):
            yield Fault(("features", place, "kind"), "Must be given, and agree with `outcomes`.")
        elif outcomes and feature.get("missing_outcome", outcomes[0]) not in outcomes:
            yield Fault(("features", place, "missing_outcome"), "Must be one of `outcomes`.")


def _check_report(report: Json, problem: Json) -> None:
    for figures, items in (("recall", "classes"), ("asked", "features")):
        if set(report[figures]) != set(names_of(problem[items])):
            raise unusable(f"The report's `{figures}` does not name the problem's {items}.")
