"""One build from start to end: search, evaluate, and share the time limit between the two."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort, Progress
from asknext.core.evaluator import Evaluation, evaluate_definition, evaluate_rows, pool
from asknext.core.policy import Policy
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.methods import baselines
from asknext.methods.datasets.binning import bin_rows, thinned
from asknext.methods.datasets.distil import INTERVALS
from asknext.methods.datasets.planner import PLANNING_ROWS, SamplePlanner
from asknext.methods.definitions.planner import DefinitionPlanner
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options


@dataclass(frozen=True)
class Outcome:
    policy: Policy
    fit: Fit
    own: Evaluation  # on the definition, or on the training rows
    expected: Evaluation
    basis: str
    no_features: float
    all_features: float
    search_seconds: float
    notes: tuple[str, ...]


class Build:
    def __init__(
        self,
        problem: Problem,
        method: Method[Any],
        options: Options,
        effort: Effort,
        on_progress: Callable[[Progress], None],
    ) -> None:
        self._problem, self._method, self._options = problem, method, options
        self._effort, self._on_progress = effort, on_progress
        self._progress = Progress("prepare", 0.0)

    def _rng(self, *purpose: int) -> np.random.Generator:
        """Each use has a stream of its own, so that the order of work changes nothing."""
        return np.random.default_rng([self._options.seed, *purpose])

    def _tell(self, **changes: Any) -> None:
        used = 1 - self._effort.seconds_left / self._options.time_limit
        fraction = min(max(self._progress.fraction, changes.pop("fraction", 0.0), used), 0.99)
        self._progress = self._progress._replace(fraction=fraction, **changes)
        self._on_progress(self._progress)

    def _search(
        self, search: Callable[[Effort], Fit], share: float
    ) -> tuple[Fit, float, list[str]]:
        self._tell(stage="search")
        began = time.monotonic()
        with self._effort.share(share) as effort:
            fit = search(
                replace(
                    effort,
                    improved=lambda cost, bound: self._tell(best_cost=cost, lower_bound=bound),
                )
            )
            cut_short = effort.spent and not fit.proven
        notes = ["The time limit ended the search. A longer one may find a cheaper policy."]
        return fit, time.monotonic() - began, [*fit.notes, *notes * cut_short]

    def from_definition(self, definition: Definition) -> Outcome:
        problem, options = self._problem, self._options
        everything = baselines.all_features_of_definition(problem, definition, self._rng(0))
        fit, seconds, notes = self._search(
            lambda effort: self._method.from_definition(problem, definition, options, effort), 0.9
        )
        self._tell(stage="evaluate", fraction=0.8)
        policy = Policy(problem, fit.tree, DefinitionPlanner(problem, definition))
        own = evaluate_definition(policy, definition, self._effort, self._rng(1))
        self._tell(best_cost=own.total, lower_bound=fit.lower_bound)
        basis = "exact" if own.standard_error is None else "simulated"
        nothing = baselines.no_features(problem, definition.priors)
        return Outcome(policy, fit, own, own, basis, nothing, everything, seconds, tuple(notes))

    def from_dataset(self, rows: Rows) -> Outcome:
        problem, folds = self._problem, min(self._options.folds, len(rows))
        everything = baselines.all_features_of_rows(problem, rows, self._rng(0))
        fit, seconds, notes = self._search(
            lambda effort: self._method.from_dataset(problem, rows, self._options, effort),
            0.45 if folds > 1 else 0.95,
        )
        self._tell(stage="evaluate", fraction=1 / (folds + 2))
        policy = self._policy(fit, rows)
        with self._effort.share(0.2 if folds > 1 else 1) as effort:
            own = evaluate_rows(policy, rows, effort, self._rng(1))
        self._tell(
            best_cost=own.total if fit.cost is None else fit.cost, lower_bound=fit.lower_bound
        )
        expected = self._cross_validate(rows, folds, seconds, notes) if folds > 1 else None
        basis = "training" if expected is None else "cross_validated"
        nothing = baselines.no_features(problem, rows.priors(len(problem.classes)))
        return Outcome(
            policy, fit, own, expected or own, basis, nothing, everything, seconds, tuple(notes)
        )

    def _policy(self, fit: Fit, rows: Rows) -> Policy:
        rng = self._rng(2)
        sample = fit.sample or bin_rows(self._problem, rows.at_most(PLANNING_ROWS, rng), INTERVALS)
        return Policy(
            self._problem,
            fit.tree,
            SamplePlanner(self._problem, thinned(sample, PLANNING_ROWS, rng)),
        )

    def _cross_validate(
        self, rows: Rows, folds: int, search_seconds: float, notes: list[str]
    ) -> Evaluation | None:
        """Folds get equal shares of the time left. Those that it cannot cover are left out."""
        fold_of, threads = rows.folds(folds, self._rng(3)), min(self._effort.threads, folds)
        hurried = []

        def run(fold: int) -> Evaluation | None:
            if self._effort.seconds_left < min(search_seconds, 0.5):
                return None
            self._tell(stage="cross_validate", fraction=(fold + 2) / (folds + 2))
            training, rounds_left = rows[fold_of != fold], -(-(folds - fold) // threads)
            with self._effort.share(1 / rounds_left) as whole:
                with whole.share(0.85) as effort:
                    effort = replace(effort, threads=1, memory=effort.memory // threads)
                    fit = self._method.from_dataset(self._problem, training, self._options, effort)
                    hurried.append(effort.spent)
                return evaluate_rows(
                    self._policy(fit, training), rows[fold_of == fold], whole, self._rng(4, fold)
                )

        results = self._effort.map(run, range(folds))
        done = [fold for fold, result in enumerate(results) if result is not None]
        if len(done) < folds:
            notes.append(f"The time limit left room for {len(done)} of {folds} folds.")
        if any(hurried):
            notes.append("The time limit ended the search in some folds, so `expected` may be off.")
        if not done:
            return None
        return pool(
            [result for result in results if result], np.bincount(fold_of, rows.weights)[done]
        )
