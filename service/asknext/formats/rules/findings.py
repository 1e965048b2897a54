"""What a report says about a table: which rows it read, and what they leave open."""

from collections.abc import Iterator
from itertools import chain, combinations, groupby, islice

import numpy as np
from marshmallow import Schema, fields

from asknext.formats.rules.overlap import TooIntricate
from asknext.formats.rules.table import RuleTable
from asknext.formats.schema import Flag, Json, Text, Whole, about
from asknext.formats.wording import listed, quoted

MOST_PAIRS = 1_000
_PAIRS_IN_NOTES, _RUNS_IN_NOTES = 10, 20


class AlikeSchema(Schema):
    classes = fields.List(Text(), required=True, metadata=about("Two.", ["leak", "air lock"]))
    rows = fields.List(
        Whole(), required=True, metadata=about("A row of each that one case can fit.", [4, 9])
    )
    always = Flag(
        required=True,
        metadata=about("Their rows are the same. If false, some results do tell them apart."),
    )


def indistinguishable(table: RuleTable) -> list[Json]:
    """Classes with the same rows first, and then those whose rows only overlap."""
    pairs: dict[frozenset[str], Json] = {}
    for always, found in ((True, _twins(table)), (False, table.clashes(once_a_pair=True))):
        for places in islice(found, MOST_PAIRS):
            classes, rows = ([table.rows[at][key] for at in places] for key in ("class", "row"))
            pairs.setdefault(
                frozenset(classes), {"classes": classes, "rows": rows, "always": always}
            )
    return list(pairs.values())[:MOST_PAIRS]


def _twins(table: RuleTable) -> Iterator[tuple[int, int]]:
    """For each two classes that have the same rows, the places of one such row in both."""
    places: dict[str, dict[bytes, int]] = {}
    for at, cells in enumerate(np.hstack([column.allowed for column in table.columns])):
        places.setdefault(table.rows[at]["class"], {}).setdefault(cells.tobytes(), at)
    if table.otherwise:
        places.pop(table.otherwise["class"], None)
    alike: dict[frozenset[bytes], list[int]] = {}
    for own in places.values():
        alike.setdefault(frozenset(own), []).append(own[min(own)])
    return chain.from_iterable(combinations(rows, 2) for rows in alike.values())


def on_table(table: RuleTable) -> list[str]:
    if table.problem["table"] == "decision":
        return [_rows_read(table), *_gaps(table)]
    pairs = indistinguishable(table)
    notes = [_rows_read(table), *map(_alike, pairs[:_PAIRS_IN_NOTES])]
    if len(pairs) > _PAIRS_IN_NOTES:
        count = f"the first {MOST_PAIRS:,}" if len(pairs) == MOST_PAIRS else f"all {len(pairs)}"
        notes.append(f"`indistinguishable` lists {count} such pairs.")
    return notes


def departures(recall: dict[str, float | None]) -> list[str]:
    missed = [name for name, share in recall.items() if share is not None and share < 1 - 1e-12]
    note = (
        f"The policy does not always apply the rules for {listed(missed)}. The default method "
        "departs from a rule where the tests cost more than the loss: raise `loss` to prevent it."
    )
    return [note] if missed else []


def _rows_read(table: RuleTable) -> str:
    """An upload skips what looks like a heading or a total, and that may have been a rule."""
    numbers = [row["row"] for row in table.problem["rows"]]
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    spans = [f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs]
    spans[_RUNS_IN_NOTES:] = ["and more"] * (len(spans) > _RUNS_IN_NOTES)
    return f"Read {len(numbers):,} rows as a {table.problem['table']} table: {', '.join(spans)}."


def _alike(pair: Json) -> str:
    (one, other), (first, second) = map(quoted, pair["classes"]), pair["rows"]
    if pair["always"]:
        return f"No test can tell {one} from {other}: rows {first} and {second} are alike."
    return f"No test is sure to tell {one} from {other}: a case can fit rows {first} and {second}."


def _gaps(table: RuleTable) -> list[str]:
    try:
        box = None if table.otherwise else next(table.overlaps.uncovered(), None)
    except TooIntricate:
        found = "The rules are too intricate to tell whether they cover every case."
    else:
        if box is None:
            return []
        found = f"No rule covers some cases, as when {table.example(box)}."
    return [
        f"{found} Uncovered cases are taken never to occur: one may get another rule's decision, "
        "or `contradictory_answers` if the answers show it. To give them an action, add a row "
        "that says else."
    ]
