"""Walk a policy over a population and bill it. Every cost in a report comes from here."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import Tabulated, remixed, unmixed
from asknext.core.policy import Evidence, Policy
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.states import Digits, States
from asknext.core.tree import Tree
from asknext.core.walks import Walks
from asknext.kernels import walk
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints

_STATE_CELLS = 1_000_000  # of the states that are walked together
_MOST_NODES_SUMMED = 20_000
_SIMULATED_CASES = 400_000
_SIMULATED_CELLS = 8_000_000
# Cases that leave the tree are planned one at a time, so some stand for all of them.
_FEWEST_PLANNED, _ENOUGH_PLANNED, _MOST_PLANNED = 4, 40, 2_000
_GRACE_SECONDS = 0.5  # past the time limit, to reach enough


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Means over the population."""

    measurement: float
    loss: float
    confusion: FloatTable  # [actual class, decision]
    asked: Floats  # of each feature
    ended: Floats  # at each node, by deciding or by leaving the tree
    standard_error: float | None  # of the total; None if it is exact
    estimated_share: float = 0.0  # of rows that left the tree, for which others stand

    @property
    def total(self) -> float:
        return self.measurement + self.loss

    @property
    def recall(self) -> Floats:
        """NaN for a class that never occurs."""
        with np.errstate(invalid="ignore"):
            return np.asarray(np.diagonal(self.confusion) / self.confusion.sum(axis=1))


