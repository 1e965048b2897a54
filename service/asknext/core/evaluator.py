"""Walk a policy over a population and bill it. Every cost in a report comes from here."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.policy import Evidence, Policy
from asknext.core.rows import Rows
from asknext.core.states import Digits, States
from asknext.kernels import walk
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints

_STATE_CELLS = 1_000_000  # of the states that are walked together
_SIMULATED_CASES = 400_000
_SIMULATED_CELLS = 8_000_000
# Cases that leave the tree are planned one at a time, so some stand for all of them.
_FEWEST_PLANNED, _MOST_PLANNED = 4, 2_000


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Means over the population."""

    measurement: float
    loss: float
    confusion: FloatTable  # [actual class, decision]
    asked: Floats  # of each feature
    ended: Floats  # at each node, by deciding or by leaving the tree
    standard_error: float | None  # of the total; None if it is exact

    @property
    def total(self) -> float:
        return self.measurement + self.loss


class _Finished(NamedTuple):
    """Some of the cases that left the tree, each planned to its end."""

    rows: Ints
    bills: Floats  # from where they left
    asked: FloatTable  # [case, feature], likewise
    decisions: Ints
    probabilities: FloatTable


def evaluate_definition(
    policy: Policy, definition: Definition, effort: Effort, rng: np.random.Generator
) -> Evaluation:
    """Exact within the tree, unless features are correlated. What it hands over is simulated."""
    problem, tree = policy.problem, policy.tree
    if not (tree.hands_over or definition.has_correlations):
        return _sum_over_states(policy, definition, tree.nodes.feature < 0)
    count = min(_SIMULATED_CASES, _SIMULATED_CELLS // len(problem.features))
    cases = definition.sample(int(count * np.clip(effort.seconds_left, 0.05, 1)), rng)
    if definition.has_correlations:
        return evaluate_rows(policy, cases, effort, rng)
    at = tree.descend(cases.values)
    hands_over = tree.nodes.feature == walk.PLAN
    if not hands_over[at].any():
        # Too rare to meet, so they are billed as if they stopped, which costs no less.
        return replace(
            _sum_over_states(policy, definition, tree.nodes.feature < 0), standard_error=0.0
        )
    within = _sum_over_states(policy, definition, ~hands_over)
    later = _finish_some(policy, cases, at, hands_over[at], effort, rng)
    weight = within.ended[hands_over].sum() / len(later.rows)
    # A case's final probabilities are the true ones, and vary far less than its class does.
    losses = (later.probabilities * problem.loss.T[later.decisions]).sum(axis=1)
    np.add.at(within.confusion.T, later.decisions, weight * later.probabilities)
    return replace(
        within,
        measurement=float(within.measurement + weight * later.bills.sum()),
        loss=float(within.loss + weight * losses.sum()),
        asked=within.asked + weight * later.asked.sum(axis=0),
        standard_error=float(weight * np.std(later.bills + losses) * np.sqrt(len(losses))),
    )


def _sum_over_states(policy: Policy, definition: Definition, decides: Flags) -> Evaluation:
    """The loss counts only the leaves that `decides` marks."""
    problem, tree = policy.problem, policy.tree
    used = problem.no_features()
    used[tree.nodes.feature[tree.nodes.feature >= 0]] = True
    cuts = {f: tree.thresholds(f) for f in np.flatnonzero(used & problem.numeric).tolist()}
    lattices = definition.lattices(used, cuts, definition.nothing_known())
    digits = Digits.of(lattices, cuts)
    batch = 1 + _STATE_CELLS // (sum(problem.loss.shape) + len(used)) // lattices.width.max(
        initial=1
    )

    measurement, ended = 0.0, np.zeros(len(tree))
    decided = np.zeros(problem.loss.shape[::-1])
    pending = [(States.start(lattices, definition.priors), np.zeros(1, dtype=np.int64))]
    while pending:
        states, start = pending.pop()
        at = tree.descend(digits.values(states.digits), start)
        features, totals = tree.nodes.feature[at], states.masses.sum(axis=1)
        stops, asks = features < 0, (features >= 0) & (totals > 0)
        np.add.at(ended, at[stops], totals[stops])
        stops &= decides[at]
        np.add.at(decided, tree.decision[at[stops]], states.masses[stops])
        children, parents, outcomes = states.pick(asks).ask(lattices, features[asks])
        at = at[asks][parents]
        bills = policy.paths.price[at] + problem.surcharges(tree.nodes.feature[at], outcomes)
        measurement += bills @ children.masses.sum(axis=1)
        for begin in range(0, len(at), batch):
            part = slice(begin, begin + batch)
            pending.append((children.pick(part), at[part]))
    loss = float((decided.T * problem.loss).sum())
    return Evaluation(float(measurement), loss, decided.T, _asked(policy, ended), ended, None)


