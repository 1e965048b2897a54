"""One evaluation, from a checked request and its table to the result and the CSV of rows."""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from asknext.core.effort import Progress
from asknext.core.rows import Rows
from asknext.core.walks import Walks
from asknext.errors import Refusal
from asknext.formats.builds import is_learnt
from asknext.formats.evaluations.cells import read_classes, read_values
from asknext.formats.evaluations.result import Billed, make_result
from asknext.formats.evaluations.rows_csv import rows_csv
from asknext.formats.evaluations.weights import declared_priors, row_shares
from asknext.formats.schema import Json
from asknext.formats.tables.table import Table
from asknext.formats.to_core import names_of, to_definition
from asknext.formats.versions import Model

_BATCH_CELLS = 1_000_000
_WALKING = 0.1, 0.8  # the fractions of the job between which rows are walked
_PRICE_FIELDS = ("cost", "groups", "cost_after", "outcome_costs")


class Evaluated(NamedTuple):
    result: Json
    rows: bytes


def columns_read(request: Json, models: list[Model]) -> set[str]:
    features = {name for model in models for name in names_of(model.document["features"])}
    return features | ({request["target"], request["weight"]} - {None})


def evaluate(
    request: Json,
    models: list[Model],
    table: Table,
    *,
    on_progress: Callable[[Progress], None],
    started: float,
) -> Evaluated:
    """`models` are the version and, if there is one, the version that it is held against."""
    labels = [read_classes(model.document, table.columns[request["target"]]) for model in models]
    shares, notes = row_shares(models[0].document, table, request["weight"], labels[0])
    billed = []
    stages = np.linspace(*_WALKING, len(models) + 1)
    for place, model in enumerate(models):
        values, own_notes = read_values(model.document, table)
        walks = Walks(model.policy, values)
        waiting = walks.unfinished().tolist()
        fractions = np.linspace(stages[place], stages[place + 1], len(waiting)).tolist()
        for done, row in enumerate(waiting):
            if time.monotonic() > started + request["time_limit"]:
                raise _out_of_time(request["time_limit"], done, len(waiting))
            on_progress(Progress("plan", fractions[done]))
            walks.finish(row)
        rows = Rows(values, labels[place], shares)
        own_notes += _impossible_rows(model, walks, rows)
        notes += [f"For `against`: {note}" if place else note for note in own_notes]
        billed.append(Billed(walks, rows))
    if len(models) == 2:
        notes += _unlike_terms(models[0].document, models[1].document)
    on_progress(Progress("write", _WALKING[1]))
    return Evaluated(make_result(billed, notes), rows_csv(billed))


def _out_of_time(seconds: float, done: int, count: int) -> Refusal:
    return Refusal(
        "timed_out",
        f"{count:,} rows leave the tree and are planned one by one. The time limit of "
        f"{seconds:g} s covered {done:,} of them. Give a longer `time_limit`, or use fewer rows.",
    )


def _impossible_rows(model: Model, walks: Walks, rows: Rows) -> list[str]:
    if is_learnt(model.document):
        return []
    # `posteriors` takes rows that know the same features.
    alike = defaultdict(list)
    for row, asked in enumerate(walks.questions()):
        gaps = [f for f in walks.asked_later.get(row, ()) if np.isnan(rows.values[row, f])]
        alike[frozenset(asked).difference(gaps)].append(row)
    definition, count = to_definition(model.document), 0
    size = 1 + _BATCH_CELLS // (rows.values.shape[1] + len(definition.priors))
    for answered, members in alike.items():
        known = np.isin(np.arange(rows.values.shape[1]), list(answered))
        for start in range(0, len(members), size):
            values = np.where(known, rows.values[members[start : start + size]], np.nan)
            count += int(np.count_nonzero(~definition.posteriors(values).any(axis=1)))
    note = (
        f"Rows with answers that no class of the definition can produce: {count:,}. Classify "
        "refuses such answers. Here each row stops, and is billed for the decision at that point."
    )
    return [note] if count else []


def _unlike_terms(first: Json, other: Json) -> list[str]:
    def prices(problem: Json) -> dict[str, list[object]]:
        return {f["name"]: [f.get(field) for field in _PRICE_FIELDS] for f in problem["features"]}

    ours, theirs, notes = prices(first), prices(other), []
    if any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys()) or any(
        first.get(field) != other.get(field) for field in ("loss", "extra_decisions", "groups")
    ):
        notes.append("The versions declare different prices or losses. Each is billed by its own.")
    if declared_priors(first) != declared_priors(other):
        notes.append("The versions' class priors differ. Both use the first one's row weights.")
    return notes
