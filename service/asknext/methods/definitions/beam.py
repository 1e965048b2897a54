"""The workspace for `kernels.beam`."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from asknext.core.problem import Problem
from asknext.core.states import States
from asknext.kernels import beam, memo
from asknext.kernels.beam import Breadth
from asknext.kernels.costs import offsets, reprices
from asknext.kernels.jit import Flags, Floats, Ints
from asknext.methods.definitions.grid import Grid
from asknext.methods.definitions.synergy import hopes

BY_STEPS = Breadth(floor=0.0, widen_above=0.0, by_steps=True)
EXHAUSTIVE = BY_STEPS._replace(by_steps=False)


class Found(NamedTuple):
    """For each state searched, as `kernels.beam.value` gives them."""

    guesses: Floats
    costs: Floats
    chosen: Ints


def _key_layout(widths: Ints) -> tuple[Ints, Ints]:
    """Pack the features' digits into as few 63-bit cells as hold them, after the first."""
    cells, units, cell, unit = [], [], 1, 1
    for width in widths.tolist():
        if unit * (width + 1) >= 2**63:
            cell, unit = cell + 1, 1
        cells.append(cell)
        units.append(unit)
        unit *= width + 1
    return np.array(cells, dtype=np.int64), np.array(units, dtype=np.int64)


@dataclass(frozen=True)
class Beam:
    """One thread's search. What it has worked out stays in its memo until it is told to forget.

    `on_terms`, `with_room` and `until` give other views of the same memo and scratch.
    """

    workspace: beam.Search

    @classmethod
    def over(cls, problem: Problem, grid: Grid, priors: Floats, memory: int, stop: Flags) -> "Beam":
        lattices, (classes, features) = grid.lattices, (len(problem.classes), len(problem.features))
        first_outcome, (key_cell, key_unit) = offsets(lattices.width), _key_layout(lattices.width)
        key = np.zeros(key_cell[-1] + 1, dtype=np.int64)
        workspace = beam.Search(
            lattices=lattices,
            tariff=problem.tariff,
            losses=problem.losses,
            key_cell=key_cell,
            key_unit=key_unit,
            reprices=reprices(problem.tariff),
            emphasis=problem.emphasis,
            hope=hopes(problem, lattices, priors),
            first_outcome=first_outcome,
            known=problem.no_features(),
            barred=lattices.width == 0,
            rows=lattices.first_row[1:] - 1,
            key=key,
            likelihood=np.zeros((classes, first_outcome[-1]), dtype=np.float32),
            noise=np.zeros((classes, features), dtype=np.float32),
            mass=np.empty((features + 2, classes)),
            prices=np.empty((features + 2, features)),
            ranked=np.empty((features + 2, features), dtype=np.int64),
            mixed=np.empty(first_outcome[-1], dtype=np.float32),
            gain=np.empty(features, dtype=np.float32),
            score=np.empty(features),
            memo=memo.new_memo(len(key), memory),
            outcome=np.zeros(2, dtype=np.bool_),
            stop=stop,
        )
        beam.condition_all(workspace)
        return cls(workspace)

    def on_terms(self, problem: Problem, barred: Flags) -> "Beam":
        """The same workspace, with a problem's prices and some features barred."""
        barred = barred | (self.workspace.lattices.width == 0)
        return Beam(self.workspace._replace(tariff=problem.tariff, barred=barred))

    def with_room(self, states: int) -> "Beam":
        """The same workspace, which gives up after so many states."""
        full = self.workspace.memo
        small = full._replace(entries=full.entries[:states], costs=full.costs[:states])
        return Beam(self.workspace._replace(memo=small))

    def until(self, stop: Flags) -> "Beam":
        return Beam(self.workspace._replace(stop=stop))

    def forget(self) -> None:
        memo.clear(self.workspace.memo)
        self.workspace.outcome[:] = False

    @property
    def room(self) -> int:
        return len(self.workspace.memo.entries)

    @property
    def states_searched(self) -> int:
        return int(self.workspace.memo.used[0])

    @property
    def abandoned(self) -> bool:
        return bool(self.workspace.outcome[beam.ABANDONED])

    @property
    def passed_nothing_over(self) -> bool:
        return not self.workspace.outcome.any()

    def search(self, states: States, breadth: Breadth, allowance: float = np.inf) -> Found:
        count = len(states.digits)
        (guesses, costs), chosen = np.empty((2, count)), np.empty(count, dtype=np.int64)
        beam.search_each(self.workspace, breadth, allowance, *states, guesses, costs, chosen)
        return Found(guesses, costs, chosen)
