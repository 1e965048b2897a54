"""STreeD, the exact solver for trees with test costs, by van der Linden and others (2023)."""

import multiprocessing
import time
from multiprocessing.connection import Connection
from typing import Any, Literal, NamedTuple

import numpy as np
from pystreed import STreeDCostSensitiveClassifier
from pystreed.data import CostSpecifier, FeatureCostSpecifier

GRACE_SECONDS = 3  # past its limit, before it is killed

Json = dict[str, Any]


class Instance(NamedTuple):
    problem: Json  # with `kind` filled in
    values: np.ndarray  # [row, feature], with no gaps
    labels: np.ndarray
    loss: np.ndarray  # [actual class, decision]
    depth: int


class Result(NamedTuple):
    ending: Literal["solved", "limit", "crashed"]
    seconds: float  # of `fit` alone
    cost: float | None = None  # of a row, under the problem's own prices


def solve(instance: Instance, limit: float) -> Result:
    """Runs in a child process, which may crash or overrun without harm."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_fit, args=(instance, limit, sender))
    with receiver:
        with sender:
            child.start()
        try:
            answered = receiver.poll(limit + GRACE_SECONDS)
            return receiver.recv() if answered else Result("limit", limit)
        except EOFError:
            return Result("crashed", 0)
        finally:
            child.kill()
            child.join()


def _fit(instance: Instance, limit: float, sender: Connection) -> None:
    problem, values, labels, loss, depth = instance
    features = problem["features"]
    blocks = [_questions(column, f["kind"]) for column, f in zip(values.T, features, strict=True)]
    widths = [block.shape[1] for block in blocks]
    answers, feature_of = np.hstack(blocks), np.repeat(features, widths)
    prices = [
        _specifier(problem, feature, end - width, end - 1)
        for feature, width, end in zip(features, widths, np.cumsum(widths).tolist(), strict=True)
        if width
    ]
    model = STreeDCostSensitiveClassifier(max_depth=depth, time_limit=limit)
    inputs = np.ascontiguousarray(answers, dtype=np.intc)
    started = time.perf_counter()
    model.fit(inputs, labels, CostSpecifier(loss.tolist(), prices))
    seconds = time.perf_counter() - started

    def bill(node: Any, rows: np.ndarray, known: list[Json]) -> float:
        if node.is_leaf_node():
            return loss[labels[rows], node.label].sum()
        feature, yes = feature_of[node.feature], answers[rows, node.feature]
        return (
            len(rows) * _price(problem, feature, known)
            + bill(node.left_child, rows[~yes], [*known, feature])
            + bill(node.right_child, rows[yes], [*known, feature])
        )

    cost = None
    if model.fit_result.is_feasible():
        cost = bill(model.get_tree(), np.arange(len(labels)), []) / len(labels)
    solved = model.fit_result.is_optimal() and seconds < limit
    sender.send(Result("solved", seconds, cost) if solved else Result("limit", limit, cost))


def _questions(column: np.ndarray, kind: str) -> np.ndarray:
    """The splits that asknext has too: every threshold, or each outcome against the rest."""
    levels = np.unique(column)
    if kind == "numeric":
        return column[:, None] <= levels[:-1]
    return column[:, None] == (levels if len(levels) > 2 else levels[1:])


def _price(problem: Json, feature: Json, known: list[Json]) -> float:
    names = {other["name"] for other in known}
    if feature["name"] in names:
        return 0
    offers = [cost for name, cost in feature.get("cost_after", {}).items() if name in names]
    unpaid = set(feature.get("groups", ())).difference(*(f.get("groups", ()) for f in known))
    shared = sum(group["cost"] for group in problem.get("groups", ()) if group["name"] in unpaid)
    return min(offers, default=feature["cost"]) + shared


def _specifier(problem: Json, feature: Json, first: int, last: int) -> FeatureCostSpecifier:
    """STreeD knows two prices for a feature: alone, and after another of its family."""
    others = [other for other in problem["features"] if other is not feature]
    name = feature["name"]
    linked = [other["name"] for other in others if name in other.get("cost_after", ())]
    family = min(feature.get("groups") or [name, *feature.get("cost_after", ()), *linked])
    alone, later = _price(problem, feature, []), _price(problem, feature, others)
    return FeatureCostSpecifier(alone, later, family, first, last)
