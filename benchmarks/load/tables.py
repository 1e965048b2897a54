"""The results as Markdown, and the targets that they must meet."""

from statistics import median

import numpy as np

from benchmarks.load.replanning import KINDS, SUBJECTS
from benchmarks.load.workloads import Workload
from benchmarks.printing import Conditions, markdown

MOST_REPLANNED = 100  # times bare Flask, at the 95th percentile
LEAST_LEAD_IN_LOOKUPS = 10


def mean_cpu(load: Workload, connections: int = 1) -> float:
    return median(block.cpu for block in load.blocks[connections])


def _ratio(load: Workload, other: Workload, connections: int = 1) -> float:
    pairs = zip(load.blocks[connections], other.blocks[connections], strict=True)
    return median(own.cpu / others.cpu for own, others in pairs)


def print_means(loads: list[Workload], connections: int, conditions: Conditions) -> None:
    bare = loads[0]
    print("\nServer CPU per request, one at a time. Medians over the rounds. PostgreSQL's own")
    print("processes are not counted.")
    rows = [[x.name, f"{1e6 * mean_cpu(x):.0f}", f"{_ratio(x, bare):.2f}"] for x in loads]
    markdown(["Request", "CPU, µs", "Times bare Flask"], rows)

    print(f"\nWith {connections} connections, each sending as fast as it is answered.")
    rows = []
    for load in loads:
        blocks = load.blocks[connections]
        latencies = np.concatenate([block.latencies for block in blocks])
        rate = median(block.rate for block in blocks)
        times = (f"{1000 * each:.1f}" for each in np.percentile(latencies, [50, 95, 99]))
        rows.append([load.name, f"{_ratio(load, bare, connections):.2f}", f"{rate:,.0f}", *times])
    headings = ["Request", "CPU, times bare Flask", "Requests a second"]
    markdown([*headings, "p50, ms", "p95, ms", "p99, ms"], rows)
    for load in loads:
        if load.most:
            ratio = _ratio(load, bare)
            conditions.require(ratio <= load.most, f"{load.name}: {ratio:.2f} times bare Flask")


def print_lookups(lookups: list[Workload], conditions: Conditions) -> None:
    *ours, mlflow = lookups
    leads = {load.name: _ratio(mlflow, load) for load in ours}
    rows = [[name, f"{lead:.1f}"] for name, lead in leads.items()]
    markdown(["Request", "MLflow's CPU over ours"], rows)
    lead = leads[ours[0].name]
    conditions.require(lead >= LEAST_LEAD_IN_LOOKUPS, f"{ours[0].name}: a lead of only {lead:.1f}")


def print_replanned(
    seconds: dict[tuple[str, str], list[float]], bare: float, conditions: Conditions
) -> None:
    counts = [len(each) for each in seconds.values()]
    print(f"\nRe-planned steps, {min(counts)} to {max(counts)} different ones in each cell: CPU as")
    print("a multiple of bare Flask's mean, at the 95th percentile (and the median).")
    tails = {cell: np.percentile(each, 95) / bare for cell, each in seconds.items()}
    rows = [
        [name, *(f"{tails[name, k]:.0f} ({median(seconds[name, k]) / bare:.0f})" for k in KINDS)]
        for name in SUBJECTS
    ]
    markdown(["Problem", *KINDS], rows)
    for (name, kind), tail in tails.items():
        if kind != "explain":
            conditions.require(tail <= MOST_REPLANNED, f"{name}, {kind}: {tail:.0f} times at p95")
