"""The description and tags of a model or a version, and edits to them."""

from marshmallow import Schema, fields, validate

from asknext.errors import Fault
from asknext.formats.problem.limits import MAX_TEXT
from asknext.formats.schema import Json, Name, Text, about, refusal

MAX_TAGS = 100
_SHORT = validate.Length(max=MAX_TEXT, error="Must have at most {max:,} characters.")


class LabelsEditSchema(Schema):
    description = Text(validate=_SHORT, metadata=about("Replaces the description."))
    tags = fields.Dict(
        Name(),
        Text(validate=_SHORT, allow_none=True),
        metadata=about("Merged into the tags. Null removes one.", {"team": "triage", "old": None}),
    )


def edited(labels: Json, edit: Json) -> Json:
    merged = labels["tags"] | edit.get("tags", {})
    tags = {name: value for name, value in merged.items() if value is not None}
    if len(tags) > MAX_TAGS:
        detail = f"That makes {len(tags):,} tags, and at most {MAX_TAGS} are kept. Remove some."
        raise refusal([Fault(("tags",), detail)])
    return {"description": edit.get("description", labels["description"]), "tags": tags}
