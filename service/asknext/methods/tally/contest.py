"""Whether a tally is so much cheaper than a tree that it should take the tree's place."""

from collections.abc import Iterable

import numpy as np

from asknext.core.effort import Effort
from asknext.core.evaluator import standard_error
from asknext.core.problem import Problem
from asknext.core.tree import Tree
from asknext.kernels import walk
from asknext.kernels.jit import Floats, Ints
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import values_of
from asknext.methods.tally.rule import Tally

EXAM_ROWS = 2_000
# A tree can be printed, is quicker to serve and assumes less. A small saving is not worth that.
_LEAST_SAVING = 0.12
_BATCH, _FEWEST_TO_WIN = 100, 400
_SURE = 2.5  # standard errors


class Contest:
    """Both are billed on the same rows, so that little is left to chance."""

    def __init__(
        self, problem: Problem, tree: Tree, optimism: float, exam: Sample, rng: np.random.Generator
    ) -> None:
        """`optimism` is what the tree gains on a row of the exam by having seen it."""
        self._problem, self._masses, self._values = problem, exam.mass, values_of(exam)
        at, paid = tree.descend(self._values), np.zeros(len(exam.mass))
        walk.bill_paths(tree.nodes, tree.paths(problem), problem.tariff, self._values, at, paid)
        # What the tree costs after a gap is up to its planner, which is too slow to ask.
        rows = rng.permutation(np.flatnonzero((tree.nodes.feature[at] < 0) & exam.mass.any(axis=1)))
        self._rows, self._weights = rows, exam.mass[rows].sum(axis=1)
        self._by_tree = self._costs(rows, paid[rows], tree.decision[at[rows]]) + optimism

    def winner(self, rivals: Iterable[Tally], effort: Effort) -> Tally | None:
        """Each rival must clearly beat the best before it."""
        best, least = None, self._by_tree
        for rival in rivals:
            costs = self._if_cheaper(rival, (1 - _LEAST_SAVING) * least, effort)
            if costs is not None:
                best, least = rival, costs
        return best

    def _if_cheaper(self, rival: Tally, to_beat: Floats, effort: Effort) -> Floats | None:
        """Its cost on the first rows, as many as it takes to tell."""
        costs, lead, sure = np.zeros(0), 0.0, False
        while len(costs) + _BATCH <= len(to_beat) and not effort.spent:
            batch = self._rows[len(costs) : len(costs) + _BATCH]
            interviews = rival.interviews(self._problem, rival.blank, self._values[batch])
            costs = np.append(costs, self._costs(batch, *interviews))
            shares = self._weights[: len(costs)] / self._weights[: len(costs)].sum()
            lead = shares @ (leads := to_beat[: len(costs)] - costs)
            sure = abs(lead) > _SURE * standard_error(leads, shares)
            if sure and (lead < 0 or len(costs) >= _FEWEST_TO_WIN):
                break
        judged = len(costs) >= _FEWEST_TO_WIN or (sure and effort.spent)
        return costs if lead > 0 and judged else None

    def _costs(self, rows: Ints, bills: Floats, decisions: Ints) -> Floats:
        losses = (self._masses[rows] * self._problem.loss.T[decisions]).sum(axis=1)
        return np.asarray(bills + losses / self._masses[rows].sum(axis=1))
