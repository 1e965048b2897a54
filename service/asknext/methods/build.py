"""One build from start to end, with its progress."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from asknext.core.definition import Definition
from asknext.core.effort import Effort, Progress
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.kernels.jit import Floats
from asknext.methods import baselines
from asknext.methods.floors import meet_floors
from asknext.methods.method import Method
from asknext.methods.options import Options
from asknext.methods.trial import Trial, Trials


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    no_features: float
    all_features: float


class _Reporter:
    def __init__(self, effort: Effort, limit: float, send: Callable[[Progress], None]) -> None:
        self._effort, self._limit, self._send = effort, limit, send
        self._progress = Progress("prepare", 0.0)

    def stage(self, stage: str, fraction: float) -> None:
        """The fraction is that of the stages or of the time limit, whichever is further on."""
        used = 1 - self._effort.seconds_left / self._limit
        fraction = min(max(self._progress.fraction, fraction, used), 0.99)
        self._progress = self._progress._replace(stage=stage, fraction=fraction)
        self._send(self._progress)

    def improved(self, cost: float, bound: float | None) -> None:
        self._progress = self._progress._replace(best_cost=cost, lower_bound=bound)
        self.stage(self._progress.stage, 0.0)


def build(
    problem: Problem,
    population: Definition | Rows,
    floors: Floats,
    method: Method[Any],
    options: Options,
    effort: Effort,
    on_progress: Callable[[Progress], None],
) -> Outcome:
    reporter, rng = _Reporter(effort, options.time_limit, on_progress), options.rng("baselines")
    effort = replace(effort, improved=reporter.improved)
    if isinstance(population, Rows):
        bill, loss = baselines.all_features_of_rows(problem, population, rng)
    else:
        bill, loss = baselines.all_features_of_definition(problem, population, rng)
    trials = Trials(problem, population, method, options, reporter.stage)
    if floors.any():
        # Floors are judged on folds, so those cannot be skipped.
        options = replace(options, folds=options.folds or Options.folds)
        trials = replace(trials, options=options, on_stage=lambda *_: reporter.stage("floors", 0))
        trial = meet_floors(trials, floors, effort)
    else:
        trial = trials.run(problem.loss, effort)
    reporter.improved(trial.objective, trial.fit.lower_bound)
    # Whoever measures everything can still decide as this policy does.
    everything = bill + (min(loss, trial.expected.loss) if isinstance(population, Rows) else loss)
    return Outcome(trial, baselines.no_features(problem, trials.priors), everything)
