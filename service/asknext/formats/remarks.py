"""What a report should point out about a policy or a dataset."""

import numpy as np

from asknext.core.definition import Definition
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.formats.rules.findings import AlikeSchema, departures, indistinguishable, on_table
from asknext.formats.rules.table import RuleTable
from asknext.formats.schema import Json
from asknext.formats.tables.unfit import identifies
from asknext.formats.wording import quoted
from asknext.kernels.jit import Ints
from asknext.methods.build import Outcome
from asknext.methods.trial import TIME_RAN_OUT

__all__ = ["AlikeSchema", "on_features", "on_policy", "on_population", "with_findings"]

_HANDS_OVER = "The tree holds the likeliest paths. The rest is planned at request time."
_DEARER = "The policy is expected to cost more than deciding at once, with no tests."
_FEWEST_ROWS, _MOST_CELLS = 30, 500_000


def on_policy(outcome: Outcome) -> list[str]:
    problem, tree = outcome.trial.policy.problem, outcome.trial.policy.tree
    if len(tree) > 1 or tree.hands_over or TIME_RAN_OUT in outcome.trial.notes:
        dearer = outcome.trial.expected.total > outcome.no_features * (1 + 1e-9)
        return [_HANDS_OVER] * tree.hands_over + [_DEARER] * dearer
    decision = quoted(problem.decisions[tree.decision[0]])
    if not np.array_equal(outcome.trial.policy.steering.loss, problem.loss):
        return [f"The policy measures nothing: deciding {decision} met `min_recall` most cheaply."]
    cheapest = problem.first_prices.min()
    why = (
        f"the cheapest test alone costs {cheapest:g}"
        if cheapest >= outcome.no_features
        else "no test was found that lowers this by more than its price"
    )
    return [
        f"The policy measures nothing. Deciding {decision} at once loses "
        f"{outcome.trial.own.total:g} on average, and {why}. "
        "Check that prices and losses are in the same unit."
    ]


def on_population(document: Json, problem: Problem, population: Definition | Rows) -> list[str]:
    if "table" in document:
        return on_table(RuleTable.of(document))
    return on_features(problem, population) if isinstance(population, Rows) else []


def with_findings(document: Json, report: Json) -> Json:
    """The report with what only a table's has."""
    if document.get("table") == "diagnostic":
        return report | {"indistinguishable": indistinguishable(RuleTable.of(document))}
    if document.get("table") == "decision":
        return report | {"notes": report["notes"] + departures(report["recall"])}
    return report


def on_features(problem: Problem, rows: Rows) -> list[str]:
    """Features that a new case would not have, or that would tell nothing about it."""
    # Evenly spread rows will do, and keep this quick on a large table.
    stride, notes = 1 + rows.values.size // _MOST_CELLS, []
    for feature, column in zip(problem.features, rows.values[::stride].T, strict=True):
        measured = ~np.isnan(column)
        values, labels = column[measured], rows.labels[::stride][measured]
        if len(values) < _FEWEST_ROWS:
            continue
        if identifies(feature.name, values, feature.numeric, stride):
            notes.append(
                f"{quoted(feature.name)} looks like an identifier: nearly every row has its own "
                "value. Leave it out of `features`."
            )
        elif _gives_away(np.unique(values, return_inverse=True)[1], labels, feature.numeric):
            notes.append(
                f"{quoted(feature.name)} looks like a copy of the target: alone it gives the class "
                "of nearly every row. Leave it out if a new case would not have it."
            )
    return notes


def _gives_away(value_of: Ints, labels: Ints, ordered: bool) -> bool:
    classes, sizes = int(labels.max()) + 1, np.bincount(labels)
    cells, counts = np.unique(value_of * classes + labels, return_counts=True)
    by_value = np.lexsort((counts, cells // classes))
    commonest = by_value[np.diff(cells[by_value] // classes, append=-1) != 0]
    # With a rule for each of many values, any feature would seem to give the class.
    rules = np.count_nonzero(np.diff(cells[commonest] % classes)) + 1 if ordered else len(commonest)
    errors, guessing_errors = len(labels) - counts[commonest].sum(), len(labels) - sizes.max()
    return bool(
        errors < 0.01 * guessing_errors
        and rules <= max(guessing_errors / 10, np.count_nonzero(sizes))
    )
