"""From a checked problem document, and its table, to the objects of `core`."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from asknext.core.categorical import Categorical, Factor, Network
from asknext.core.definition import Block, Definition
from asknext.core.numeric import Correlated, Numeric
from asknext.core.problem import Feature, Problem
from asknext.core.rows import Rows
from asknext.errors import Fault
from asknext.formats.rules.table import RuleTable
from asknext.formats.schema import Json, refusal
from asknext.formats.tables.table import Column, Table
from asknext.formats.wording import quoted
from asknext.kernels.costs import Tariff, offsets, pack_lists
from asknext.kernels.jit import Flags, Floats, Ints


def places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


def names_of(items: Sequence[Json]) -> tuple[str, ...]:
    return tuple(item["name"] for item in items)


def _floats(numbers: Iterable[float]) -> Floats:
    return np.array(list(numbers), dtype=np.float64)


def to_problem(document: Json) -> Problem:
    classes, extras = names_of(document["classes"]), document.get("extra_decisions", [])
    decisions = places(classes + names_of(extras))
    loss = float(document["loss"]["default"]) * (1 - np.eye(len(classes), len(decisions)))
    loss[:, len(classes) :] = [extra["loss"] for extra in extras]
    for entry in document["loss"].get("entries", []):
        loss[decisions[entry["actual"]], decisions[entry["decided"]]] = entry["loss"]
    features = tuple(Feature(f["name"], tuple(f.get("outcomes", ()))) for f in document["features"])
    return Problem(classes, tuple(decisions), loss, features, _tariff(document))


def _tariff(document: Json) -> Tariff:
    features, groups = document["features"], document.get("groups", [])
    feature_at, group_at = places(names_of(features)), places(names_of(groups))
    groups_of = [[group_at[name] for name in f.get("groups", ())] for f in features]
    members: list[list[int]] = [[] for _ in groups]
    for feature, own_groups in enumerate(groups_of):
        for group in own_groups:
            members[group].append(feature)
    surcharges = [
        [f["outcome_costs"].get(outcome, 0) for outcome in f["outcomes"]]
        if any(f.get("outcome_costs", {}).values())
        else []
        for f in features
    ]
    return Tariff(
        cost=_floats(f["cost"] for f in features),
        group_cost=_floats(group["cost"] for group in groups),
        groups=pack_lists(groups_of),
        members=pack_lists(members),
        after=pack_lists(
            [[feature_at[name] for name in f.get("cost_after", ())] for f in features]
        ),
        cost_after=_floats(cost for f in features for cost in f.get("cost_after", {}).values()),
        requires=pack_lists(
            [[feature_at[name] for name in f.get("requires", ())] for f in features]
        ),
        first_surcharge=offsets(map(len, surcharges)),
        surcharges=_floats(cost for own in surcharges for cost in own),
    )


def to_priors(weights: Floats, labels: Ints, priors: Floats) -> tuple[Floats, Flags]:
    """Row weights that give each class its prior, and the classes that no row stands for."""
    present = np.bincount(labels, weights, len(priors))
    return weights * (priors / np.where(present > 0, present, 1))[labels], (priors > 0) & (
        present == 0
    )


def _priors(document: Json) -> Floats:
    priors = _floats(label["prior"] for label in document["classes"])
    return np.asarray(priors / priors.sum())


def to_definition(document: Json) -> Definition:
    if "table" in document:
        return RuleTable.of(document).population()
    features, feature_at = document["features"], places(names_of(document["features"]))
    linked = [[f["name"], *f.get("parents", ())] for f in features]
    linked += [entry["features"] for entry in document.get("correlations", [])]
    links = np.array(
        [(feature_at[names[0]], feature_at[name]) for names in linked for name in names]
    )
    count, block_of = connected_components(
        coo_array((np.ones(len(links)), links.T), (len(features),) * 2)
    )
    blocks = (
        _block(document, np.flatnonzero(block_of == block).tolist(), feature_at)
        for block in range(count)
    )
    return Definition(_priors(document), tuple(blocks))


def _block(document: Json, members: list[int], feature_at: dict[str, int]) -> Block:
    features, classes = document["features"], names_of(document["classes"])
    if features[members[0]]["kind"] == "categorical":
        tables = {f: _conditional(features, f, classes, feature_at) for f in members}
        return Network(tables) if len(members) > 1 else Categorical(*tables[members[0]])
    numbers = [
        _numeric(f, [features[f]["likelihood"][label] for label in classes]) for f in members
    ]
    if len(members) == 1:
        return numbers[0]
    inside, class_at = places(features[f]["name"] for f in members), places(classes)
    correlation = np.tile(np.eye(len(members)), (len(classes), 1, 1))
    for entry in document["correlations"]:
        among = np.array([inside[name] for name in entry["features"] if name in inside], dtype=int)
        for label, strength in entry["by_class"].items():
            correlation[class_at[label], among[:, None], among] = strength
            correlation[class_at[label], among, among] = 1
    mean, sd = np.array([(number.location, number.scale) for number in numbers]).transpose(1, 2, 0)
    return Correlated(tuple(members), mean, sd, correlation)


def _conditional(
    features: list[Json], place: int, classes: Sequence[str], feature_at: dict[str, int]
) -> Factor:
    feature = features[place]
    parents = [feature_at[name] for name in feature.get("parents", ())]
    outcomes_at = [places(features[parent]["outcomes"]) for parent in parents]
    table = np.zeros((len(classes), *map(len, outcomes_at), len(feature["outcomes"])))
    for label, name in enumerate(classes):
        given = feature["likelihood"][name]
        for row in given if parents else [{"given": (), "probabilities": given}]:
            cell = [at[outcome] for at, outcome in zip(outcomes_at, row["given"], strict=True)]
            table[label, *cell] = [row["probabilities"].get(z, 0) for z in feature["outcomes"]]
    return Factor((*parents, place), table / table.sum(axis=-1, keepdims=True))


def _numeric(place: int, by_class: list[Json]) -> Numeric:
    def location_and_scale(given: Json) -> tuple[float, float]:
        if given["distribution"] == "uniform":
            return given["low"], given["high"] - given["low"]
        prefix = "log_" if given["distribution"] == "lognormal" else ""
        return given[f"{prefix}mean"], given[f"{prefix}sd"]

    location, scale = np.array(
        [location_and_scale(given) for given in by_class], dtype=np.float64
    ).T
    kinds = np.array([given["distribution"] for given in by_class])
    return Numeric((place,), location, scale, kinds == "lognormal", kinds == "uniform")


def columns_used(document: Json) -> list[str]:
    if "table" in document:
        return []  # The problem holds its rows.
    weight = [document["weight"]] if "weight" in document else []
    return [document["target"], *weight, *names_of(document["features"])]


def _numbers(column: Column) -> Floats:
    # A column with no values at all has neither reading.
    return (
        np.full(len(column.codes), np.nan)
        if column.numbers is None and column.codes is not None
        else np.asarray(column.numbers)
    )


def _recode(column: Column, names: Sequence[str], missing: str | None = None) -> Floats:
    """Each cell's place among the names. A gap, whose code is -1, takes the last entry."""
    at = places(names)
    return _floats(
        [*(at[label] for label in column.labels), np.nan if missing is None else at[missing]]
    )[column.codes]


