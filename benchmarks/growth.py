"""How the time and memory of a build grow at ten times the rows."""

import multiprocessing
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from asknext.formats.schema import Json
from asknext.formats.tables.table import Column, Table
from benchmarks import memory, million
from benchmarks.building import build
from benchmarks.datasets import TARGET, WIDE_PROBLEM, wide_rows
from benchmarks.printing import Columns, Conditions

ROWS = 10_000
METHODS = (
    {"name": "auto"},
    {"name": "exact", "max_depth": 3, "intervals": 8, "time_limit": 600},
)


def run(options: Namespace, conditions: Conditions) -> None:
    if options.million:
        million.run(options.rows or million.ROWS, conditions)
        return
    fewer = options.rows or ROWS
    print("50 numeric columns, no folds; `exact` at depth 3, with 8 intervals for each number.")
    print("Each build has a process of its own. `added` is the part of its peak that the table")
    print("and the build add to the loaded program.")
    columns, summary = Columns("method", "rows", "build s", "peak MB", "added MB"), []
    for method in METHODS:
        name, measured = method["name"], []
        for rows in (fewer, 10 * fewer):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
                report, peak, added = child.submit(_measure, method, rows).result()
            seconds = report["seconds"]["total"]
            columns.row(name, rows, f"{seconds:.2f}", f"{peak / 1e6:.0f}", f"{added / 1e6:.0f}")
            finished = name != "exact" or report["objective"]["proven_optimal"]
            conditions.require(finished, f"exact is not proven on {rows} rows")
            measured.append((seconds, peak, added))
        growth = np.divide(measured[1], measured[0])
        summary.append("{}: time {:.1f}x, peak {:.1f}x, added {:.1f}x".format(name, *growth))
    print("\nAt ten times the rows:", *summary, sep="\n")


def _measure(method: Json, rows: int) -> tuple[Json, int, int]:
    loaded = memory.own_peak()
    report = build(WIDE_PROBLEM, method | {"folds": 0}, _table(rows)).report
    peak = memory.own_peak()
    return report, peak, peak - loaded


def _table(rows: int) -> Table:
    """Made without a file, since reading one would have a peak of its own."""
    values, labels = wide_rows(rows)
    columns = [
        Column(feature["name"], "numeric", numbers, None, ())
        for feature, numbers in zip(WIDE_PROBLEM["features"], values.T, strict=True)
    ]
    classes = tuple(f"c{label}" for label in range(labels.max() + 1))
    columns.append(Column(TARGET, "categorical", None, labels.astype(np.int32), classes))
    return Table(rows, {column.name: column for column in columns})
