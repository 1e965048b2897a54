"""Meet floors on recall, by adding to the loss of missing a class until its floor holds.

Each extra loss moves on a log scale: up while its floor is missed, down while it is met, in steps
that halve at every turn. The cheapest policy that meets all the floors on the way is kept.
"""

from dataclasses import replace

import numpy as np

from asknext.core.effort import Effort
from asknext.errors import Refusal
from asknext.kernels.jit import Floats
from asknext.methods.trial import Trial, Trials
from asknext.methods.volunteers import hold_for_volunteers

_MOST_TRIALS = 60
_FIRST_STEP = np.log(4)
# Recall on folds is noisy, so a finer search would only fit the noise.
_FINEST_STEP = {"exact": 0.002, "simulated": 0.05, "cross_validated": 0.1, "training": 0.1}
_LARGEST_EXTRA = 1e6  # times the first
_SLACK = 1e-9
# As one loss rises, the best policy can jump from missing the floor to always naming that class.
# Scaling up all losses makes tests more attractive, and brings out the policies in between.
_SCALES, _NEAR = (1.0, 1.5, 2.5, 4.0, 0.7), 0.97


def _shortfall(trial: Trial, floors: Floats) -> Floats:
    """A dataset's tree is judged on held-out folds, and must hold up on its own rows as well."""
    recall = np.minimum(trial.expected.recall, trial.own.recall)
    return np.asarray(np.maximum(floors - _SLACK - np.nan_to_num(recall), 0))


def meet_floors(trials: Trials, floors: Floats, effort: Effort) -> Trial:
    """`floors` has an entry for every class, zero where there is none."""
    if (absent := np.flatnonzero((floors > 0) & (trials.priors == 0))).size:
        name = trials.problem.classes[absent[0]]
        detail = (
            f"`min_recall` names {name!r}, which has no rows or a prior of 0. Remove that floor."
        )
        raise Refusal("floors_not_met", detail)
    with effort.share(0.75) as part:
        trial = _cheapest_that_meets(trials, floors, replace(part, memo={}))
    trial, notes = hold_for_volunteers(trials, trial, floors, effort)
    return replace(trial, notes=(*trial.notes, *notes))


def _cheapest_that_meets(trials: Trials, floors: Floats, effort: Effort) -> Trial:
    search = _Search(trials, floors, effort)
    for scale in _SCALES:
        search.sweep(scale)
        if search.best is None or search.out_of_time:
            break
        # Looking for a saving that is smaller than the estimate's noise would only fit the noise.
        best = search.best.expected
        near = min(best.total * _NEAR, best.total - (best.standard_error or 0))
        if search.cheapest_possible > near:
            break
    if search.best is None:
        raise _not_met(search.nearest, floors, search.out_of_time)
    if np.array_equal(search.best.policy.steering.loss, trials.problem.loss):
        return search.best
    note = "Missing a class was given a higher loss to meet `min_recall`. The costs here use yours."
    fit = replace(search.best.fit, cost=None, lower_bound=search.bound, proven=False)
    return replace(search.best, fit=fit, notes=(*search.best.notes, note))


class _Search:
    def __init__(self, trials: Trials, floors: Floats, effort: Effort) -> None:
        self._trials, self._floors, self._effort = trials, floors, effort
        self._tried: list[Trial] = []
        self.best: Trial | None = None
        self.bound: float | None = None

    @property
    def nearest(self) -> Trial:
        return min(self._tried, key=lambda trial: _shortfall(trial, self._floors).max())

    @property
    def cheapest_possible(self) -> float:
        """The bound, or else the cost of the policy that missed the floors most narrowly."""
        missing = [trial for trial in self._tried if _shortfall(trial, self._floors).any()]
        if not missing:
            return np.inf
        nearest = min(missing, key=lambda trial: _shortfall(trial, self._floors).max())
        return self.bound if self.bound and nearest.basis == "exact" else nearest.expected.total

    @property
    def out_of_time(self) -> bool:
        needed = max(0.1 * self._trials.options.time_limit, self._tried[-1].search_seconds)
        return self._effort.seconds_left < needed

    def _try(self, scale: float, extra: Floats) -> Trial:
        problem = self._trials.problem
        loss = scale * problem.loss + extra[:, None] * (1 - np.eye(*problem.loss.shape))
        with self._effort.share(0.25) as part:
            # Its costs include the extra losses, so they are not for showing.
            trial = self._trials.run(loss, replace(part, improved=Effort.improved))
        self._tried.append(trial)
        if scale == 1 and trial.fit.lower_bound is not None:
            allowed_misses = self._trials.priors * (1 - self._floors)
            self.bound = max(
                self.bound or 0.0, trial.fit.lower_bound - float(extra @ allowed_misses)
            )
        cheaper = self.best is None or trial.expected.total < self.best.expected.total
        if cheaper and not _shortfall(trial, self._floors).any():
            self.best = trial
            self._effort.improved(trial.own.total, self.bound)
        return trial

    def sweep(self, scale: float) -> None:
        problem, met_once = self._trials.problem, False
        prices = problem.first_prices
        first = np.where(problem.regrets > 0, problem.regrets, prices.max() or 1)
        extra, last_turn = np.zeros((2, len(first)))
        step = np.full(len(first), _FIRST_STEP)
        for _ in range(_MOST_TRIALS):
            trial = self._try(scale, extra)
            missed = _shortfall(trial, self._floors) > 0
            met_once |= not missed.any()
            turn = np.where(missed, 1.0, -1.0) * (extra > 0)
            step, last_turn = np.where(turn * last_turn < 0, step / 2, step), turn
            if not met_once:
                # Floors that pull against each other are met only by raising them all.
                turn, step = np.maximum(turn, 0), np.maximum(step, _FIRST_STEP / 16)
            extra = np.where(missed & (extra == 0), first, extra * np.exp(turn * step))
            settled = (
                met_once and ((step < _FINEST_STEP[trial.basis]) | (extra < 1e-3 * first)).all()
            )
            if settled or (extra > _LARGEST_EXTRA * first).any() or self.out_of_time:
                return


def _not_met(nearest: Trial, floors: Floats, out_of_time: bool) -> Refusal:
    recall = floors - _shortfall(nearest, floors)
    reached = ", ".join(
        f"{nearest.policy.problem.classes[label]!r} {recall[label]:.4f} against {floors[label]:g}"
        for label in np.flatnonzero(recall < floors)
    )
    remedy = "Raise `time_limit`, or lower" if out_of_time else "Add a better feature, or lower"
    return Refusal(
        "floors_not_met",
        f"No policy was found that meets `min_recall`. The nearest reached {reached}. "
        f"{remedy} the floors.",
    )
