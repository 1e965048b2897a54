"""The rules for one feature's likelihood under one class."""

from collections.abc import Collection
from itertools import product
from typing import Any

from asknext.errors import Fault
from asknext.formats.problem.checks import Faults, Names, sums_to_one, wrong_sum
from asknext.formats.problem.likelihood_shapes import DISTRIBUTIONS
from asknext.formats.problem.limits import MAX_AMOUNT, MAX_MAGNITUDE
from asknext.formats.schema import Json, Path
from asknext.formats.wording import listed, unknown


def table_faults(table: object, outcomes: Names, path: Path) -> Faults:
    if not isinstance(table, dict):
        yield Fault(
            path,
            "Give an object of probabilities by outcome. Only a feature with `parents` has a "
            "list of rows, and each row holds such an object.",
        )
        return
    total: float | None = 0.0
    for outcome, probability in table.items():
        if outcome not in outcomes.places:
            yield from outcomes.check(outcome, (*path, outcome))
        if not _is_within(probability, 0, MAX_AMOUNT):
            yield Fault((*path, outcome), "A probability must be a number from 0 to 1.")
            total = None
        elif total is not None:
            total += probability
    if total is not None and not sums_to_one(total):
        yield wrong_sum("The probabilities", total, path)


def rows_faults(rows: object, parents: list[Names], outcomes: Names, path: Path) -> Faults:
    """`parents` holds the outcomes of each parent."""
    if not isinstance(rows, list):
        yield Fault(path, "With `parents`, give a list of rows with `given` and `probabilities`.")
        return
    first: dict[tuple[str, ...], int] = {}
    for place, row in enumerate(rows):
        if not isinstance(row, dict):
            yield Fault((*path, place), "A row must be an object with `given` and `probabilities`.")
            continue
        yield from _key_faults(row, ("given", "probabilities"), (*path, place))
        if "probabilities" in row:
            yield from table_faults(row["probabilities"], outcomes, (*path, place, "probabilities"))
        if "given" in row:
            where = (*path, place, "given")
            if faults := list(_given_faults(row["given"], parents, where)):
                yield from faults
            elif (earlier := first.setdefault(tuple(row["given"]), place)) != place:
                yield Fault(where, f"Row {earlier} is already given {listed(row['given'])}.")
    if len(first) == len(rows) and all(parent.complete for parent in parents):
        combinations = product(*(parent.places for parent in parents))
        if absent := next((given for given in combinations if given not in first), None):
            yield Fault(
                path,
                f"No row is given {listed(absent)}. Give one for every combination of the "
                "parents' outcomes.",
            )


def distribution_faults(distribution: object, path: Path) -> Faults:
    if not isinstance(distribution, dict) or not is_distribution(distribution):
        detail = f"Give an object whose `distribution` is one of {listed(DISTRIBUTIONS)}."
        yield Fault(path, detail)
        return
    name = distribution["distribution"]
    if name not in DISTRIBUTIONS:
        yield Fault((*path, "distribution"), unknown("distribution", name, DISTRIBUTIONS))
        return
    parameters = DISTRIBUTIONS[name]
    usable = 0
    for key, parameter in parameters.items():
        if _is_within(distribution.get(key), parameter.least, MAX_MAGNITUDE):
            usable += 1
        elif key in distribution:
            sign = "positive " if parameter.least > 0 else ""
            detail = f"Must be a {sign}number, from {parameter.least:g} to {MAX_MAGNITUDE:g}."
            yield Fault((*path, key), detail)
    if usable < len(parameters) or len(distribution) > usable + 1:
        yield from _key_faults(distribution, ("distribution", *parameters), path)
    elif name == "uniform" and float(distribution["low"]) >= float(distribution["high"]):
        yield Fault((*path, "high"), "`high` must be above `low`.")


def is_distribution(likelihood: object) -> bool:
    # An outcome may be called "distribution" too, but then it has a number.
    return isinstance(likelihood, dict) and isinstance(likelihood.get("distribution"), str)


def _given_faults(given: object, parents: list[Names], path: Path) -> Faults:
    if not isinstance(given, list) or len(given) != len(parents):
        yield Fault(path, f"Must list one outcome for each of `parents`: {len(parents)} in all.")
        return
    for place, (outcome, parent) in enumerate(zip(given, parents, strict=True)):
        if not isinstance(outcome, str):
            yield Fault((*path, place), "An outcome must be a string, in quotes.")
        elif outcome not in parent.places:
            yield from parent.check(outcome, (*path, place))


def _key_faults(item: Json, keys: Collection[str], path: Path) -> Faults:
    for key in item:
        if key not in keys:
            yield Fault((*path, key), unknown("field", key, keys))
    for key in keys:
        if key not in item:
            yield Fault((*path, key), f"`{key}` is required.")


def _is_within(value: Any, least: float, most: float) -> bool:
    return isinstance(value, (float, int)) and type(value) is not bool and least <= value <= most
