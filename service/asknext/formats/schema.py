"""Strict JSON fields, and the step from marshmallow's errors to a Refusal with pointed faults."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, ClassVar

from marshmallow import Schema, ValidationError, fields, validate
from marshmallow.exceptions import SCHEMA
from marshmallow_oneofschema.one_of_schema import OneOfSchema

from asknext.errors import Fault, Refusal
from asknext.formats.wording import unknown

Json = dict[str, Any]
Path = tuple[str | int, ...]

MAX_FAULTS = 200
MAX_NAME = 500
# `$` alone would let a trailing newline through, and OpenAPI's patterns have no `\Z`.
SLUG = re.compile(r"^[a-z][a-z0-9_-]{0,62}$(?!\n)")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_STOCK_MESSAGES = Schema().error_messages


class Number(fields.Float):
    """A finite JSON number."""

    default_error_messages = {  # noqa: RUF012
        "invalid": "Must be a number.",
        "special": "Must be a finite number.",
    }

    def _validated(self, value: Any) -> float:
        if not isinstance(value, int | float):
            raise self.make_error("invalid")
        return super()._validated(value)


class Whole(fields.Integer):
    default_error_messages = {"invalid": "Must be a whole number."}  # noqa: RUF012

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(strict=True, **kwargs)


class Flag(fields.Boolean):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


class Text(fields.String):
    """A string that every database can store."""

    rules: ClassVar[tuple[validate.Validator, ...]] = ()

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.validators = [*self.rules, *self.validators]

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        if not isinstance(value, str):
            raise ValidationError("Must be a string, in quotes.")
        if _UNSTORABLE.search(value):
            raise ValidationError("Must not hold a NUL character or half a surrogate pair.")
        return value


class Name(Text):
    """The name of a class, feature, outcome or group."""

    rules = (validate.Length(1, MAX_NAME, error="Must have {min} to {max} characters."),)


class Slug(Text):
    """The name of a model or an alias."""

    rules = (
        validate.Regexp(
            SLUG,
            error="Must be a lower-case letter, then up to 62 lower-case letters, digits, _ or -.",
        ),
    )


class Items(fields.List[Any]):
    """A list that is not read if it is too long, nor past the faults that can be reported."""

    default_error_messages = {"invalid": "Must be a list."}  # noqa: RUF012

    def __init__(self, inner: fields.Field[Any], *, least: int = 0, most: int, **kwargs: Any):
        self.length = validate.Length(least, most, error="Must have {min:,} to {max:,} items.")
        super().__init__(inner, validate=self.length, **kwargs)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> list[Any]:
        if not isinstance(value, list):
            raise self.make_error("invalid")
        self.length(value)
        items, errors, faults = [], {}, 0
        for place, item in enumerate(value):
            try:
                items.append(self.inner.deserialize(item))
            except ValidationError as error:
                errors[place] = error.messages
                faults += _count(error.messages)
                if faults >= MAX_FAULTS:
                    break
        if errors:
            raise ValidationError(errors)
        return items


def _count(messages: Any) -> int:
    return sum(map(_count, messages.values())) if isinstance(messages, dict) else 1


def about(description: str, example: object = None) -> Json:
    """A field's metadata, as OpenAPI shows it."""
    return {"description": description} | ({} if example is None else {"example": example})


def load(schema: Schema, document: object) -> Json:
    """The document as the schema reads it. Raises a Refusal that points at every fault."""
    try:
        loaded: Json = schema.load(document)  # type: ignore[arg-type]
    except ValidationError as error:
        raise refusal(_faults(error.messages, schema, document, ())) from None
    return loaded


def refusal(faults: Iterable[Fault]) -> Refusal:
    """A refusal of the first MAX_FAULTS faults. The rest are not worked out."""
    found = [Fault(tuple(map(_cut, f.path)), f.detail) for f in islice(faults, MAX_FAULTS)]
    detail = f"{found[0].pointer or 'The request'}: {found[0].detail}"
    if len(found) > 1:
        count = f"the first {MAX_FAULTS}" if len(found) == MAX_FAULTS else f"all {len(found)}"
        detail += f" See `errors` for {count} faults."
    return Refusal("invalid_request", detail, found)


def _cut(step: str | int) -> str | int:
    """A pointer repeats the caller's keys, and one of those may be megabytes long."""
    too_long = isinstance(step, str) and len(step) > 2 * MAX_NAME
    return f"{step:.{MAX_NAME}}..." if too_long else step


def _faults(messages: Any, reader: object, value: Any, path: Path) -> Iterator[Fault]:
    """Walks marshmallow's messages beside the schema or field that read `value`.

    The messages alone do not tell marshmallow's own steps ("key", "value") from the caller's.
    """
    if isinstance(reader, fields.Nested):
        reader = reader.schema
    if isinstance(messages, str):
        wrong_type = messages == _STOCK_MESSAGES["type"]
        yield Fault(path, "Must be an object." if wrong_type else messages)
    elif isinstance(messages, list):
        for message in messages:
            yield from _faults(message, reader, value, path)
    elif isinstance(reader, fields.Mapping):
        for key, parts in messages.items():
            for part in parts.values():
                yield from _faults(part, reader.value_field, value[key], (*path, key))
    elif isinstance(reader, fields.List):
        for index, inner in messages.items():
            yield from _faults(inner, reader.inner, value[index], (*path, index))
    else:
        yield from _object_faults(messages, reader, value, path)


def _object_faults(messages: Json, reader: object, value: Any, path: Path) -> Iterator[Fault]:
    given = value if isinstance(value, dict) else {}
    known = _fields_of(reader, given)
    strangers = {key for key, inner in messages.items() if inner == [_STOCK_MESSAGES["unknown"]]}
    # marshmallow finds these through a set, so its own order differs from run to run.
    for key in given:
        if key in strangers:
            yield Fault((*path, key), unknown("field", key, known))
    for key, inner in messages.items():
        if key not in strangers:
            place = path if key == SCHEMA else (*path, key)
            yield from _faults(inner, known.get(key), given.get(key), place)


def _fields_of(reader: object, given: Json) -> dict[str, fields.Field[Any]]:
    if isinstance(reader, OneOfSchema):
        tag = reader.get_data_type(dict(given))  # type: ignore[no-untyped-call]
        member = reader.type_schemas.get(tag) if isinstance(tag, str) else None
        reader = member() if isinstance(member, type) else member
    if not isinstance(reader, Schema):
        return {}
    return {field.data_key or name: field for name, field in reader.load_fields.items()}