def evaluate_definition(
    policy: Policy, definition: Definition, effort: Effort, rng: np.random.Generator
) -> Evaluation:
    """Exact within the tree, unless features are correlated. What it hands over is simulated."""
    problem, tree = policy.problem, policy.tree
    if not (tree.hands_over or definition.has_correlations):
        return _sum_over_states(policy, definition, tree.nodes.feature < 0)
    count = min(_SIMULATED_CASES, _SIMULATED_CELLS // len(problem.features))
    cases = definition.sample(
        int(count * np.clip(effort.seconds_left, 0.05, 1)), problem.emphasis, rng
    )
    if definition.has_correlations:
        return evaluate_rows(policy, cases, effort, rng)
    walks, hands_over = Walks(policy, cases.values), tree.nodes.feature == walk.PLAN
    if not walks.leaves_tree.any():
        # Too rare to meet, so they are billed as if they stopped, which costs no less.
        return replace(
            _sum_over_states(policy, definition, tree.nodes.feature < 0), standard_error=0.0
        )
    within = _sum_over_states(policy, definition, ~hands_over)
    paid_within = walks.bills.copy()
    finished = _finish_some(walks, effort, rng)
    later, probabilities = list(finished), np.array(list(finished.values()))
    bills, decisions = (walks.bills - paid_within)[later], walks.decisions[later]
    handed_over, shares = within.ended[hands_over].sum(), np.zeros(len(cases))
    shares[later] = cases.weights[later] / cases.weights[later].sum()
    weights = handed_over * shares[later]
    # A case's final probabilities are the true ones, and vary far less than its class does.
    losses = (probabilities * problem.loss.T[decisions]).sum(axis=1)
    np.add.at(within.confusion.T, decisions, weights[:, None] * probabilities)
    # A report's interval is a normal one, so few cases must show in the error.
    widening = errors_in_margin(max(len(later), 2)) / ndtri(0.975)
    error = standard_error(bills + losses, shares[later]) * widening
    return replace(
        within,
        measurement=float(within.measurement + weights @ bills),
        loss=float(within.loss + weights @ losses),
        asked=within.asked + walks.count_later(handed_over * shares),
        standard_error=float(handed_over * error),
    )


def _sum_over_states(policy: Policy, definition: Definition, decides: Flags) -> Evaluation:
    """The loss counts only the leaves that `decides` marks."""
    problem = policy.problem
    start = _Start(0, definition.nothing_known(), definition.priors)
    measurement, ended, confusion = _sum_from(
        start, problem, policy.tree, policy.paths, definition, decides
    )
    loss = float((confusion * problem.loss).sum())
    return Evaluation(measurement, loss, confusion, _asked(policy, ended), ended, None)


def cost_from(
    problem: Problem, tree: Tree, node: int, definition: Definition, evidence: Evidence
) -> float | None:
    """What following the tree from a node will cost. None if that takes too long to work out."""
    paths = tree.paths(problem, node, evidence.known)
    below = tree.nodes.feature[paths.parent >= 0]
    if len(below) > _MOST_NODES_SUMMED or walk.PLAN in below or definition.has_correlations:
        return None
    priors = definition.priors if evidence.priors is None else evidence.priors
    start, leaves = _Start(node, evidence.values, priors), tree.nodes.feature < 0
    measurement, _, confusion = _sum_from(start, problem, tree, paths, definition, leaves)
    return measurement + float((confusion * problem.loss).sum())


class _Start(NamedTuple):
    node: int
    values: Floats
    priors: Floats


def _sum_from(
    start: _Start,
    problem: Problem,
    tree: Tree,
    paths: walk.Paths,
    definition: Definition,
    decides: Flags,
) -> tuple[float, Floats, FloatTable]:
    """The measurement cost, the share that ends at each node, and the confusion table."""
    known, used = ~np.isnan(start.values), problem.no_features()
    used[tree.nodes.feature[paths.first_time]] = True
    below = paths.parent >= 0
    below[start.node] = True
    cuts = {f: tree.thresholds(f, below) for f in np.flatnonzero(used & problem.numeric).tolist()}
    parts = unmixed(problem, definition)[1]
    priors = definition.spread(start.priors) if isinstance(definition, Tabulated) else start.priors
    belief = parts.posteriors(start.values[None], priors)[0] if known.any() else priors
    decided = np.zeros((len(problem.decisions), len(belief)))
    lattices = parts.lattices(used, cuts, start.values)
    digits = Digits.of(lattices, cuts)
    batch = 1 + _STATE_CELLS // (sum(decided.shape) + len(used)) // lattices.width.max(initial=1)

    measurement, ended = 0.0, np.zeros(len(tree))
    pending = [(States.start(lattices, belief, known), np.array([start.node]))]
    while pending:
        states, at = pending.pop()
        values = digits.values(states.digits)
        values[:, known] = start.values[known]
        at = tree.descend(values, at)
        features, totals = tree.nodes.feature[at], states.masses.sum(axis=1)
        stops, asks = features < 0, (features >= 0) & (totals > 0)
        np.add.at(ended, at[stops], totals[stops])
        stops &= decides[at]
        np.add.at(decided, tree.decision[at[stops]], states.masses[stops])
        children, parents, outcomes = states.pick(asks).ask(lattices, features[asks])
        at = at[asks][parents]
        bills = paths.price[at] + problem.surcharges(tree.nodes.feature[at], outcomes)
        measurement += bills @ children.masses.sum(axis=1)
        for begin in range(0, len(at), batch):
            part = slice(begin, begin + batch)
            pending.append((children.pick(part), at[part]))
    return float(measurement), ended, remixed(definition, decided).T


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
    walks = Walks(policy, rows.values)
    if walks.leaves_tree.any():
        _finish_some(walks, effort, rng)
    return evaluate_walks(walks, rows)


def evaluate_walks(walks: Walks, rows: Rows) -> Evaluation:
    """Of the rows that left the tree, those that were finished stand for all."""
    policy, loss_of = walks.policy, walks.policy.problem.loss
    weights, finished = rows.weights / rows.weights.sum(), list(walks.asked_later)
    ended = np.bincount(walks.at, weights, len(policy.tree)).astype(np.float64)
    unfinished = np.count_nonzero(walks.leaves_tree) - len(finished)
    if unfinished:
        standing_in = weights[finished] * weights[walks.leaves_tree].sum() / weights[finished].sum()
        weights[walks.leaves_tree], weights[finished] = 0, standing_in
    losses = loss_of[rows.labels, walks.decisions]
    cells = rows.labels * loss_of.shape[1] + walks.decisions
    return Evaluation(
        measurement=float(weights @ walks.bills),
        loss=float(weights @ losses),
        confusion=np.bincount(cells, weights, loss_of.size).reshape(loss_of.shape).astype(float),
        asked=_asked(policy, ended) + walks.count_later(weights),
        ended=ended,
        standard_error=standard_error(walks.bills + losses, weights),
        estimated_share=unfinished / len(rows),
    )


def standard_error(amounts: Floats, shares: Floats) -> float:
    """Of the mean of independent amounts, under shares that sum to 1."""
    return float(np.linalg.norm(shares * (amounts - shares @ amounts)))


def errors_in_margin(cases: float) -> float:
    """How many times `standard_error` a 95% interval reaches either way, by Student's t."""
    return float(stdtrit(cases - 1, 0.975) * np.sqrt(cases / (cases - 1)))


def _finish_some(
    walks: Walks, effort: Effort, rng: np.random.Generator
) -> dict[int, Floats | None]:
    """The final probabilities, by row."""
    finished: dict[int, Floats | None] = {}
    for row in rng.permutation(np.flatnonzero(walks.leaves_tree))[:_MOST_PLANNED].tolist():
        grace = _GRACE_SECONDS if len(finished) < _ENOUGH_PLANNED else 0
        if effort.seconds_left + grace <= 0 and len(finished) >= _FEWEST_PLANNED:
            break
        finished[row] = walks.finish(row)
    return finished


def pool(parts: list[Evaluation], weights: Floats | Ints) -> Evaluation:
    """One evaluation from those of different trees on parts of a population, as for folds."""
    shares = weights / weights.sum()
    errors = np.array([part.standard_error for part in parts])
    return replace(
        parts[0],
        measurement=float(shares @ [part.measurement for part in parts]),
        loss=float(shares @ [part.loss for part in parts]),
        estimated_share=float(shares @ [part.estimated_share for part in parts]),
        confusion=np.tensordot(shares, [part.confusion for part in parts], 1),
        asked=shares @ np.array([part.asked for part in parts]),
        standard_error=_pooled_error(shares, errors, np.array([part.total for part in parts])),
    )


def _pooled_error(shares: Floats, errors: Floats, totals: Floats) -> float:
    """The larger of the spread within the parts and that between them, which tiny parts need."""
    return float(
        max(np.linalg.norm(shares * errors), np.linalg.norm(shares * (totals - shares @ totals)))
    )
