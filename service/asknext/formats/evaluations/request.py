"""An evaluation request, checked against its versions and its dataset before it is queued."""

from collections.abc import Callable, Iterator
from typing import Any

from marshmallow import Schema, fields, validate

from asknext.errors import Fault
from asknext.formats.builds import ColumnsOf, no_dataset
from asknext.formats.classify import ClassifyRequestSchema
from asknext.formats.evaluations.cells import matcher
from asknext.formats.problem.dataset import column_faults
from asknext.formats.schema import Json, Name, Number, Slug, about, load, refusal
from asknext.formats.tables.table import MAX_OUTCOMES
from asknext.formats.to_core import names_of
from asknext.formats.wording import listed, quoted, unknown

# From a model and a number or an alias to the stored version, with its `number` and `problem`.
VersionOf = Callable[[str, int | str], Json]


class AgainstSchema(Schema):
    model = Slug(metadata=about("The same model by default."))
    version = ClassifyRequestSchema().fields["version"]


class EvaluationRequestSchema(Schema):
    dataset = Name(required=True, metadata=about("The id of an uploaded dataset."))
    target = Name(
        metadata=about("The column of actual classes. By default, the version's `target`.")
    )
    weight = Name(
        allow_none=True,
        metadata=about(
            "A column of row weights, or null for none. "
            "By default, the version's `weight` if the dataset has that column."
        ),
    )
    against = fields.Nested(
        AgainstSchema,
        load_default=None,
        metadata=about("A second version, to compare on the same rows."),
    )
    time_limit = Number(
        load_default=600.0,
        validate=validate.Range(0.01, 86_400),
        metadata=about("Seconds for planning the rows that leave the tree. Past it the job fails."),
    )


_SCHEMA = EvaluationRequestSchema()


def check_evaluation(
    document: Any, first: Json, version_of: VersionOf, columns_of: ColumnsOf
) -> Json:
    """The request with its defaults filled in and its versions pinned to their numbers."""
    request, versions = load(_SCHEMA, document), [first]
    if against := request["against"]:
        versions.append(version_of(against.get("model", first["model"]), against["version"]))
        request["against"] = _pinned(versions[1])
    summaries = columns_of(request["dataset"])
    if summaries is None:
        raise refusal([no_dataset(request["dataset"])])
    columns = {column["name"]: column for column in summaries}
    targets = (version["problem"].get("target") for version in versions)
    request.setdefault("target", next(filter(None, targets), None))
    usual_weight = first["problem"].get("weight")
    request.setdefault("weight", usual_weight if usual_weight in columns else None)
    if faults := list(_faults(request, versions, columns)):
        raise refusal(faults)
    return _pinned(first) | request


def _pinned(version: Json) -> Json:
    return {"model": version["model"], "version": version["number"]}


def _faults(request: Json, versions: list[Json], columns: dict[str, Json]) -> Iterator[Fault]:
    target = request["target"]
    for detail in _target_faults(target, columns):
        yield Fault(("target",), detail)
    if request["weight"] is not None:
        if request["weight"] == target:
            yield Fault(("weight",), "The target column cannot also hold the weights.")
        else:
            yield from column_faults({"weight": request["weight"], "features": []}, columns)
    for version, pointer in zip(versions, ("dataset", "against"), strict=False):
        problem = version["problem"]
        whose = f"version {version['number']} of {quoted(version['model'])}"
        classes = names_of(problem["classes"])
        place_of = matcher(classes)
        labels = columns.get(target, {}).get("outcomes", ())
        if strangers := [label for label in labels if place_of(label) is None]:
            yield Fault(
                ("target",),
                f"The column {quoted(target)} holds {listed(strangers)}, but the classes of "
                f"{whose} are {listed(classes)}. Correct or remove those rows.",
            )
        for detail in _feature_faults(problem["features"], columns, target, whose):
            yield Fault((pointer,), detail)


def _target_faults(target: str | None, columns: dict[str, Json]) -> Iterator[str]:
    if target is None:
        yield "A version built from a definition has no `target`. Name the column of classes."
    elif target not in columns:
        yield unknown("column", target, columns)
    elif "outcomes" not in columns[target]:
        yield (
            f"The column {quoted(target)} has more than {MAX_OUTCOMES:,} distinct values. "
            "Name a column of classes."
        )
    elif missing := columns[target]["missing"]:
        yield (
            f"The column {quoted(target)} is empty in {missing:,} of the rows. "
            "Every row needs a class: fill them in, or remove them."
        )


def _feature_faults(
    features: list[Json], columns: dict[str, Json], target: str | None, whose: str
) -> Iterator[str]:
    if absent := [name for name in names_of(features) if name not in columns]:
        yield (
            f"The dataset has no column for {listed(absent)}, which {whose} can ask for. "
            f"Add each, with empty cells if it was not measured. It has {listed(columns)}."
        )
    for feature in features:
        name, cell = feature["name"], columns.get(feature["name"], {}).get("first_text")
        if name == target:
            yield f"The column {quoted(name)} is a feature of {whose}, so it cannot be the target."
        elif cell and feature["kind"] == "numeric":
            yield (
                f"{quoted(name)} is numeric in {whose}, but row {cell['row']} of its column holds "
                f"{quoted(cell['value'])}. Correct or empty such cells."
            )
