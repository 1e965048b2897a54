"""A build request made from a stored version and a few changes."""

from collections.abc import Callable, Iterator
from typing import Any

from marshmallow import fields, validate

from asknext.errors import Fault
from asknext.formats.builds import BuildRequestSchema, is_learnt
from asknext.formats.methods import MethodSchema, method_faults
from asknext.formats.problem import ProblemSchema
from asknext.formats.problem.checks import Names
from asknext.formats.problem.limits import MAX_AMOUNT
from asknext.formats.problem.shape import LossSchema
from asknext.formats.schema import Json, Name, Number, about, load, refusal

CheckBuild = Callable[[Any], Json]
# From a problem and a dataset's id to the fitted problem, or None unless that is made of cases.
FitToCases = Callable[[Json, str], Json | None]

# A field of the request: the problem's list that it changes, what that holds, and which member.
_BY_NAME = {
    "costs": ("features", "feature", "cost"),
    "group_costs": ("groups", "group", "cost"),
    "priors": ("classes", "class", "prior"),
}
_REPLACED = ("loss", "min_recall")


def _amounts(description: str, most: float = MAX_AMOUNT) -> fields.Dict:
    amount = Number(validate=validate.Range(0, most, error="Must be from 0 to {max:g}."))
    return fields.Dict(Name(), amount, metadata=about(description))


class RebuildRequestSchema(BuildRequestSchema):
    costs = _amounts("A new `cost` for some features.")
    group_costs = _amounts("A new `cost` for some groups.")
    priors = _amounts("A new `prior` for some classes. All together must sum to 1.")
    loss = fields.Nested(LossSchema, metadata=about("Replaces the problem's `loss`."))
    min_recall = _amounts("Replaces the problem's floors.", most=1)
    problem = fields.Nested(ProblemSchema, metadata=about("Replaces the whole problem."))
    dataset = Name(metadata=about("Other data to learn from. The version's own by default."))
    method = fields.Nested(MethodSchema, metadata=about("The version's own by default."))


_SCHEMA = RebuildRequestSchema()


def inferred_parts(request: Json) -> Json | None:
    """What a sound request left to its dataset to tell. Other data will tell it afresh."""
    if request.get("dataset") is None:
        return None
    problem = request["problem"]
    open_ended = [feature["name"] for feature in problem["features"] if "outcomes" not in feature]
    return {"classes": "classes" not in problem, "outcomes": open_ended}


def check_rebuild(document: Any, version: Json, check_build: CheckBuild, fit: FitToCases) -> Json:
    """A checked build request. `version` is the stored one, with no dataset if that is gone."""
    changes = load(_SCHEMA, document)
    problem = changes.get("problem") or version["problem"]
    if faults := list(_name_faults(problem, changes)):
        raise refusal(faults)
    learns = is_learnt(problem)
    dataset = changes.get("dataset", version["dataset_id"] if learns else None)
    if learns and dataset is None:
        detail = "The version's dataset is not here. Upload the data, and give its id."
        raise refusal([Fault(("dataset",), detail)])
    method, inferred = version["method"], version["origin"]["inferred"]
    if dataset is not None and "problem" not in changes:
        if dataset != version["dataset_id"] and (fitted := fit(problem, dataset)):
            # A floor that the cases cannot show to hold is refused, and never dropped in silence.
            problem = fitted | {key: problem[key] for key in _REPLACED if key in problem}
            if any(method_faults(method, "dataset")):
                method = {"time_limit": method["time_limit"], "seed": method["seed"]}
        elif inferred:
            problem = _reopened(problem, inferred, keep_classes="priors" in changes)
    request = {name: changes[name] for name in ("alias", "description", "tags")}
    request |= {
        "problem": _changed(problem, changes),
        "dataset": dataset,
        "method": changes.get("method", method),
    }
    source = {"model": version["model"], "version": version["number"]}
    return check_build(request) | {"rebuilt_from": source}


def _name_faults(problem: Json, changes: Json) -> Iterator[Fault]:
    for field, (key, noun, _) in _BY_NAME.items():
        names = Names(noun, [item["name"] for item in problem.get(key, [])])
        for name in changes.get(field, ()):
            yield from names.check(name, (field, name))


def _reopened(problem: Json, inferred: Json, keep_classes: bool) -> Json:
    open_ended = set(inferred["outcomes"])
    features = [
        _without(feature, "outcomes") if feature["name"] in open_ended else feature
        for feature in problem["features"]
    ]
    if inferred["classes"] and not keep_classes:
        problem = _without(problem, "classes")
    return problem | {"features": features}


def _without(document: Json, key: str) -> Json:
    return {name: value for name, value in document.items() if name != key}


def _changed(problem: Json, changes: Json) -> Json:
    changed = problem | {key: changes[key] for key in _REPLACED if key in changes}
    for field, (key, _, member) in _BY_NAME.items():
        if new := changes.get(field):
            changed[key] = [
                item | {member: new[item["name"]]} if item["name"] in new else item
                for item in problem[key]
            ]
    return changed
