"""Each row's way through a policy: what it is asked, what it pays, and what is decided."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial

import numpy as np

from asknext.core.policy import Evidence, Policy, Step
from asknext.core.rule import Run, run
from asknext.errors import Refusal
from asknext.kernels import walk
from asknext.kernels.costs import NOTHING
from asknext.kernels.jit import Flags, Floats, FloatTable, Ints

_REMEMBERED_CELLS = 2_000_000


class Walks:
    """All rows go down the tree at once. One that meets a gap or a hand-over needs `finish`."""

    def __init__(self, policy: Policy, values: FloatTable) -> None:
        tree = policy.tree
        self.policy, self._values = policy, values
        self.at, self.bills = tree.descend(values), np.zeros(len(values))
        walk.bill_paths(
            tree.nodes, policy.paths, policy.problem.tariff, values, self.at, self.bills
        )
        self.decisions = tree.decision[self.at]
        self.leaves_tree = ((tree.nodes.feature >= 0) | (tree.nodes.feature == walk.PLAN))[self.at]
        self.asked_later: dict[int, tuple[int, ...]] = {}  # by row, since it left the tree
        self._step = lru_cache(1 + _REMEMBERED_CELLS // (values.shape[1] + 50))(self._plan)
        self._way = cache(policy.asked_on_way)

    def finish(self, row: int) -> Floats | None:
        """Go on as a caller would, who pays for a gap and then marks it unavailable.

        Returns the final probabilities. A row that a definition holds impossible has none: it
        stops there, with the decision that was provisional until then.
        """
        values, asked = self._values[row], self.policy.problem.no_features()
        asked[list(self._way(self.at[row]))] = True
        later, ran = self._read_by_rule(row, asked)
        plan = partial(self._plan, ran=ran) if ran and ran.feature < 0 else self._step
        while step := plan(np.where(asked, values, np.nan).tobytes(), asked.tobytes()):
            self.decisions[row] = step.decision
            if step.feature == NOTHING:
                break
            asked[step.feature] = True
            later.append(step.feature)
            self.bills[row] += step.price
        features = np.array(later, dtype=np.int64)
        self.bills[row] += self.policy.problem.surcharges(features, values[features]).sum()
        self.asked_later[row] = tuple(later)
        return step.probabilities if step else None

    def _read_by_rule(self, row: int, asked: Flags) -> tuple[list[int], Run | None]:
        """One run on the whole row reads what a run for each step would."""
        policy = self.policy
        if policy.rule is None or policy.tree.nodes.feature[self.at[row]] != walk.PLAN:
            return [], None
        ran = run(policy.rule, policy.problem, self._values[row])
        later = ran.way[np.count_nonzero(asked) :]
        self.bills[row] += policy.problem.bills(later, asked).sum()
        asked[later] = True
        return later, ran

    def unfinished(self) -> Ints:
        """The rows that leave the tree, with alike ones together, since they share their plans."""
        rows = np.flatnonzero(self.leaves_tree)
        gaps = np.packbits(np.isnan(self._values)[rows], axis=1)
        return rows[np.lexsort([*gaps.T, self.at[rows]])]

    def questions(self) -> Iterator[tuple[int, ...]]:
        """The features that each row was asked, in order."""
        for row, node in enumerate(self.at.tolist()):
            yield self._way(node) + self.asked_later.get(row, ())

    def count_later(self, weights: Floats) -> Floats:
        """For each feature, the weight of the rows that were asked it after leaving the tree."""
        counts = np.zeros(self._values.shape[1])
        for row, features in self.asked_later.items():
            counts[list(features)] += weights[row]
        return counts

    def _plan(self, known_values: bytes, asked: bytes, ran: Run | None = None) -> Step | None:
        values = np.frombuffer(known_values).copy()
        try:
            unavailable = np.frombuffer(asked, np.bool_) & np.isnan(values)
            return self.policy.step(Evidence(values, unavailable), ran=ran)
        except Refusal as refusal:
            if refusal.code != "contradictory_answers":
                raise
            return None
