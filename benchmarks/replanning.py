"""The held-out cost of `auto` when callers do not follow its tree, on Turney's splits."""

from argparse import Namespace
from copy import deepcopy

import numpy as np

from asknext.core.policy import Policy
from asknext.core.rows import Rows
from asknext.errors import Refusal
from asknext.formats.schema import Json
from asknext.kernels.jit import Flags
from benchmarks.building import check, make
from benchmarks.datasets import from_folder
from benchmarks.printing import Columns, Conditions
from benchmarks.protocol import LOSSES, Trial, some_rows

MOST_HELD_OUT = 400
FLOOR, FLOOR_LOSS = 0.9, 100


def run(options: Namespace, conditions: Conditions) -> None:
    names = options.only or sorted(path.parent.name for path in options.data.glob("*/problem.json"))
    seeds = range(options.first_seed, options.first_seed + options.splits)
    if options.floors:
        print(f"Held-out recall of the rarest class with 20 rows or more, for a floor of {FLOOR}.")
        headings, measure = ("tree", "half given", "all given"), _recalls
    else:
        print("Percent of standard cost, as a mean over splits and losses.")
        headings = ("unavailable", "rebuilt", "tree's loss", "half given", "all given")
        measure = _costs
    columns, results = Columns("dataset", *headings), []
    for name in names:
        trial = Trial(from_folder(options.data / name), folds=0)
        results.append(np.nanmean([measure(trial, seed) for seed in seeds], axis=0))
        conditions.require(np.isfinite(results[-1]).all(), f"{name}: a figure is not finite")
        columns.row(name, *(f"{figure:.3f}" for figure in results[-1]))
    columns.row("mean", *(f"{figure:.3f}" for figure in np.mean(results, axis=0)))


def interview(policy: Policy, rows: Rows, given: np.ndarray, down: Flags) -> tuple[np.ndarray, ...]:
    """Each row's bill and decision. `given` cells are volunteered, and `down` features refused."""
    cases = zip(np.where(down, np.nan, rows.values), given | down, strict=True)
    bills, decisions = zip(*(policy.interview(*case) for case in cases), strict=True)
    return np.array(bills), np.array(decisions)


def _without(problem: Json, name: str) -> Json:
    problem = deepcopy(problem)
    problem["features"] = [feature for feature in problem["features"] if feature["name"] != name]
    for feature in problem["features"]:
        feature.get("cost_after", {}).pop(name, None)
    return problem


def _volunteered(rows: Rows, seed: int) -> list[np.ndarray]:
    draws = np.random.default_rng(seed).random(rows.values.shape)
    return [draws < share for share in (0, 0.5, 1)]


def _costs(trial: Trial, seed: int) -> np.ndarray:
    train, test = trial.split(seed)
    table, rows = some_rows(trial.table, train), trial.rows[test[:MOST_HELD_OUT]]
    nothing, half, everything = _volunteered(rows, seed)

    def cost(policy: Policy, rows: Rows, given: np.ndarray, down: Flags) -> tuple[float, float]:
        bills, decisions = interview(policy, rows, given, down)
        return bills.mean(), policy.problem.loss[rows.labels, decisions].mean()

    figures = []
    for request in trial.requests:
        policy = make(request, table, threads=1).open().policy
        none, first = policy.problem.no_features(), policy.tree.nodes.feature[0]
        losses = [cost(policy, rows, given, none)[1] for given in (nothing, half, everything)]
        replanned = rebuilt = losses[0]
        if first >= 0:
            down = np.arange(len(none)) == first
            replanned = sum(cost(policy, rows, nothing, down))
            problem = _without(request["problem"], policy.problem.features[first].name)
            other = make(request | {"problem": problem}, table, threads=1).open().policy
            fewer = Rows(rows.values[:, ~down].copy(), rows.labels, rows.weights)
            rebuilt = sum(cost(other, fewer, nothing[:, ~down], none[~down]))
        figures.append([replanned, rebuilt, *losses])
    return 100 * np.mean(np.array(figures) / trial.standard_costs[:, None], axis=0)


def _recalls(trial: Trial, seed: int) -> list[float]:
    train, test = trial.split(seed)
    sizes = np.bincount(trial.rows.labels)
    label = int(np.argmin(np.where(sizes >= 20, sizes, np.inf)))
    floors = {trial.problem["classes"][label]["name"]: FLOOR}
    problem = trial.requests[LOSSES.index(FLOOR_LOSS)]["problem"] | {"min_recall": floors}
    try:
        request = check(problem, {"time_limit": 20}, trial.table)
        policy = make(request, some_rows(trial.table, train)).open().policy
    except Refusal:
        return [np.nan] * 3
    rows = trial.rows[test[trial.rows.labels[test] == label][:MOST_HELD_OUT]]
    down = policy.problem.no_features()
    return [
        np.mean(interview(policy, rows, given, down)[1] == label)
        for given in _volunteered(rows, seed)
    ]
