"""Turn a definition into finite tables: cut its numbers, and keep each block small enough."""

import math
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from scipy.special import entr

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.mixture import Tabulated
from asknext.core.problem import Problem
from asknext.kernels.jit import Flags, Floats, Ints
from asknext.kernels.lattices import Lattices

DOZEN_STATES = 3**12  # of twelve binary features
FEWEST_INTERVALS = 4
_BUILD_LEAVES, _REQUEST_LEAVES = 300_000, 2**12
_MOST_BLOCK_CELLS, _BLOCK_CELLS_A_SECOND = 100_000_000, 5_000_000
_TRIMMED_REQUEST_STATES, _RULE_STATES = 3**7, 3**8
# Tables of correlated normals are integrated numerically, so they are dearer to fill.
_MOST_CORRELATED_CELLS, _MOST_CORRELATED_INTERVALS = 1_000_000, 48


@dataclass(frozen=True, eq=False)
class Grid:
    lattices: Lattices
    cuts: dict[int, Floats]
    left_out: Flags  # wanted, but without room in its block
    notes: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        return not self.left_out.any()


def information(chances: Floats, belief: Floats) -> float:
    """What features with these likelihoods, class first, tell about the class."""
    flat = chances.reshape(len(belief), -1)
    return float(entr(belief @ flat).sum() - belief @ entr(flat).sum(axis=1))


def affordable(problem: Problem) -> Flags:
    """Leaves out features that cost more than knowing the class could ever save."""
    regret = problem.loss - problem.loss.min(axis=1, keepdims=True)
    return np.asarray(problem.least_own_costs < regret.max(axis=0).min())


class Grids:
    def __init__(self, problem: Problem, definition: Definition) -> None:
        self._problem, self._definition = problem, definition
        self._cuts = cache(lambda feature, count: definition.cuts(feature, count, problem.emphasis))
        self._promise = cache(self._promise_of)
        self._shared = lru_cache(maxsize=2)(self._from_key)

    def fineness(self, wanted: Flags) -> int:
        """Into how many intervals a build cuts each number."""
        return self._intervals(wanted, _BUILD_LEAVES)

    def for_build(self, intervals: int | None, effort: Effort, wanted: Flags | None = None) -> Grid:
        wanted = affordable(self._problem) if wanted is None else wanted
        in_time = max(effort.seconds_left, 1) * _BLOCK_CELLS_A_SECOND
        states = int(min(_MOST_BLOCK_CELLS, effort.memory // 100, in_time)) // len(
            self._problem.classes
        )
        return self._noted(wanted, intervals or self.fineness(wanted), states)

    def most_promising(self, wanted: Flags, digits: Ints, states: int) -> Flags:
        """The best wanted features that have no more than so many states together, or the best."""
        kept = self._problem.no_features()
        for feature in sorted(np.flatnonzero(wanted).tolist(), key=self._promise, reverse=True):
            kept[feature] = digits[feature] <= states or not kept.any()
            states //= int(digits[feature]) if kept[feature] else 1
        return kept

    def for_rule(self, intervals: int) -> Grid:
        """Of all the features, and small, since a version stores it."""
        return self._noted(~self._problem.no_features(), intervals, _RULE_STATES)

    def _noted(self, wanted: Flags, intervals: int, states: int) -> Grid:
        grid = self._make(wanted, self._definition.nothing_known(), intervals, states, states)
        problem, notes = self._problem, []
        if grid.cuts and not isinstance(self._definition, Tabulated):
            most = max(len(cuts) + 1 for cuts in grid.cuts.values())
            notes.append(
                f"Each number was cut into at most {most} intervals. "
                "A lower bound or a proof holds for those cut points."
            )
        if not grid.complete:
            names = [problem.features[f].name for f in np.flatnonzero(grid.left_out)]
            notes.append(
                "Too many features depend on each other to search them together. The tree leaves "
                f"out the least promising: {', '.join(names)}."
            )
        return replace(grid, notes=tuple(notes))

    def for_request(self, askable: Flags, values: Floats) -> Grid:
        """Independent features keep their tables whatever is known, so most requests share one."""
        dependent = self._definition.dependent
        # A power of two, so that few sets of cuts are ever worked out.
        intervals = 2 ** int(math.log2(min(self._intervals(askable, _REQUEST_LEAVES), 64)))
        return self._shared(
            (askable | ~dependent).tobytes(),
            np.where(dependent, values, np.nan).tobytes(),
            intervals if self._problem.numeric.any() else 0,
        )

    def _from_key(self, wanted: bytes, values: bytes, intervals: int) -> Grid:
        whole = DOZEN_STATES * 16 // max(len(self._problem.classes), 16)
        mask, known = np.frombuffer(wanted, dtype=np.bool_), np.frombuffer(values)
        return self._make(mask, known, intervals, whole, min(whole, _TRIMMED_REQUEST_STATES))

    def _intervals(self, wanted: Flags, leaves: int) -> int:
        """How finely to cut each number, so that asking everything has about so many results."""
        numbers = int((wanted & self._problem.numeric).sum())
        room = (
            math.log(leaves) - np.log(self._problem.widths[wanted & ~self._problem.numeric]).sum()
        )
        fewest = 8 if numbers <= 3 else 6 if numbers <= 8 else FEWEST_INTERVALS
        return min(max(int(math.exp(room / max(numbers, 1))), fewest), 256)

    def _make(
        self, wanted: Flags, values: Floats, intervals: int, whole: int, trimmed: int
    ) -> Grid:
        """A block of more than `whole` states keeps its best features, up to `trimmed` states."""
        problem, definition = self._problem, self._definition
        cuts, digits, kept = {}, problem.widths + 1, wanted.copy()
        for feature in np.flatnonzero(wanted & problem.numeric).tolist():
            most = _MOST_CORRELATED_INTERVALS if definition.dependent[feature] else intervals
            cuts[feature] = self._cuts(feature, min(intervals, most))
            digits[feature] = len(cuts[feature]) + 2
        for place in np.unique(definition.block_of[definition.dependent]):
            members = [feature for feature in definition.blocks[place].features if wanted[feature]]
            most = (
                _MOST_CORRELATED_CELLS // len(problem.classes) if cuts.keys() & members else whole
            )
            if math.prod(digits[members].tolist()) > min(whole, most):
                own = wanted & (definition.block_of == place)
                kept[own] = self.most_promising(own, digits, min(trimmed, most))[own]
        return Grid(definition.lattices(kept, cuts, values), cuts, wanted & ~kept)

    def _promise_of(self, feature: int) -> float:
        """Information per price. A prerequisite comes first, since others are lost without it."""
        problem, definition = self._problem, self._definition
        if feature in problem.tariff.requires.items:
            return np.inf
        cuts = {feature: self._cuts(feature, 8)} if problem.numeric[feature] else {}
        block = definition.blocks[definition.block_of[feature]]
        chances = block.joint([feature], cuts, definition.nothing_known())
        price = problem.price(problem.no_features(), feature)
        return information(chances, problem.emphasised(definition.priors)) / (price + 1e-200)
