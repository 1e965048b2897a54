"""A problem with a dataset: what its column summaries fill in, and what they rule out."""

from asknext.errors import Fault
from asknext.formats.problem.checks import Faults, Names, each, misplaced, sound
from asknext.formats.problem.common import absent_class_faults, partial_prior_faults
from asknext.formats.problem.limits import MAX_AMOUNT, MAX_OUTCOMES
from asknext.formats.schema import MAX_NAME, Json, Path
from asknext.formats.wording import listed, quoted

_DEFINITIONS_ONLY = "is for definitions: with a dataset, the rows tell it. Remove it."


def fill_from_columns(problem: Json, columns: dict[str, Json]) -> Json:
    """The problem with `classes`, and each feature's `kind` and `outcomes`, where they are told."""
    features = problem["features"]
    filled = problem | {
        "features": features and [item and _fill(item, columns) for item in features]
    }
    labels = columns.get(problem.get("target", ""), {}).get("outcomes")
    if "classes" not in problem and labels:
        filled["classes"] = [{"name": label} for label in labels]
    return filled


def dataset_faults(problem: Json) -> Faults:
    """The faults that show without a look at the columns."""
    yield from misplaced(problem, ("correlations",), (), _DEFINITIONS_ONLY)
    if "target" not in problem:
        yield Fault(("target",), "With a dataset, name the column of classes as `target`.")
    if problem.get("weight") is not None and problem["weight"] == problem.get("target"):
        yield Fault(("weight",), "The target column cannot also hold the weights.")
    yield from partial_prior_faults(problem)
    for place, feature in sound(problem["features"]):
        path = ("features", place)
        yield from misplaced(feature, ("likelihood", "parents"), path, _DEFINITIONS_ONLY)
        for role in ("target", "weight"):
            if feature["name"] is not None and feature["name"] == problem.get(role):
                yield Fault((*path, "name"), f"The `{role}` column cannot also be a feature.")


def column_faults(problem: Json, columns: dict[str, Json]) -> Faults:
    """Where the problem, as it was submitted, does not fit the columns."""
    names = Names("column", list(columns))
    target, weight = problem.get("target"), problem.get("weight")
    yield from names.check(target, ("target",))
    yield from names.check(weight, ("weight",))
    if target in columns:
        yield from _target_faults(problem, columns[target])
    if weight in columns and weight != target:
        yield from _weight_faults(columns[weight])
    for place, feature in sound(problem["features"]):
        name, path = feature["name"], ("features", place)
        yield from names.check(name, (*path, "name"))
        if name in columns and name not in (target, weight):
            kind = _kind(feature, columns[name])
            if kind == "numeric":
                yield from _numeric_faults(feature, columns[name], path)
            elif kind == "categorical":
                yield from _categorical_faults(feature, columns[name], path)


def _kind(feature: Json, column: Json) -> str | None:
    if "outcomes" in feature or feature.get("outcome_costs"):
        inferred = "categorical"
    else:
        inferred = "numeric" if "min" in feature or "max" in feature else column["kind"]
    kind: str | None = feature.get("kind", inferred)
    return kind


def _fill(feature: Json, columns: dict[str, Json]) -> Json:
    if feature["name"] not in columns:
        return feature
    column = columns[feature["name"]]
    filled = feature | {"kind": _kind(feature, column)}
    if filled["kind"] == "categorical":
        filled["outcomes"] = _outcomes(feature, column)
    return filled


def _outcomes(feature: Json, column: Json) -> list[str | None] | None:
    outcomes: list[str | None] | None = feature.get("outcomes", column.get("outcomes"))
    if outcomes is None or "missing_outcome" not in feature:
        return outcomes
    gap = feature["missing_outcome"]
    return outcomes if gap in outcomes else [*outcomes, gap]


def _target_faults(problem: Json, column: Json) -> Faults:
    path, name = ("target",), quoted(column["name"])
    if column["missing"]:
        yield Fault(
            path,
            f"The column {name} is empty in {column['missing']:,} of the rows. Every row needs a "
            "class: fill them in, or remove them.",
        )
    yield from _label_faults(column, path, "Name a column of classes.")
    labels = column.get("outcomes")
    if not labels:
        return
    if "classes" not in problem and len(labels) == 1:
        yield Fault(path, f"The column {name} holds only {listed(labels)}: two classes are needed.")
    classes = Names("class", each(problem.get("classes"), "name"))
    if undeclared := [label for label in labels if classes.lacks(label)]:
        detail = f"The column {name} also holds {listed(undeclared)}. Declare every class."
        yield Fault(("classes",), detail)
    elif classes.complete:
        yield from absent_class_faults(problem, set(labels))


def _weight_faults(column: Json) -> Faults:
    path, name = ("weight",), quoted(column["name"])
    if column["missing"]:
        detail = f"The column {name} is empty in {column['missing']:,} of the rows. Fill them in."
        yield Fault(path, detail)
    if column.get("first_text"):
        yield Fault(path, f"Weights must be numbers, but {_first_text(column)}.")
    elif column.get("min") is not None and not (
        column["min"] >= 0 and 0 < column["max"] <= MAX_AMOUNT
    ):
        yield Fault(
            path,
            f"Weights must be from 0 to {MAX_AMOUNT:g}, and not all 0, but the column {name} "
            f"runs from {column['min']:g} to {column['max']:g}.",
        )


def _numeric_faults(feature: Json, column: Json, path: Path) -> Faults:
    if column.get("first_text"):
        yield Fault(
            (*path, "kind"),
            f"It is numeric, but {_first_text(column)}. Correct or empty such cells, or make "
            "the feature categorical.",
        )
    elif column.get("min") is None:
        yield _empty_column(path)
    else:
        if feature.get("min") is not None and column["min"] < feature["min"]:
            yield Fault((*path, "min"), f"The column goes down to {column['min']}, below `min`.")
        if feature.get("max") is not None and column["max"] > feature["max"]:
            yield Fault((*path, "max"), f"The column goes up to {column['max']}, above `max`.")


def _categorical_faults(feature: Json, column: Json, path: Path) -> Faults:
    advice = "Leave the feature out, or merge its values."
    if not column.get("first_text"):
        advice = "Make the feature numeric."
    yield from _label_faults(column, (*path, "kind" if "kind" in feature else "name"), advice)
    declared = Names("outcome", _outcomes(feature, column))
    if undeclared := [label for label in column.get("outcomes") or () if declared.lacks(label)]:
        detail = f"The column also holds {listed(undeclared)}. Add to `outcomes`, or leave it out."
        yield Fault((*path, "outcomes"), detail)
    if declared.complete and not declared.places:
        yield _empty_column(path)
    if len(declared.places) > MAX_OUTCOMES:
        yield Fault((*path, "missing_outcome"), f"It makes more than {MAX_OUTCOMES:,} outcomes.")


def _label_faults(column: Json, path: Path, advice: str) -> Faults:
    name, labels = quoted(column["name"]), column.get("outcomes")
    if labels is None:
        detail = f"The column {name} has more than {MAX_OUTCOMES:,} distinct values. {advice}"
        yield Fault(path, detail)
    elif any(len(label) > MAX_NAME for label in labels):
        yield Fault(path, f"The column {name} has values of over {MAX_NAME} characters. {advice}")


def _first_text(column: Json) -> str:
    cell = column["first_text"]
    return f"row {cell['row']} of the column {quoted(column['name'])} holds {quoted(cell['value'])}"


def _empty_column(path: Path) -> Fault:
    return Fault((*path, "name"), "Its column is empty in every row. Leave the feature out.")
