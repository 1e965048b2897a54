"""The rules for `correlations`: each class must end up with a possible correlation matrix."""

from itertools import combinations

import numpy as np
from scipy.linalg.lapack import dpotrf

from asknext.errors import Fault
from asknext.formats.problem.checks import Faults, Names, sound
from asknext.formats.problem.likelihood_shapes import DISTRIBUTIONS
from asknext.formats.problem.likelihoods import is_distribution
from asknext.formats.problem.limits import MAX_CORRELATED
from asknext.formats.schema import Json
from asknext.formats.wording import quoted

# A matrix nearer than this to singular could fail to factorise once it is scaled.
_LEAST_EIGENVALUE = 1e-9
_OTHER_DISTRIBUTIONS = DISTRIBUTIONS.keys() - {"normal"}


def correlation_faults(problem: Json, classes: Names, features: Names) -> Faults:
    entries = problem.get("correlations") or []
    correlated = dict.fromkeys(
        name for _, entry in sound(entries) for _, name in sound(entry["features"])
    )
    if len(correlated) > MAX_CORRELATED:
        detail = f"{len(correlated):,} features are correlated; the limit is {MAX_CORRELATED}."
        yield Fault(("correlations",), detail)
        return
    not_normal = {
        name
        for name in correlated
        if name in features.places and _is_not_normal(problem["features"][features.places[name]])
    }
    faulty = False
    for fault in _entry_faults(entries, classes, features, not_normal):
        faulty = True
        yield fault
    # An entry that is left out would count as 0, which may itself make a matrix impossible.
    if not faulty and all(map(_is_whole, entries)):
        yield from _matrix_faults(entries, list(correlated))


def _is_not_normal(feature: Json) -> bool:
    return feature["kind"] == "categorical" or any(
        is_distribution(given_class) and given_class["distribution"] in _OTHER_DISTRIBUTIONS
        for given_class in (feature.get("likelihood") or {}).values()
    )


def _is_whole(entry: Json | None) -> bool:
    if entry is None or None in entry.values():
        return False
    return None not in entry["features"] and None not in entry["by_class"].values()


def _entry_faults(
    entries: list[Json | None], classes: Names, features: Names, not_normal: set[str]
) -> Faults:
    first: dict[tuple[str, str], int] = {}
    for place, entry in sound(entries):
        path = ("correlations", place, "features")
        yield from features.check_list(entry["features"], path)
        yield from classes.check_keys(entry["by_class"], ("correlations", place, "by_class"))
        for index, name in sound(entry["features"]):
            if name in not_normal:
                detail = f"{quoted(name)} must be normal in every class to be correlated."
                yield Fault((*path, index), detail)
        for pair in combinations(sorted({name for _, name in sound(entry["features"])}), 2):
            if first.setdefault(pair, place) != place:
                yield Fault(
                    path,
                    f"Entry {first[pair]} already correlates {quoted(pair[0])} and "
                    f"{quoted(pair[1])}. Give each pair once, with all its classes.",
                )
                break


def _matrix_faults(entries: list[Json], names: list[str]) -> Faults:
    axis = {name: place for place, name in enumerate(names)}
    # Each pair's entry. The extra last one stands for the pairs that no entry gives.
    entry_of = np.full((len(names), len(names)), len(entries))
    by_class: dict[str, dict[int, float]] = {}
    for place, entry in enumerate(entries):
        members = [axis[name] for name in entry["features"]]
        entry_of[np.ix_(members, members)] = place
        for label, correlation in entry["by_class"].items():
            by_class.setdefault(label, {})[place] = correlation
    for label, given in by_class.items():
        values = np.zeros(len(entries) + 1)
        values[list(given)] = list(given.values())
        matrix = values[entry_of]
        np.fill_diagonal(matrix, 1 - _LEAST_EIGENVALUE)
        # LAPACK tells the first row at which the Cholesky factorisation breaks down.
        if order := dpotrf(matrix)[1]:
            place = max(given.keys() & set(entry_of[order - 1, : order - 1].tolist()))
            yield Fault(
                ("correlations", int(place), "by_class", label),
                f"In class {quoted(label)}, the correlations of {quoted(names[order - 1])} cannot "
                "hold together with the others: the matrix is not positive definite. Move them "
                "towards 0, and remember that a pair left out has 0.",
            )
