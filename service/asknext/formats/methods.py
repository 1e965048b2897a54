"""The `method` of a build request, and the list of methods. Both follow from the registry."""

import dataclasses
from collections.abc import Iterator
from typing import Any, get_args, get_type_hints

from marshmallow import Schema, ValidationError, fields, validate
from marshmallow_oneofschema.one_of_schema import OneOfSchema

from asknext.errors import Fault
from asknext.formats.schema import Flag, Json, Number, Text, Whole, about
from asknext.formats.wording import listed, quoted, unknown
from asknext.methods import METHODS, Method

DEFAULT_METHOD = "auto"


def _options(method: Method[Any]) -> list[Json]:
    hints = get_type_hints(method.options)
    described = []
    for option in dataclasses.fields(method.options):
        types = get_args(hints[option.name]) or (hints[option.name],)
        only = option.metadata.get("only")
        described.append(
            {
                "name": option.name,
                "description": option.metadata["description"],
                "type": "integer" if int in types else "number",
                "nullable": type(None) in types,
                "default": option.default,
                "minimum": option.metadata["least"],
                "maximum": option.metadata["most"],
                "inputs": [only] if only else list(method.inputs),
            }
        )
    return described


def _refuse_one_fold(folds: int) -> None:
    if folds == 1:
        raise ValidationError("One fold leaves no rows to train on. Give 2 or more, or 0 to skip.")


def _option_field(option: Json) -> fields.Field[Any]:
    bounds = validate.Range(option["minimum"], option["maximum"], error="Must be {min} to {max}.")
    return (Whole if option["type"] == "integer" else Number)(
        load_default=option["default"],
        allow_none=option["nullable"],
        validate=[bounds, _refuse_one_fold] if option["name"] == "folds" else bounds,
        metadata=about(option["description"]),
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
    type = Text(required=True, validate=validate.OneOf(["integer", "number"]))
    nullable = Flag(required=True, metadata=about("Whether it takes null."))
    default = Number(required=True, allow_none=True, metadata=about("Used when left out.", 60))
    minimum = Number(required=True)
    maximum = Number(required=True)
    inputs = _inputs("The inputs with which it may be given.")


class MethodDescriptionSchema(Schema):
    name = Text(required=True, metadata=about("What a build gives as `method.name`.", "exact"))
    summary = Text(required=True)
    inputs = _inputs("What it can build from.")
    options = fields.List(fields.Nested(OptionDescriptionSchema), required=True)


class MethodListSchema(Schema):
    items = fields.List(fields.Nested(MethodDescriptionSchema), required=True)
    next = Text(required=True, allow_none=True, metadata=about("Null: the list is one page."))
