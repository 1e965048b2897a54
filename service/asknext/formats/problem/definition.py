"""A problem without a dataset: what is inferred for it, and the rules that only it has."""

from collections.abc import Iterator
from math import prod

from marshmallow import ValidationError

from asknext.errors import Fault
from asknext.formats.problem.checks import Faults, Names, each, links, misplaced, sound
from asknext.formats.problem.correlations import correlation_faults
from asknext.formats.problem.likelihoods import (
    distribution_faults,
    is_distribution,
    rows_faults,
    table_faults,
)
from asknext.formats.problem.limits import MAX_OUTCOMES, MAX_PROBABILITIES
from asknext.formats.schema import MAX_NAME, Json, Name, Path
from asknext.formats.wording import listed, quoted

_DATASETS_ONLY = "is for datasets. Remove it, or name a `dataset` and give no likelihoods."


def fill_definition(problem: Json) -> Json:
    """The problem with each feature's `kind` and `outcomes`."""
    features = problem["features"]
    return problem | {"features": features and [item and _fill(item) for item in features]}


def definition_faults(problem: Json) -> Faults:
    """The faults of a definition that has been filled in."""
    yield from misplaced(problem, ("target", "weight"), (), _DATASETS_ONLY)
    if "classes" not in problem:
        yield Fault(("classes",), "Give `classes` with their priors, or name a `dataset`.")
    for place, item in sound(problem.get("classes")):
        if "prior" not in item:
            yield Fault(("classes", place, "prior"), "Without a dataset, each class needs a prior.")

    features = problem["features"]
    classes = Names("class", each(problem.get("classes"), "name"))
    names = Names("feature", each(features, "name"))
    outcomes = {place: _outcomes(feature) for place, feature in sound(features)}
    yield from links(features, "parents", names)
    size = 0
    for place, feature in sound(features):
        path = ("features", place)
        parents = []
        if feature["kind"] == "categorical":
            yield from misplaced(feature, ("missing_outcome",), path, _DATASETS_ONLY)
            for index, name in enumerate(feature.get("parents") or ()):
                parent = names.places.get(name, place)
                parents.append(Names("outcome", None) if parent == place else outcomes[parent])
                if features[parent]["kind"] == "numeric":
                    detail = f"A parent must be categorical, and {quoted(name)} is numeric."
                    yield Fault((*path, "parents", index), detail)
        yield from _likelihood_faults(feature, classes, parents, outcomes[place], path)
        size += prod(len(axis.places) for axis in (classes, outcomes[place], *parents))
    if size > MAX_PROBABILITIES:
        yield Fault(
            ("features",),
            f"Written out in full, the likelihoods hold more than {MAX_PROBABILITIES:,} "
            "probabilities. Use fewer classes, outcomes or parents.",
        )
    yield from correlation_faults(problem, classes, names)


def _fill(feature: Json) -> Json:
    likelihood = feature.get("likelihood") or {}
    filled = {key: value for key, value in feature.items() if (key, value) != ("parents", [])}
    if "kind" not in filled:
        numeric = any(map(is_distribution, likelihood.values()))
        filled["kind"] = "numeric" if numeric else "categorical" if likelihood else None
    if filled["kind"] == "categorical" and "outcomes" not in filled:
        named = dict.fromkeys(outcome for table in _tables(likelihood) for outcome in table)
        filled["outcomes"] = list(named) or None
    return filled


def _tables(likelihood: Json) -> Iterator[Json]:
    for given_class in likelihood.values():
        if isinstance(given_class, dict):
            yield given_class
        elif isinstance(given_class, list):
            for row in given_class:
                if isinstance(row, dict) and isinstance(row.get("probabilities"), dict):
                    yield row["probabilities"]


def _outcomes(feature: Json) -> Names:
    categorical = feature["kind"] == "categorical"
    return Names("outcome", feature["outcomes"] if categorical else None)


def _likelihood_faults(
    feature: Json, classes: Names, parents: list[Names], outcomes: Names, path: Path
) -> Faults:
    path = (*path, "likelihood")
    likelihood = feature.get("likelihood", {})
    if likelihood is None:
        return
    if not likelihood:
        yield Fault(path, "Give its `likelihood` under each class, or name a `dataset`.")
        return
    yield from _coverage_faults(likelihood, classes, path)
    if feature["kind"] is None or feature.get("parents", []) is None:
        return
    if feature["kind"] == "categorical" and all(map(is_distribution, likelihood.values())):
        yield Fault(path, "It holds distributions, so `kind` must be 'numeric'.")
        return
    yield from _inferred_outcome_faults(outcomes, path)
    for label, given_class in likelihood.items():
        if feature["kind"] == "numeric":
            faults = distribution_faults(given_class, (*path, label))
        elif parents:
            faults = rows_faults(given_class, parents, outcomes, (*path, label))
        else:
            faults = table_faults(given_class, outcomes, (*path, label))
        for fault in faults:
            yield fault._replace(detail=f"Class {quoted(label)}: {fault.detail}")


def _coverage_faults(likelihood: Json, classes: Names, path: Path) -> Faults:
    strangers = [label for label in likelihood if classes.lacks(label)]
    for label in strangers:
        yield from classes.check(label, (*path, label))
    # A misspelt class is one fault, not also a missing one.
    if classes.complete and len(likelihood) < len(classes.places):
        absent = [label for label in classes.places if label not in likelihood]
        yield Fault(path, f"Every class needs a likelihood. Missing: {listed(absent)}.")


def _inferred_outcome_faults(outcomes: Names, path: Path) -> Faults:
    """Outcomes read off the tables have not been through the schema, as declared ones have."""
    if len(outcomes.places) > MAX_OUTCOMES:
        yield Fault(path, f"It has {len(outcomes.places):,} outcomes, past {MAX_OUTCOMES:,}.")
    field = Name()
    for outcome in outcomes.places:
        try:
            field.deserialize(outcome)
        except ValidationError:
            detail = f"The outcome {quoted(outcome)} must have 1 to {MAX_NAME} characters, no NUL."
            yield Fault(path, detail)
