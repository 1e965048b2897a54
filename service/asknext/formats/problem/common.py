"""The rules that hold for a definition and for a dataset alike: names, priors, losses, prices."""

from collections.abc import Container

from asknext.errors import Fault
from asknext.formats.problem.checks import (
    Faults,
    Names,
    each,
    links,
    misplaced,
    repeats,
    sound,
    sums_to_one,
    wrong_sum,
)
from asknext.formats.schema import Json, Path
from asknext.formats.wording import quoted


def common_faults(problem: Json) -> Faults:
    for key in ("classes", "extra_decisions", "groups", "features"):
        yield from repeats(each(problem.get(key), "name"), (key,), "name")
    priors = each(problem.get("classes"), "prior")
    if priors and None not in priors and not sums_to_one(sum(priors)):
        yield wrong_sum("The priors", sum(priors), ("classes",))
    if "table" not in problem:
        yield from misplaced(problem, ("prior", "rows"), (), "is for tables. Give `table` too.")
    yield from _loss_faults(problem)

    features = Names("feature", each(problem["features"], "name"))
    groups = Names("group", each(problem.get("groups", []), "name"))
    for place, feature in sound(problem["features"]):
        path = ("features", place)
        yield from groups.check_list(feature.get("groups"), (*path, "groups"))
        yield from _discount_faults(feature, features, (*path, "cost_after"))
        yield from _answer_faults(feature, path)
    yield from links(problem["features"], "requires", features)


def partial_prior_faults(problem: Json) -> Faults:
    classes = list(sound(problem.get("classes")))
    if any("prior" in item for _, item in classes):
        for place, item in classes:
            if "prior" not in item:
                detail = "Give a prior for every class, or for none."
                yield Fault(("classes", place, "prior"), detail)


def absent_class_faults(problem: Json, present: Container[str]) -> Faults:
    """A class that no row has can have neither a prior nor a floor."""
    for place, item in sound(problem.get("classes")):
        if (name := item["name"]) not in present:
            if item.get("prior"):
                detail = f"No row has the class {quoted(name)}, so its prior must be 0."
                yield Fault(("classes", place, "prior"), detail)
            elif "prior" not in item:
                yield from _idle_floor_faults(problem, name)


def _idle_floor_faults(problem: Json, name: str) -> Faults:
    if (problem.get("min_recall") or {}).get(name):
        detail = f"It names {quoted(name)}, which has no rows or a prior of 0. Remove that floor."
        yield Fault(("min_recall", name), detail)


def _loss_faults(problem: Json) -> Faults:
    class_names = each(problem.get("classes"), "name")
    extra_names = each(problem.get("extra_decisions", []), "name")
    classes = Names("class", class_names)
    yield from classes.check_keys(problem.get("min_recall"), ("min_recall",))
    for _, item in sound(problem.get("classes")):
        if item.get("prior") == 0:
            yield from _idle_floor_faults(problem, item["name"])
    for place, name in sound(extra_names):
        if name in classes.places:
            detail = f"{quoted(name)} is a class, and so already a decision. Choose another name."
            yield Fault(("extra_decisions", place, "name"), detail)

    decisions = Names(
        "decision",
        None if class_names is None or extra_names is None else class_names + extra_names,
    )
    first: dict[tuple[str, str], int] = {}
    for place, entry in sound((problem["loss"] or {}).get("entries")):
        path = ("loss", "entries", place)
        actual, decided = pair = entry["actual"], entry["decided"]
        yield from classes.check(actual, (*path, "actual"))
        yield from decisions.check(decided, (*path, "decided"))
        if None not in pair and first.setdefault(pair, place) != place:
            yield Fault(
                path,
                f"Entry {first[pair]} already gives the loss of deciding {quoted(decided)} "
                f"when the class is {quoted(actual)}. Keep one of them.",
            )


def _discount_faults(feature: Json, features: Names, path: Path) -> Faults:
    discounts = feature.get("cost_after") or {}
    yield from features.check_keys(discounts, path)
    if discounts.get(feature["name"]) is not None:
        yield Fault((*path, feature["name"]), "It is paid for once, so has no cost after itself.")


def _answer_faults(feature: Json, path: Path) -> Faults:
    if feature.get("kind") == "numeric":
        yield from misplaced(
            feature,
            ("outcomes", "outcome_costs", "missing_outcome", "parents"),
            path,
            "is for categorical features, and this one is numeric. Remove it, or change `kind`.",
        )
        least, most = feature.get("min"), feature.get("max")
        if least is not None and most is not None and least > most:
            yield Fault((*path, "max"), f"`max` is {most}, which is below `min`, {least}.")
    elif feature.get("kind") == "categorical":
        yield from misplaced(
            feature,
            ("min", "max"),
            path,
            "is for numeric features, and this one is categorical. Remove it, or change `kind`.",
        )
        yield from repeats(feature.get("outcomes"), (*path, "outcomes"))
        outcomes = Names("outcome", feature.get("outcomes"))
        yield from outcomes.check_keys(feature.get("outcome_costs"), (*path, "outcome_costs"))
