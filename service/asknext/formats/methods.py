"""The `method` of a build request, and the list of methods. Both follow from the registry."""

import dataclasses
from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain, islice
from typing import Any, get_args, get_origin, get_type_hints

from marshmallow import Schema, ValidationError, fields, validate
from marshmallow_oneofschema.one_of_schema import OneOfSchema

from asknext.errors import Fault
from asknext.formats.problem.limits import MAX_CLASSES, MAX_FEATURES
from asknext.formats.schema import (
    MAX_FAULTS,
    Flag,
    Items,
    Json,
    Name,
    Number,
    Path,
    Text,
    Whole,
    about,
)
from asknext.formats.to_core import names_of, places, to_problem
from asknext.formats.wording import listed, quoted, unknown
from asknext.methods import METHODS, Method

DEFAULT_METHOD = "auto"


_TYPES = {int: "integer", float: "number", bool: "boolean", str: "string", list: "array"}


@cache
def _options(method: Method[Any]) -> list[Json]:
    hints = get_type_hints(method.options)
    described = []
    for option in dataclasses.fields(method.options):
        own, *nullable = get_args(hints[option.name]) or (hints[option.name],)
        only = option.metadata["only"]
        described.append(
            {
                "name": option.name,
                "description": option.metadata["description"],
                "type": _TYPES[get_origin(own) or own],
                "nullable": bool(nullable),
                "default": option.default,
                "minimum": option.metadata["least"],
                "maximum": option.metadata["most"],
                "choices": option.metadata["choices"],
                "names": option.metadata["names"],
                "inputs": [only] if only else list(method.inputs),
            }
        )
    return described


class HierarchyNodeSchema(Schema):
    classes = Items(Name(), least=2, most=MAX_CLASSES, required=True)
    features = Items(
        Name(),
        most=MAX_FEATURES,
        metadata=about("Measured to choose among its parts. Left out: they are chosen for you."),
    )


def _refuse_one_fold(folds: int) -> None:
    if folds == 1:
        raise ValidationError("One fold leaves no rows to train on. Give 2 or more, or 0 to skip.")


def _option_field(option: Json) -> fields.Field[Any]:
    shared: Json = {"load_default": option["default"], "allow_none": option["nullable"]}
    shared["metadata"] = about(option["description"])
    match option["type"]:
        case "boolean":
            return Flag(**shared)
        case "string" if option["choices"]:
            choices = validate.OneOf(option["choices"], error="Must be one of: {choices}.")
            return Text(validate=choices, **shared)
        case "string":
            return Name(**shared)
        case "array":
            inner = Name() if option["names"] else fields.Nested(HierarchyNodeSchema)
            return Items(inner, least=1, most=max(MAX_FEATURES, MAX_CLASSES), **shared)
    bounds = validate.Range(option["minimum"], option["maximum"], error="Must be {min} to {max}.")
    return (Whole if option["type"] == "integer" else Number)(
        validate=[bounds, _refuse_one_fold] if option["name"] == "folds" else bounds, **shared
    )


def _method_schema(method: Method[Any]) -> type[Schema]:
    presence: Json = (
        {"load_default": method.name} if method.name == DEFAULT_METHOD else {"required": True}
    )
    tag = Text(validate=validate.OneOf([method.name]), metadata=about(method.summary), **presence)
    return Schema.from_dict(
        {"name": tag} | {option["name"]: _option_field(option) for option in _options(method)},
        name=method.name.title().replace("_", "") + "MethodSchema",
    )


class MethodSchema(OneOfSchema):
    """A method and its options. Every option has a default."""

    type_field = "name"
    type_field_remove = False
    type_schemas = {name: _method_schema(method) for name, method in METHODS.items()}  # noqa: RUF012

    def get_obj_type(self, obj: Json) -> Any:
        return obj.get("name", DEFAULT_METHOD)

    get_data_type = get_obj_type

    def load(self, data: Any, **kwargs: Any) -> Any:
        # The library's own messages for these repeat the whole input and name no method.
        if not isinstance(data, dict):
            raise ValidationError('Must be an object, such as {"name": "exact"}.')
        name = self.get_data_type(data)
        if not isinstance(name, str):
            raise ValidationError({"name": [f"Must be one of {listed(METHODS)}."]})
        if name not in METHODS:
            raise ValidationError({"name": [unknown("method", name, METHODS)]})
        return super().load(data, **kwargs)  # type: ignore[no-untyped-call]


