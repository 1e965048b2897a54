"""A build request, checked in full before it is queued."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import chain
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from asknext.errors import Fault, Refusal
from asknext.formats.labels import MAX_TAGS
from asknext.formats.methods import MethodSchema, method_faults, misfit_faults
from asknext.formats.problem import ProblemSchema, examine_definition, examine_with_dataset
from asknext.formats.problem.checks import sound
from asknext.formats.problem.common import common_faults
from asknext.formats.problem.limits import MAX_TEXT
from asknext.formats.rules.examine import examine_table
from asknext.formats.schema import MAX_FAULTS, Json, Name, Slug, Text, about, load, refusal
from asknext.formats.tables.storage import Archive
from asknext.formats.wording import quoted
from asknext.methods import METHODS

ColumnsOf = Callable[[str], list[Json] | None]
CellsOf = Callable[[str], Archive]

_EXAMPLE = {
    "classes": [{"name": "well", "prior": 0.8}, {"name": "sick", "prior": 0.2}],
    "loss": {"default": 100, "entries": [{"actual": "sick", "decided": "well", "loss": 900}]},
    "features": [
        {
            "name": "rash",
            "cost": 1,
            "likelihood": {"well": {"no": 0.9, "yes": 0.1}, "sick": {"no": 0.3, "yes": 0.7}},
        }
    ],
}


def _limit_tags(tags: Json) -> None:
    if len(tags) > MAX_TAGS:
        raise ValidationError(f"Must have at most {MAX_TAGS} tags.")


class BuildRequestSchema(Schema):
    problem = fields.Nested(
        ProblemSchema, required=True, metadata=about("What to build a policy for.", _EXAMPLE)
    )
    dataset = Name(
        load_default=None,
        metadata=about("The id of an uploaded dataset. Without one, the problem is a definition."),
    )
    method = fields.Nested(
        MethodSchema,
        load_default=lambda: MethodSchema().load({}),
        metadata=about("How to build. `auto` by default.", {"name": "auto", "time_limit": 60}),
    )
    alias = Slug(load_default=None, metadata=about("Moved to the new version on success."))
    description = Text(
        load_default="",
        validate=validate.Length(max=MAX_TEXT),
        metadata=about("Kept with the version."),
    )
    tags = fields.Dict(
        Name(),
        Text(validate=validate.Length(max=MAX_TEXT)),
        load_default=dict,
        validate=_limit_tags,
        metadata=about("Kept with the version.", {"team": "triage"}),
    )


_SCHEMA = BuildRequestSchema()


def check_build(document: Any, columns_of: ColumnsOf, cells_of: CellsOf | None = None) -> Json:
    """The request with its defaults and inferences filled in. Raises a Refusal with every fault.

    `columns_of` gives a dataset's stored column summaries, or None if there is no such dataset.
    `cells_of` opens one that exists, which a diagnostic or decision table needs.
    """
    request: Json = {}
    shape_faults: list[Fault] = []
    try:
        request = load(_SCHEMA, document)
    except Refusal as refused:
        if not isinstance(document, dict) or len(refused.faults) == MAX_FAULTS:
            raise
        shape_faults = refused.faults
    problem, further_faults = _examine(document, shape_faults, columns_of, cells_of)
    faults = chain(shape_faults, further_faults)
    if first := next(faults, None):
        raise refusal(_name_feature(fault, document) for fault in chain([first], faults))
    assert problem is not None
    if misfits := list(_under("method", misfit_faults(request["method"], problem))):
        raise refusal(misfits)
    return request | {"problem": problem}


def _examine(
    document: Json, reported: list[Fault], columns_of: ColumnsOf, cells_of: CellsOf | None
) -> tuple[Json | None, Iterator[Fault]]:
    draft = _blanked(document, reported)
    problem, dataset = draft["problem"], draft.get("dataset")
    with_dataset = document.get("dataset") is not None
    columns = None if dataset is None else columns_of(dataset)
    faults = []
    if dataset is not None and columns is None:
        faults.append(no_dataset(dataset))
    elif not with_dataset and problem is not None and _is_meant_for_rows(problem):
        with_dataset = True
        detail = "The problem has a `target` and no likelihoods, so name the dataset to learn from."
        faults.append(Fault(("dataset",), detail))
    source = source_of(draft, with_dataset)
    faults += _under("method", method_faults(draft.get("method") or {}, source))
    if problem is None:
        return None, iter(faults)
    if "table" not in problem:
        filled, problem_faults = (
            examine_with_dataset(problem, columns) if with_dataset else examine_definition(problem)
        )
    elif any(fault.path[0] in ("problem", "dataset") for fault in reported + faults):
        filled, problem_faults = problem, common_faults(problem)
    else:
        archive = cells_of(dataset) if cells_of and dataset else None
        filled, problem_faults = examine_table(problem, archive)
    return filled, chain(faults, _under("problem", problem_faults))


def no_dataset(dataset_id: str) -> Fault:
    detail = f"There is no dataset {quoted(dataset_id)}. Give the id that its upload returned."
    return Fault(("dataset",), detail)


def is_learnt(problem: Json) -> bool:
    """Whether it needs a dataset. A table has a `target` too, but brings its rows with it."""
    return "target" in problem and "table" not in problem


def source_of(request: Json, with_dataset: bool) -> str:
    """Which input the method gets. A table is a definition, which can also list its cases."""
    if "table" not in (request["problem"] or {}):
        return "dataset" if with_dataset else "definition"
    method = METHODS.get((request.get("method") or {}).get("name", ""))
    return "dataset" if method and "definition" not in method.inputs else "definition"


def _is_meant_for_rows(problem: Json) -> bool:
    features = sound(problem["features"])
    return is_learnt(problem) and not any("likelihood" in feature for _, feature in features)


def _blanked(document: Json, faults: list[Fault]) -> Json:
    """A copy with None at the place of each fault, so that what is left has the right shape."""
    draft = copy(document)
    for fault in faults:
        *steps, last = fault.path
        holder: Any = draft
        for step in steps:
            holder[step] = copy(holder[step])
            holder = holder[step]
        holder[last] = None
    return draft


def _under(key: str, faults: Iterable[Fault]) -> Iterator[Fault]:
    return (Fault((key, *fault.path), fault.detail) for fault in faults)


def _name_feature(fault: Fault, document: Json) -> Fault:
    """People know a feature by its name, and the pointer has only its number."""
    match fault.path:
        case ("problem", "features", int(place), _, *_):
            name = document["problem"]["features"][place].get("name")
            if isinstance(name, str):
                return fault._replace(detail=f"Feature {quoted(name)}: {fault.detail}")
    return fault
