"""Keep recall floors for callers who bring answers that the tree did not ask for.

Losses that just meet a floor on the tree can miss it when more is known for free, since cases that
the tree would have named to be safe are then let go. So re-planning gets losses that are raised
until the floors hold for such callers too. The tree stays as it is.
"""

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.policy import Policy
from asknext.core.rows import Rows
from asknext.kernels.jit import Floats, FloatTable
from asknext.methods.trial import Trial, Trials

# The share of the answers that is volunteered, and how many cases of a class try that.
_REGIMES = ((1.0, 1_500), (0.5, 300))
_FACTOR, _MOST_RAISES = 1.6, 12
_DRAWN_CASES = 20_000
_NOT_SHOWN = "Volunteered answers are not known to keep the floors of `min_recall`: {}."


def hold_for_volunteers(
    trials: Trials, trial: Trial, floors: Floats, effort: Effort
) -> tuple[Trial, tuple[str, ...]]:
    policies = [fold.policy for fold in trial.folds] or [trial.policy]
    problem, loss, notes = trials.problem, trial.policy.steering.loss, tuple[str, ...]()
    cases = _cases(trials, trial, floors)
    with effort.share(0.7) as part:
        for _ in range(_MOST_RAISES):
            steered = [trials.resteered(policy, loss) for policy in policies]
            missed = [
                label
                for label in np.flatnonzero(floors).tolist()
                if not _holds(trials, steered, cases, label, floors[label], part)
            ]
            if part.spent:
                notes = (_NOT_SHOWN.format("the time limit ended that check"),)
            if part.spent or not missed:
                break
            loss = _raised(loss, missed, problem.regrets.max() or 1)
        else:
            notes = (_NOT_SHOWN.format("no losses were found that do"),)
    if loss is trial.policy.steering.loss:
        return trial, notes
    note = "Re-planning gives missing a class a higher loss, so that `min_recall` holds for it too."
    return trials.rebilled(trial, loss, effort), (note, *notes)


def _raised(loss: FloatTable, labels: list[int], usual: float) -> FloatTable:
    loss = loss.copy()
    for label in labels:
        wrong = np.arange(loss.shape[1]) != label
        excess = loss[label, wrong].mean() - loss[label, label]
        loss[label, wrong] += (_FACTOR - 1) * (excess if excess > 0 else usual)
    return loss


def _cases(trials: Trials, trial: Trial, floors: Floats) -> list[Rows]:
    """For each policy, cases that it has not seen."""
    population = trials.population
    if isinstance(population, Rows):
        return [population[fold.held_out] for fold in trial.folds] or [population]
    wanted = (floors > 0) / np.maximum(population.priors, 1e-200)
    count = min(_DRAWN_CASES, 5_000_000 // len(trials.problem.features))
    return [population.sample(count, wanted, trials.options.rng("volunteers"))]


def _holds(
    trials: Trials,
    policies: list[Policy],
    cases: list[Rows],
    label: int,
    floor: float,
    effort: Effort,
) -> bool:
    rng = trials.options.rng(f"volunteers of {label}")
    for share, most in _REGIMES:
        found, weights = [], []
        for policy, rows in zip(policies, cases, strict=True):
            for row in rng.permutation(np.flatnonzero(rows.labels == label))[: most // len(cases)]:
                if effort.spent:
                    return True
                given = np.less(rng.random(len(rows.values[row])), share)
                found.append(policy.interview(rows.values[row], given)[1] == label)
                weights.append(rows.weights[row])
        if found and np.average(found, weights=weights) < floor - _chance(
            trials, floor, len(found)
        ):
            return False
    return True


def _chance(trials: Trials, floor: float, count: int) -> float:
    """A definition's cases are drawn, so they may fall one standard error short."""
    drawn = isinstance(trials.population, Definition)
    return float(np.sqrt(floor * (1 - floor) / count)) * drawn + 1e-9
