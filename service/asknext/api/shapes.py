"""Fields and schemas that several resources share."""

from datetime import UTC, datetime
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validate

from asknext.errors import Refusal
from asknext.formats.schema import Slug, about
from asknext.formats.wording import quoted
from asknext.store.jobs import STATUSES
from asknext.store.paging import Window

DEFAULT_PAGE = 100
MAX_PAGE = 1000


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


class Moment(fields.DateTime):
    """Stored as seconds since 1970."""

    def _serialize(self, value: Any, *args: Any, **kwargs: Any) -> str | None:
        return None if value is None else iso_time(value)


class Verbatim(fields.Nested):
    """Stored JSON, sent as it is. The schema only documents it."""

    def _serialize(self, *args: Any, **kwargs: Any) -> Any:
        return args[0]


class FaultSchema(Schema):
    pointer = fields.String(required=True, metadata=about("An RFC 6901 pointer into the request."))
    detail = fields.String(required=True)


class FailureSchema(Schema):
    code = fields.String(required=True, metadata=about("Stable: programs may test it."))
    detail = fields.String(required=True, metadata=about("The cause, and what to do."))
    errors = fields.List(fields.Nested(FaultSchema), required=True)


class ProblemDetailsSchema(FailureSchema):
    type = fields.String(required=True)
    title = fields.String(required=True)
    status = fields.Integer(required=True)


class CursorQuerySchema(Schema):
    cursor = fields.String(
        validate=validate.Regexp("^[0-9]{1,18}$", error="Must be the `next` of an earlier page."),
        metadata=about("The `next` of the page before."),
    )


class PageQuerySchema(CursorQuerySchema):
    limit = fields.Integer(load_default=DEFAULT_PAGE, validate=validate.Range(1, MAX_PAGE))

    @post_load
    def _gather_window(self, query: dict[str, Any], **_: Any) -> dict[str, Any]:
        cursor = int(query.pop("cursor")) if "cursor" in query else None
        query["window"] = Window(query.pop("limit"), cursor)
        return query


class JobQuerySchema(PageQuerySchema):
    model = Slug(metadata=about("Only this model's."))
    status = fields.String(validate=validate.OneOf(STATUSES))


class VersionNameSchema(Schema):
    model = fields.String(required=True)
    version = fields.Integer(required=True)


PAGE_QUERY = PageQuerySchema()


def page_of(item: type[Schema]) -> type[Schema]:
    members: dict[str, fields.Field[Any]] = {
        "items": fields.List(fields.Nested(item), required=True),
        "next": fields.String(
            required=True, allow_none=True, metadata=about("The next page's `cursor`, or null.")
        ),
    }
    return Schema.from_dict(members, name=item.__name__.removesuffix("Schema") + "PageSchema")


def check_name(what: str, name: str) -> None:
    """For a model or an alias that is named in the path and may be new."""
    try:
        Slug().deserialize(name)
    except ValidationError as error:
        detail = f"{quoted(name)} cannot name this {what}. {error.messages[0]}"
        raise Refusal("invalid_name", detail) from None