def to_rows(document: Json, table: Table) -> Rows:
    """Weights are scaled to the declared priors, and rows that then weigh nothing are dropped."""
    classes = names_of(document["classes"])
    labels = _recode(table.columns[document["target"]], classes).astype(np.int64)
    weights = (
        _numbers(table.columns[document["weight"]]) if "weight" in document else np.ones(table.rows)
    )
    weights = weights / weights.max()
    if "prior" in document["classes"][0]:
        weights, absent = to_priors(weights, labels, _priors(document))
        if absent.any():
            raise refusal(
                Fault(
                    ("problem", "classes", label, "prior"),
                    f"Every row of {quoted(classes[label])} has a weight of 0.",
                )
                for label in np.flatnonzero(absent).tolist()
            )
    values = np.empty((table.rows, len(document["features"])))
    for place, feature in enumerate(document["features"]):
        column = table.columns[feature["name"]]
        values[:, place] = (
            _numbers(column)
            if feature["kind"] == "numeric"
            else _recode(column, feature["outcomes"], feature.get("missing_outcome"))
        )
    rows = Rows(values, labels, weights)
    return rows if weights.all() else rows[weights > 0]


def to_population(document: Json, table: Table | None) -> Definition | Rows:
    """A diagnostic or decision table is a definition."""
    if table is None or "table" in document:
        return to_definition(document)
    return to_rows(document, table)
