"""A large table through the real service, beside one fit of scikit-learn's tree."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

from sklearn.tree import DecisionTreeClassifier

from benchmarks import memory
from benchmarks.datasets import WIDE_PROBLEM, to_csv, wide_rows
from benchmarks.printing import Columns, Conditions, latencies
from benchmarks.serving import WARM_MODEL, Service, warm_service

ROWS = 100_000
PEER_DEPTH = 12
IDLE_SECONDS = 2
PROBE_EVERY_SECONDS = 0.02


@dataclass
class Stage:
    seconds: float = 0
    peak: int = 0
    classify_seconds: list[float] = field(default_factory=list)


def run(fewer: int, conditions: Conditions) -> None:
    print("50 numeric columns, `auto` with no folds. Memory is summed over the service's")
    print("processes, so shared pages count more than once. Classify is on another model.")
    columns = Columns("stage", "rows", "seconds", "peak MB", "classify".rjust(58))
    summary, builds = [], []
    for rows in (fewer, 10 * fewer):
        values, labels = wide_rows(rows)
        csv = to_csv(values, labels)
        with warm_service() as service:
            with _watched(service) as idle:
                time.sleep(IDLE_SECONDS)
            columns.row("idle", rows, *_cells(idle))
            with _watched(service) as upload:
                dataset = service.upload(csv)
            columns.row("upload", rows, *_cells(upload))
            with _watched(service) as build:
                _, report = service.build(
                    problem=WIDE_PROBLEM, dataset=dataset, method={"folds": 0}
                )
            columns.row("build", rows, *_cells(build))
        started = time.perf_counter()
        DecisionTreeClassifier(max_depth=PEER_DEPTH, random_state=0).fit(values, labels)
        peer_seconds = time.perf_counter() - started
        columns.row("scikit-learn", rows, f"{peer_seconds:.2f}", "-", "-")

        learned = report["expected"]["total"] < report["baselines"]["no_features"]
        conditions.require(learned, f"the policy from {rows} rows is no better than guessing")
        builds.append(build.seconds)
        summary.append(
            f"{rows:,} rows ({len(csv) / 1e6:.0f} MB of CSV): the build takes "
            f"{build.seconds / peer_seconds:.2f} of the time of a fit of depth {PEER_DEPTH}, "
            f"and the peak is {max(upload.peak, build.peak) / 1e9:.2f} GB"
        )
    print("", *summary, f"Ten times the rows: {builds[1] / builds[0]:.1f}x the time", sep="\n")


def _cells(stage: Stage) -> list[str]:
    return [f"{stage.seconds:.2f}", f"{stage.peak / 1e6:.0f}", latencies(stage.classify_seconds)]


@contextmanager
def _watched(service: Service) -> Iterator[Stage]:
    """Times the block, and meanwhile samples the service's memory and its classify latency."""
    stage, over = Stage(), threading.Event()

    def probe() -> None:
        while True:
            sent = time.perf_counter()
            service.call("POST", f"/models/{WARM_MODEL}/classify", {})
            stage.classify_seconds.append(time.perf_counter() - sent)
            stage.peak = max(stage.peak, memory.of_group(service.process_group))
            if over.wait(PROBE_EVERY_SECONDS):
                return

    with ThreadPoolExecutor(1) as background:
        probing, started = background.submit(probe), time.perf_counter()
        try:
            yield stage
        finally:
            stage.seconds = time.perf_counter() - started
            over.set()
        probing.result()
