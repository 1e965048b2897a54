"""Every method on small and large inputs: what its policy costs, and how long it takes."""

import json
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from asknext.core.policy import Evidence
from asknext.errors import Refusal
from asknext.formats.schema import Json
from asknext.formats.tables.table import Table
from asknext.formats.to_core import to_population
from asknext.formats.versions import Model
from asknext.methods import METHODS
from benchmarks.building import Version, build
from benchmarks.datasets import WIDE_PROBLEM, from_arrays, from_folder, shipped, wide_rows
from benchmarks.printing import Columns, Conditions
from benchmarks.random_definitions import random_definition

VARIANTS = {"state_space": {"algorithm": "B"}, "partition": {"strict": True}}
INTERVIEWS = 30


def _inputs(options: Namespace) -> Iterator[tuple[str, Json, Table | None]]:
    triage = Path(__file__).parents[1] / "tests/problems/chest-pain.json"
    yield "chest-pain", json.loads(triage.read_bytes()), None
    yield "40x8", random_definition(40, 8, seed=11, loss=400).document(), None
    yield "100x1000", random_definition(100, 1000, seed=12, loss=1000).document(), None
    cancer = from_arrays(*shipped("breast_cancer"), dearest=20, loss=500)
    yield "breast_cancer", cancer.problem, cancer.table
    digits = from_arrays(*shipped("digits"), dearest=5, loss=200)
    yield "digits", digits.problem, digits.table
    if not options.only or "wide" in options.only:
        yield "wide", WIDE_PROBLEM, from_arrays(*wide_rows(100_000), 1, 1).table
    for folder in sorted(options.learn.glob("*/problem.json")) if options.learn else ():
        dataset = from_folder(folder.parent)
        yield folder.parent.name, dataset.problem | {"loss": {"default": 500}}, dataset.table


def run(options: Namespace, conditions: Conditions) -> None:
    for label, problem, table in _inputs(options):
        if options.only and label not in options.only:
            continue
        print(f"\n{label}")
        columns = Columns(
            "method", "total", "tests", "nodes", "seconds", "cpu", "step ms", first_width=28
        )
        source = "definition" if table is None else "dataset"
        for name in options.methods or METHODS:
            if source not in METHODS[name].inputs:
                continue
            for variant in [{}, VARIANTS[name]] if name in VARIANTS else [{}]:
                title = " ".join([name, *(k if v is True else v for k, v in variant.items())])
                method = {"name": name, "time_limit": options.time_limit} | variant
                started = time.process_time()
                try:
                    version = build(problem, method, table)
                except Refusal as refusal:
                    print(
                        f"{title}: refused after {time.process_time() - started:.2f} s. {refusal}"
                    )
                    continue
                cpu, report = time.process_time() - started, version.report
                conditions.require(np.isfinite(report["expected"]["total"]), f"{label}, {title}")
                columns.row(
                    title + " (no fold)" * (report["expected"]["basis"] == "training"),
                    f"{report['expected']['total']:.2f}",
                    f"{report['tests_per_case']:.1f}",
                    f"{report['size']['nodes']:,}",
                    f"{version.seconds:.2f}",
                    f"{cpu:.2f}",
                    f"{1000 * _slow_step(version, table):.2f}",
                )


def _slow_step(version: Version, table: Table | None) -> float:
    """The 95th percentile of the processor time of a step, over some whole interviews."""
    model: Model = version.open()
    rng, policy = np.random.default_rng(1), model.policy
    population = to_population(version.problem, table)
    cases = (
        population.sample(INTERVIEWS, policy.problem.emphasis, rng)
        if table is None
        else population[rng.integers(len(population), size=INTERVIEWS)]
    )
    seconds = []
    for values in cases.values:
        asked, feature = policy.problem.no_features(), 0
        while feature >= 0:
            evidence = Evidence(np.where(asked, values, np.nan), asked & np.isnan(values))
            started = time.process_time()
            feature = policy.step(evidence).feature
            seconds.append(time.process_time() - started)
            asked[feature] = True
    return float(np.quantile(seconds, 0.95))
