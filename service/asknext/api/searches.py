"""The query parameters that search models and versions."""

from typing import Any

from marshmallow import fields, validate

from asknext.api.call import Call
from asknext.api.shapes import PageQuerySchema
from asknext.formats.schema import Items, Name, Slug, Text, about
from asknext.store.search import Search

MAX_QUERY, MAX_TAGS_SOUGHT = 200, 10
FACTS = ("problem_sha256", "data_sha256", "dataset", "method")


class SearchQuerySchema(PageQuerySchema):
    q = Text(
        load_default="",
        validate=validate.Length(max=MAX_QUERY),
        metadata=about("Each word must occur in the model's name, the description or the tags."),
    )
    tag = Items(
        Text(),
        most=MAX_TAGS_SOUGHT,
        load_default=list,
        metadata=about("`name`, or `name=value`, exactly. Repeat it to ask for several."),
    )
    order = Text(load_default="oldest", validate=validate.OneOf(["oldest", "newest"]))


class VersionQuerySchema(SearchQuerySchema):
    method = Name(metadata=about("The name of the method that built it."))
    dataset = Name(metadata=about("The id of the dataset that it was built from."))
    problem_sha256 = Name(metadata=about("As in `lineage`."))
    data_sha256 = Name(metadata=about("As in `lineage`."))
    report = fields.Boolean(load_default=True, metadata=about("False leaves the reports out."))


class AllVersionsQuerySchema(VersionQuerySchema):
    model = Slug(metadata=about("Only this model's."))


def read_search(call: Call, schema: SearchQuerySchema) -> dict[str, Any]:
    """The query, with all that narrows or orders the list gathered as `wanted`."""
    query = call.query(schema)
    facts = {name: query.pop(name) for name in FACTS if name in query}
    newest_first = query.pop("order") == "newest"
    wanted = Search(query.pop("window"), newest_first, query.pop("q"), query.pop("tag"), facts)
    return query | {"wanted": wanted}
