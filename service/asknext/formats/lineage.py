"""Where a version came from."""

import hashlib
import json
from importlib.metadata import version

import orjson
from marshmallow import Schema, fields

from asknext.formats.schema import Json, Slug, Text, Whole, about

PROGRAM = version("asknext")


def problem_sha256(problem: Json) -> str:
    """The same whatever the order of keys, and whether a number is written 1 or 1.0."""
    plain = json.loads(orjson.dumps(problem), parse_int=float)
    return hashlib.sha256(orjson.dumps(plain, option=orjson.OPT_SORT_KEYS)).hexdigest()


def lineage_of(stored: Json) -> Json:
    origin, method = stored["origin"], stored["method"]
    told = {"method": method["name"], "seed": method["seed"], "key": stored["key_id"]}
    return {name: value for name, value in origin.items() if name != "inferred"} | told


def _text(description: str) -> Text:
    return Text(required=True, allow_none=True, metadata=about(description))


class SourceVersionSchema(Schema):
    model = Slug(required=True)
    version = Whole(required=True)


class ImportSourceSchema(SourceVersionSchema):
    sha256 = Text(required=True, metadata=about("Of the imported file."))


class LineageSchema(Schema):
    problem_sha256 = Text(required=True, metadata=about("The same for equal problems."))
    data_sha256 = _text("Of the dataset's file as it was uploaded.")
    method = Text(required=True)
    seed = Whole(required=True)
    program = _text("The version of asknext that built it. Null if that was not recorded.")
    key = Text(required=True, metadata=about("The id of the key that built or imported it."))
    comparison = _text("The id of the comparison that built it.")
    rebuilt_from = fields.Nested(SourceVersionSchema, required=True, allow_none=True)
    imported_from = fields.Nested(ImportSourceSchema, required=True, allow_none=True)
