"""A problem's `rows`, read as sets of results and then as a population."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from asknext.core.mixture import Banded, Mixture, Tabulated
from asknext.errors import Fault, Refusal
from asknext.formats.rules.columns import Column, describe, read_column
from asknext.formats.rules.faults import MAX_ENTRIES, Cells, stop_at, too_large
from asknext.formats.rules.overlap import Box, Overlaps, TooIntricate
from asknext.formats.schema import MAX_FAULTS, Json, refusal
from asknext.formats.tables.table import MAX_RULE_CELLS, MAX_RULES
from asknext.kernels.jit import Floats, FloatTable, Ints


@dataclass(frozen=True, eq=False)
class RuleTable:
    problem: Json
    rows: list[Json]  # without the `else` row, like the columns
    columns: list[Column]

    @classmethod
    def of(cls, problem: Json) -> "RuleTable":
        """Of a problem that is filled in. Refuses the cells that it cannot read."""
        rows = [row for row in problem["rows"] if not row.get("else")]
        columns: list[Column] = []
        faults: list[Fault] = []
        width = len(problem["classes"]) + len(problem.get("extra_decisions", ()))
        for place, feature in enumerate(problem["features"]):
            try:
                columns.append(read_column(feature, place, Cells(rows, place, feature["name"])))
                width += len(columns[-1].marks)
            except Refusal as refused:
                faults += refused.faults
            if len(rows) * width > MAX_ENTRIES:
                detail = f"Its rows times its outcomes, bands and decisions pass {MAX_ENTRIES:,}."
                raise refusal([too_large(detail)])
            if len(faults) >= MAX_FAULTS:
                break
        stop_at(faults)
        return cls(problem, rows, columns)

    @cached_property
    def otherwise(self) -> Json | None:
        return next((row for row in self.problem["rows"] if row.get("else")), None)

    @cached_property
    def overlaps(self) -> Overlaps:
        return Overlaps([column.allowed for column in self.columns])

    def _labels(self, rows: list[Json]) -> Ints:
        at = {label["name"]: place for place, label in enumerate(self.problem["classes"])}
        return np.array([at[row["class"]] for row in rows], dtype=np.int64)

    def clashes(self, *, once_a_pair: bool = False) -> Iterator[tuple[int, int]]:
        """Rows, by place, that differ in class though some case fits both."""
        return self.overlaps.across_classes(self._labels(self.rows), once_a_pair)

    def shared_case(self, first: int, second: int) -> Box:
        both = (column.allowed[first] & column.allowed[second] for column in self.columns)
        return {f: np.flatnonzero(own).tolist() for f, own in enumerate(both) if not own.all()}

    def example(self, box: Box) -> str:
        """A case in a box, in words."""
        features = self.problem["features"]
        parts = [describe(features[f], self.columns[f], box[f][0]) for f in sorted(box)]
        return " and ".join(parts) or "anything is measured"

    @cached_property
    def leftovers(self) -> list[Box]:
        """What the `else` row stands for."""
        if self.otherwise is None:
            return []
        width = sum(len(column.marks) for column in self.columns) + len(self.problem["classes"])
        most = min(MAX_RULES, MAX_RULE_CELLS // len(self.columns), MAX_ENTRIES // width)
        room, row = max(most - len(self.rows), 0), self.otherwise["row"]
        with suppress(TooIntricate):
            if 0 < len(boxes := list(islice(self.overlaps.uncovered(), room + 1))) <= room:
                return boxes
            if not boxes:
                detail = f"Row {row} never applies: the others cover every case. Remove it."
                raise refusal([Fault(("table",), detail)])
        detail = f"What row {row} stands for is too intricate to write as {room:,} more rows."
        raise refusal([too_large(detail)])

    def _weights(self, rows: list[Json]) -> Floats:
        if "weight" in rows[0]:
            return np.array([row["weight"] for row in rows], dtype=np.float64)
        if self.problem["table"] == "decision":
            return np.ones(len(rows))
        sizes = Counter(row["class"] for row in rows)
        return np.array([1 / sizes[row["class"]] for row in rows])

    def _chances(self, feature: int) -> tuple[FloatTable, Floats]:
        """[row or leftover, result], and the share of all results that each leftover allows."""
        column = self.columns[feature]
        rest = np.zeros((len(self.leftovers), len(column.marks)), np.bool_)
        for allowed, box in zip(rest, self.leftovers, strict=True):
            allowed[box.get(feature, slice(None))] = True
        weights = np.concatenate([column.allowed, rest]) * column.weights
        totals = weights.sum(axis=1)
        return weights / totals[:, None], totals[len(self.rows) :] / column.weights.sum()

    def population(self) -> Tabulated:
        rows = [*self.rows, self.otherwise] if self.otherwise else self.rows
        labels, weights = self._labels(rows), self._weights(rows)
        tables, sizes = zip(*map(self._chances, range(len(self.columns))), strict=True)
        if self.otherwise:
            logs = np.log(sizes).sum(axis=0)
            # However small, a box must stay possible.
            volumes = np.exp(np.maximum(logs - logs.max(), -100))
            labels = np.append(labels[:-1], np.full(len(volumes), labels[-1]))
            weights = np.append(weights[:-1], weights[-1] * volumes / volumes.sum())
        classes, order = self.problem["classes"], np.argsort(labels, kind="stable")
        totals = np.bincount(labels, weights, len(classes))
        priors = np.array([c.get("prior", t) for c, t in zip(classes, totals, strict=True)], float)
        columns = tuple(
            Banded((feature,), column.marks, table[order])
            for feature, (column, table) in enumerate(zip(self.columns, tables, strict=True))
        )
        mixture = Mixture(columns, labels[order], (weights / totals[labels])[order], len(classes))
        return Tabulated.of(priors / priors.sum(), mixture)
