"""`exact` and STreeD on the same rows, prices and depth."""

from collections.abc import Iterable

from asknext.formats.to_core import to_problem, to_rows
from benchmarks.building import check
from benchmarks.datasets import Dataset
from benchmarks.peers import streed
from benchmarks.printing import Columns, Conditions
from benchmarks.serving import warm_service
from benchmarks.timing import HEADINGS, LEGEND, ROUNDING, print_ratios, time_exact

COUNTED_FROM_SECONDS = 1


def compare(
    cases: Iterable[tuple[str, Dataset, int]], limit: float, conditions: Conditions
) -> None:
    """Each case is a name, a dataset and a depth."""
    print(f"{LEGEND} > marks a lower bound: STreeD hit its limit of {limit:g} s.")
    columns = Columns(
        "table", "depth", "STreeD s", *HEADINGS, "STreeD cost", "asknext cost", first_width=24
    )
    counted, endings = [], []
    with warm_service() as service:
        for name, dataset, depth in cases:
            peer = streed.solve(_instance(dataset, depth), limit)
            ours = time_exact(service, dataset, max_depth=depth, folds=0)
            mark = ">" if peer.ending == "limit" else ""
            columns.row(
                name,
                depth,
                "crashed" if peer.ending == "crashed" else f"{mark}{peer.seconds:.2f}",
                *ours.cells(peer.seconds, mark),
                "-" if peer.cost is None else f"{peer.cost:.4f}",
                f"{ours.cost:.4f}",
            )
            conditions.require(ours.proven, f"{name} at depth {depth} is not proven")
            no_dearer = peer.cost is None or ours.cost <= peer.cost * (1 + ROUNDING)
            conditions.require(no_dearer, f"{name} at depth {depth} is dearer than STreeD's tree")
            endings.append(peer.ending)
            if peer.seconds >= COUNTED_FROM_SECONDS:
                counted.append((peer.seconds, ours))
    conditions.require(any(ending != "crashed" for ending in endings), "STreeD never ran")
    print(
        f"\nSTreeD needed {COUNTED_FROM_SECONDS} s or more in {len(counted)} of {len(endings)} "
        f"runs, and only those count. It hit its limit in {endings.count('limit')}, and crashed "
        f"in {endings.count('crashed')}."
    )
    if counted:
        print_ratios(counted)


def _instance(dataset: Dataset, depth: int) -> streed.Instance:
    problem = check(dataset.problem, {}, dataset.table)["problem"]
    rows = to_rows(problem, dataset.table)
    return streed.Instance(problem, rows.values, rows.labels, to_problem(problem).loss, depth)
