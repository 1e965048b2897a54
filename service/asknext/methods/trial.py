"""Run a method once and evaluate what it finds, sharing the time between the two."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.evaluator import Evaluation, evaluate_definition, evaluate_rows, pool
from asknext.core.policy import Policy
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.jit import Flags, Floats, FloatTable
from asknext.methods.datasets.binning import thinned
from asknext.methods.datasets.planner import PLANNING_ROWS, SamplePlanner
from asknext.methods.definitions.planner import DefinitionPlanner
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options
from asknext.methods.planners import dataset_planner

# A fold's tree that time left so many times smaller than the stored one says nothing about it.
_STUNTED = 2
_FEW_FOLLOWED = 100
_ROUGH = "So few rows were followed that `expected` may be far off. Raise `time_limit`."
TIME_RAN_OUT = "The time limit ended the search. A longer one may find a cheaper policy."


@dataclass(frozen=True, eq=False)
class Fold:
    policy: Policy
    held_out: Flags


@dataclass(frozen=True)
class Trial:
    policy: Policy
    fit: Fit
    own: Evaluation  # on the definition, or on the training rows
    expected: Evaluation
    basis: str
    search_seconds: float
    notes: tuple[str, ...]
    folds: tuple[Fold, ...] = ()

    @property
    def objective(self) -> float:
        return self.own.total if self.fit.cost is None else self.fit.cost


@dataclass(frozen=True)
class Trials:
    """The method chooses by the `loss` that a trial is given. Bills are always the problem's."""

    problem: Problem
    population: Definition | Rows
    method: Method[Any]
    options: Options
    on_stage: Callable[[str, float], None]

    @property
    def priors(self) -> Floats:
        if isinstance(self.population, Rows):
            return self.population.priors(len(self.problem.classes))
        return self.population.priors

    def run(self, loss: FloatTable, effort: Effort) -> Trial:
        steering = replace(self.problem, loss=loss)
        if isinstance(self.population, Rows):
            return self._on_dataset(steering, self.population, effort)
        return self._on_definition(steering, self.population, effort)

    def resteered(self, policy: Policy, loss: FloatTable) -> Policy:
        """The same tree, with a planner that chooses by other losses."""
        steering, planner = replace(self.problem, loss=loss), policy.planner
        if isinstance(planner, SamplePlanner):
            planner = dataset_planner(steering, policy.tree, planner.sample, policy.rule)
        else:
            assert isinstance(self.population, Definition)
            planner = DefinitionPlanner(steering, self.population)
        return replace(policy, steering=steering, planner=planner)

    def rebilled(self, trial: Trial, loss: FloatTable, effort: Effort) -> Trial:
        """Gaps and hand-overs go to the planner, so its losses show in the bills."""
        policy, rows, rng = self.resteered(trial.policy, loss), self.population, self.options.rng
        if isinstance(rows, Definition):
            own = evaluate_definition(policy, rows, effort, rng("evaluate"))
            return replace(trial, policy=policy, own=own, expected=own)
        own, billed = evaluate_rows(policy, rows, effort, rng("evaluate")), {}
        for fold in trial.folds:
            theirs, held_out = self.resteered(fold.policy, loss), rows[fold.held_out]
            billed[fold] = evaluate_rows(theirs, held_out, effort, rng("fold"))
        return replace(trial, policy=policy, own=own, expected=_pooled(billed, rows) or own)

    def _search(
        self, search: Callable[[Effort], Fit], effort: Effort, share: float
    ) -> tuple[Fit, float, tuple[str, ...]]:
        self.on_stage("search", 0.0)
        began = time.monotonic()
        with effort.share(share) as part:
            fit = search(part)
        notes = fit.notes
        if (part.spent or fit.hurried) and not fit.proven:
            notes += (TIME_RAN_OUT,)
        return fit, time.monotonic() - began, notes

    def _on_definition(self, steering: Problem, definition: Definition, effort: Effort) -> Trial:
        fit, seconds, notes = self._search(
            lambda part: self.method.fit(steering, definition, self.options, part),
            effort,
            0.9,
        )
        self.on_stage("evaluate", 0.8)
        planner = DefinitionPlanner(steering, definition)
        policy = Policy(self.problem, steering, fit.tree, planner, fit.rule)
        own = evaluate_definition(policy, definition, effort, self.options.rng("evaluate"))
        basis = "exact" if own.standard_error is None else "simulated"
        return Trial(policy, fit, own, own, basis, seconds, notes)

    def _on_dataset(self, steering: Problem, rows: Rows, effort: Effort) -> Trial:
        folds = min(self.options.folds, len(rows))
        fit, seconds, notes = self._search(
            lambda part: self.method.fit(steering, rows, self.options, part),
            effort,
            0.45 if folds > 1 else 0.95,
        )
        self.on_stage("evaluate", 1 / (folds + 2))
        policy = self._policy(steering, fit)
        with effort.share(0.2 if folds > 1 else 1) as part:
            own = evaluate_rows(policy, rows, part, self.options.rng("evaluate"))
        billed: dict[Fold, Evaluation] = {}
        if folds > 1:
            needed = 0.0 if fit.repeat else seconds
            billed, fold_notes = self._cross_validate(steering, rows, folds, fit, needed, effort)
            notes += fold_notes
        expected = _pooled(billed, rows)
        if share := (expected or own).estimated_share:
            notes += (
                f"{share:.0%} of the rows leave the stored tree and were not followed one by one. "
                "Their cost is estimated from a sample of such rows.",
            )
            if (1 - share) * len(rows) < _FEW_FOLLOWED:
                notes += (_ROUGH,)
        basis = "training" if expected is None else "cross_validated"
        return Trial(policy, fit, own, expected or own, basis, seconds, notes, tuple(billed))

    def _policy(self, steering: Problem, fit: Fit) -> Policy:
        assert fit.sample is not None
        sample = thinned(fit.sample, PLANNING_ROWS, self.options.rng("thin"))
        planner = dataset_planner(steering, fit.tree, sample, fit.rule)
        return Policy(self.problem, steering, fit.tree, planner, fit.rule)

    def _cross_validate(
        self,
        steering: Problem,
        rows: Rows,
        folds: int,
        stored: Fit,
        search_seconds: float,
        effort: Effort,
    ) -> tuple[dict[Fold, Evaluation], tuple[str, ...]]:
        """Folds share the time left. Haste would bias them, so fewer are run instead."""
        fold_of, threads = rows.folds(folds, self.options.rng("folds")), min(effort.threads, folds)
        each = Effort(effort.deadline, effort.memory // threads, memo=effort.memo)
        hurried = []

        def search(training: Rows, part: Effort) -> Fit:
            if stored.repeat:
                return stored.repeat(training, part)
            return self.method.fit(steering, training, self.options, part)

        def run(fold: int) -> tuple[Fold, Evaluation] | None:
            if (left := effort.seconds_left) <= search_seconds / 2:
                return None
            self.on_stage("cross_validate", (fold + 2) / (folds + 2))
            training, held_out = rows[fold_of != fold], rows[fold_of == fold]
            equal_share = left / math.ceil((folds - fold) / threads)
            with each.within(min(max(equal_share, search_seconds), left)) as whole:
                with whole.share(0.85) as part:
                    fit = search(training, part)
                    if part.spent and _STUNTED * len(fit.tree) < len(stored.tree):
                        return None
                    hurried.append(part.spent or fit.hurried)
                policy, rng = self._policy(steering, fit), self.options.rng(f"fold {fold}")
                return Fold(policy, fold_of == fold), evaluate_rows(policy, held_out, whole, rng)

        results = dict(result for result in effort.map(run, range(folds)) if result)
        notes: tuple[str, ...] = ()
        if len(results) < folds:
            notes += (f"The time limit left room for {len(results)} of {folds} folds.",)
        if any(hurried):
            notes += ("The time limit ended the search in some folds, so `expected` may be off.",)
        return results, notes


def _pooled(billed: dict[Fold, Evaluation], rows: Rows) -> Evaluation | None:
    weights = np.array([rows.weights[fold.held_out].sum() for fold in billed])
    return pool(list(billed.values()), weights) if billed else None