def method_faults(given: Json, source: str) -> Iterator[Fault]:
    """Where a method does not suit its `source`, which is "definition" or "dataset"."""
    method = METHODS.get(given.get("name", DEFAULT_METHOD))
    if method is None:
        return
    if source not in method.inputs:
        suitable = [name for name, other in METHODS.items() if source in other.inputs]
        detail = f"{quoted(method.name)} takes no {source}. These do: {listed(suitable)}."
        yield Fault(("name",), detail)
        return
    for option in _options(method):
        if source not in option["inputs"] and given.get(option["name"]) is not None:
            detail = f"`{option['name']}` has no meaning for a {source}. Leave it out."
            yield Fault((option["name"],), detail)


def misfit_faults(given: Json, problem: Json) -> Iterator[Fault]:
    """Where a method that was read without faults does not suit a problem that has none."""
    method = METHODS[given["name"]]
    declared = {
        "feature": places(names_of(problem["features"])),
        "class": places(names_of(problem["classes"])),
        "extra_decision": places(names_of(problem.get("extra_decisions", []))),
    }
    each = (_name_faults(*named, declared[named[1]]) for named in _named(method, given))
    faults = list(islice(chain.from_iterable(each), MAX_FAULTS))
    yield from faults
    if method.misfits and not faults:
        yield from method.misfits(to_problem(problem), method.configured(given))


def _named(method: Method[Any], given: Json) -> Iterator[tuple[Path, str, str | list[str]]]:
    for option in _options(method):
        if (value := given.get(option["name"])) and option["names"]:
            yield (option["name"],), option["names"], value
    for place, node in enumerate(given.get("hierarchy") or ()):
        yield ("hierarchy", place, "classes"), "class", node["classes"]
        yield ("hierarchy", place, "features"), "feature", node.get("features", [])


def _name_faults(
    path: Path, noun: str, names: str | list[str], declared: Collection[str]
) -> Iterator[Fault]:
    seen = set()
    for place, name in enumerate([names] if isinstance(names, str) else names):
        at = path if isinstance(names, str) else (*path, place)
        if name not in declared:
            yield Fault(at, unknown(noun.replace("_", " "), name, declared))
        elif name in seen:
            yield Fault(at, f"{quoted(name)} is listed twice. Keep one.")
        seen.add(name)


def describe_methods() -> list[Json]:
    return [
        {
            "name": method.name,
            "summary": method.summary,
            "inputs": list(method.inputs),
            "options": _options(method),
        }
        for method in METHODS.values()
    ]


def _inputs(description: str) -> fields.Field[Any]:
    source = Text(validate=validate.OneOf(["definition", "dataset"]))
    return fields.List(source, required=True, metadata=about(description))


class OptionDescriptionSchema(Schema):
    name = Text(required=True, metadata=about("Its key in `method`.", "time_limit"))
    description = Text(required=True)
    type = Text(required=True, validate=validate.OneOf(list(_TYPES.values())))
    nullable = Flag(required=True, metadata=about("Whether it takes null."))
    default = fields.Raw(required=True, allow_none=True, metadata=about("Used when left out.", 60))
    minimum = Number(required=True, allow_none=True, metadata=about("Of a number."))
    maximum = Number(required=True, allow_none=True, metadata=about("Of a number."))
    choices = fields.List(Text(), required=True, allow_none=True, metadata=about("Of a string."))
    names = Text(
        required=True,
        allow_none=True,
        metadata=about("`feature`, `class` or `extra_decision`, if it names such things."),
    )
    inputs = _inputs("The inputs with which it may be given.")


class MethodDescriptionSchema(Schema):
    name = Text(required=True, metadata=about("What a build gives as `method.name`.", "exact"))
    summary = Text(required=True)
    inputs = _inputs("What it can build from.")
    options = fields.List(fields.Nested(OptionDescriptionSchema), required=True)


class MethodListSchema(Schema):
    items = fields.List(fields.Nested(MethodDescriptionSchema), required=True)
    next = Text(
        required=True, allow_none=True, metadata=about("The next page's `cursor`, or null.")
    )