def reach(paths: walk.Paths, ended: Floats) -> Floats:
    """The share of cases that comes to each node."""
    shares = ended.copy()
    walk.add_upwards(paths.parent, shares)
    return shares


def _asked(policy: Policy, ended: Floats) -> Floats:
    asks, passing = policy.paths.first_time, reach(policy.paths, ended) - ended
    features = len(policy.problem.features)
    return np.bincount(policy.tree.nodes.feature[asks], passing[asks], features).astype(np.float64)


def evaluate_rows(
    policy: Policy, rows: Rows, effort: Effort, rng: np.random.Generator
) -> Evaluation:
    problem, tree = policy.problem, policy.tree
    at, bills = tree.descend(rows.values), np.zeros(len(rows))
    walk.bill_paths(tree.nodes, policy.paths, problem.tariff, rows.values, at, bills)
    weights, decisions = rows.weights / rows.weights.sum(), tree.decision[at]
    ended = np.bincount(at, weights, len(tree)).astype(np.float64)
    asked = _asked(policy, ended)
    leaves_tree = ((tree.nodes.feature >= 0) | (tree.nodes.feature == walk.PLAN))[at]
    if leaves_tree.any():
        later = _finish_some(policy, rows, at, leaves_tree, effort, rng)
        bills[later.rows], decisions[later.rows] = bills[later.rows] + later.bills, later.decisions
        standing_in = weights[later.rows] * weights[leaves_tree].sum() / weights[later.rows].sum()
        weights[leaves_tree], weights[later.rows] = 0, standing_in
        asked += standing_in @ later.asked

    losses, cells = (
        problem.loss[rows.labels, decisions],
        rows.labels * problem.loss.shape[1] + decisions,
    )
    confusion = np.bincount(cells, weights, problem.loss.size).reshape(problem.loss.shape)
    measurement, loss = float(weights @ bills), float(weights @ losses)
    error = float(np.linalg.norm(weights * (bills + losses - measurement - loss)))
    return Evaluation(measurement, loss, confusion.astype(np.float64), asked, ended, error)


def _finish_some(
    policy: Policy,
    rows: Rows,
    at: Ints,
    leaves_tree: Flags,
    effort: Effort,
    rng: np.random.Generator,
) -> _Finished:
    results: list[tuple[int, float, Flags, int, Floats]] = []
    for row in rng.permutation(np.flatnonzero(leaves_tree))[:_MOST_PLANNED].tolist():
        if effort.spent and len(results) >= _FEWEST_PLANNED:
            break
        results.append((row, *_finish(policy, rows.values[row], at[row])))
    return _Finished(*map(np.array, zip(*results, strict=True)))


def _finish(policy: Policy, values: Floats, node: int) -> tuple[float, Flags, int, Floats]:
    """Go on from a node as a caller would, who pays for a gap and then marks it unavailable.

    Returns the bill, the features asked, the decision and the final probabilities.
    """
    problem, before = policy.problem, policy.asked_on_way(node)
    asked, bill = before.copy(), 0.0
    while True:
        step = policy.step(Evidence(np.where(asked, values, np.nan), asked & np.isnan(values)))
        if step.feature == NOTHING:
            later = np.flatnonzero(asked & ~before)
            bill += problem.surcharges(later, values[later]).sum()
            return bill, asked & ~before, step.decision, step.probabilities
        asked[step.feature] = True
        bill += step.price


def pool(parts: list[Evaluation], weights: Floats | Ints) -> Evaluation:
    """One evaluation from those of different trees on parts of a population, as for folds."""
    shares = weights / weights.sum()
    errors = np.array([part.standard_error for part in parts])
    return replace(
        parts[0],
        measurement=float(shares @ [part.measurement for part in parts]),
        loss=float(shares @ [part.loss for part in parts]),
        confusion=np.tensordot(shares, [part.confusion for part in parts], 1),
        asked=shares @ np.array([part.asked for part in parts]),
        standard_error=_pooled_error(shares, errors, np.array([part.total for part in parts])),
    )


def _pooled_error(shares: Floats, errors: Floats, totals: Floats) -> float:
    """The larger of the spread within the parts and that between them, which tiny parts need."""
    return float(
        max(np.linalg.norm(shares * errors), np.linalg.norm(shares * (totals - shares @ totals)))
    )
