"""`exact` on definitions, beside the dynamic programme in NumPy."""

import math
import time
from argparse import Namespace

from benchmarks.building import build
from benchmarks.peers import lattice
from benchmarks.printing import Columns, Conditions
from benchmarks.random_definitions import random_definition
from benchmarks.serving import warm_service
from benchmarks.timing import HEADINGS, LEGEND, ROUNDING, print_ratios, time_exact

CLASSES = 8
SEEDS = (0, 1)


def run(options: Namespace, conditions: Conditions) -> None:
    print(f"{options.features} binary features, {CLASSES} classes. {LEGEND}")
    columns, runs = Columns("seed", "NumPy s", *HEADINGS, "NumPy cost", "asknext cost"), []
    with warm_service() as service:
        for seed in SEEDS:
            definition = random_definition(options.features, CLASSES, seed)
            started = time.perf_counter()
            optimum = lattice.least_cost(*definition)
            seconds = time.perf_counter() - started
            ours = time_exact(service, definition.document())
            costs = f"{optimum:.6f}", f"{ours.cost:.6f}"
            columns.row(str(seed), f"{seconds:.2f}", *ours.cells(seconds), *costs)
            equal = math.isclose(ours.cost, optimum, rel_tol=ROUNDING)
            conditions.require(equal, f"the optima of seed {seed} differ")
            conditions.require(ours.proven, f"seed {seed} is not proven")
            runs.append((seconds, ours))
    print()
    print_ratios(runs)

    more = options.features + 2
    larger = build(random_definition(more, CLASSES, SEEDS[0]).document(), {"name": "exact"})
    proven = larger.report["objective"]["proven_optimal"]
    print(f"{more} features: {'proven' if proven else 'not proven'} in {larger.seconds:.2f} s")
    conditions.require(proven, f"{more} features are not proven within the default time limit")
