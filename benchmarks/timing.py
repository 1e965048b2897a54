"""Time our exact builds, and set them beside a peer's."""

import statistics
from typing import NamedTuple

from asknext.formats.schema import Json
from benchmarks.building import build
from benchmarks.datasets import Dataset
from benchmarks.serving import Service

REPEATS = 3
ROUNDING = 1e-6  # costs closer than this share are equal
HEADINGS = ("search s", "ratio", "POST s", "ratio")
LEGEND = (
    f"Our times are medians of {REPEATS}: the search alone, and from POST to `succeeded` on a warm "
    "service.\nA ratio is the peer's time over ours."
)


class Timing(NamedTuple):
    search: float
    served: float
    cost: float  # the dearest of the builds
    proven: bool  # in every build

    def cells(self, peer_seconds: float, mark: str = "") -> list[str]:
        return [
            f"{self.search:.4f}",
            f"{mark}{peer_seconds / self.search:.1f}",
            f"{self.served:.3f}",
            f"{mark}{peer_seconds / self.served:.1f}",
        ]


def time_exact(service: Service, source: Dataset | Json, **options: int) -> Timing:
    """`source` is a dataset, whose upload is not timed, or a definition."""
    method = {"name": "exact", **options}
    if isinstance(source, Dataset):
        problem, table, uploaded = source.problem, source.table, service.upload(source.csv)
    else:
        problem, table, uploaded = source, None, None
    reports = [build(problem, method, table).report for _ in range(REPEATS)]
    served = [
        service.build(problem=problem, method=method, dataset=uploaded) for _ in range(REPEATS)
    ]
    objectives = [report["objective"] for report in reports + [report for _, report in served]]
    return Timing(
        statistics.median(report["seconds"]["search"] for report in reports),
        statistics.median(seconds for seconds, _ in served),
        max(objective["value"] for objective in objectives),
        all(objective["proven_optimal"] for objective in objectives),
    )


def print_ratios(runs: list[tuple[float, Timing]]) -> None:
    """Each run is the peer's seconds, and our timing."""
    for label, ratios in {
        "Search alone": [peer / ours.search for peer, ours in runs],
        "POST to succeeded": [peer / ours.served for peer, ours in runs],
    }.items():
        mean = statistics.geometric_mean(ratios)
        print(f"{label}: geometric mean {mean:.1f}x, least {min(ratios):.1f}x")
