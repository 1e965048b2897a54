"""The held-out cost of `auto` beside other learners, on the same splits.

A file of results maps dataset, then learner, to `by_split_and_k` (percent of standard cost for
each split and loss) and `first_seed` (0 if it is left out).
"""

import json
import multiprocessing
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from asknext.formats.schema import Json
from benchmarks.datasets import from_arrays, from_folder, shipped
from benchmarks.printing import Columns, Conditions
from benchmarks.protocol import LOSSES, Score, Trial

TURNEYS_FIVE = ("bupa", "heart", "hepatitis", "pima", "thyroid")
EXTRA = ("breast_cancer", "digits", "iris", "diabetes")

_trials: dict[str, Trial] = {}  # forked processes inherit it, so each file is parsed once


def run(options: Namespace, conditions: Conditions) -> None:
    in_folder = sorted(path.parent.name for path in options.data.glob("*/problem.json"))
    for name in options.only or in_folder + list(EXTRA if options.extra else ()):
        dataset = (
            from_arrays(*shipped(name), dearest=20, loss=1)
            if name in EXTRA
            else from_folder(options.data / name)
        )
        _trials[name] = Trial(dataset, folds=5 if options.estimates else 0)
    seeds = range(options.first_seed, options.first_seed + options.splits)
    peers = json.loads(options.peers.read_bytes()) if options.peers else {}
    groups = {"the five": TURNEYS_FIVE, f"all {len(in_folder)}": in_folder, "the extra": EXTRA}
    groups = {label: names for label, names in groups.items() if {*names} <= {*_trials}}

    print(f"Percent of standard cost, seeds {seeds[0]} to {seeds[-1]}. Lower is better.")
    estimates = ("estimate/held out", "covered") if options.estimates else ()
    columns = Columns("auto", "percent", *map(str, LOSSES), "leaves", "s/build", *estimates)
    scores, results = {}, {}
    for name, own, cart in _score_all(seeds, options.jobs, with_cart=not options.peers):
        scores[name], results[name] = own, {"auto": _stored(own.percent, seeds)}
        if not options.peers:
            peers[name] = {"cart": _stored(cart, seeds)}
        if options.save:
            options.save.write_text(json.dumps(results))
        conditions.require(np.isfinite(own.percent).all(), f"{name}: a cost is not finite")
        columns.row(name, *_cells(own, options.estimates))
    for label, names in groups.items():
        mean = Score(*np.mean([scores[name] for name in names], axis=0))
        columns.row(label, *_cells(mean, options.estimates))
    _compare(results, peers, {name: [name] for name in results} | groups)


def _score_split(name: str, seed: int, with_cart: bool) -> tuple[list[Score], np.ndarray | None]:
    return _trials[name].score_auto(seed), _trials[name].score_cart(seed) if with_cart else None


def _score_all(seeds: range, jobs: int, with_cart: bool) -> Iterator[tuple[str, Score, np.ndarray]]:
    """Each field of a dataset's score is an array over split and loss."""
    with threadpool_limits(1):
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"))
        pending = defaultdict(list)
        for name, seed in product(_trials, seeds):
            pending[name].append(pool.submit(_score_split, name, seed, with_cart))
        try:
            for name, splits in pending.items():
                own, cart = zip(*(split.result() for split in splits), strict=True)
                yield name, Score(*np.moveaxis(own, -1, 0)), np.array(cart)
        finally:
            pool.shutdown(cancel_futures=True)


def _stored(percent: np.ndarray, seeds: range) -> Json:
    return {"mean": percent.mean(), "first_seed": seeds[0], "by_split_and_k": percent.tolist()}


def _cells(score: Score, with_estimates: bool) -> list[str]:
    estimates = [f"{score.estimate_ratio.mean():.3f}", f"{score.covered.mean():.0%}"]
    return [
        f"{score.percent.mean():.2f}",
        *(f"{percent:.1f}" for percent in score.percent.mean(axis=0)),
        f"{score.leaves.mean():.1f}",
        f"{score.seconds.mean():.2f}",
        *(estimates if with_estimates else ()),
    ]


def _compare(results: Json, peers: Json, rows: dict[str, list[str]]) -> None:
    learners = list(dict.fromkeys(learner for name in results for learner in peers.get(name, ())))
    print("\nEach peer on the seeds that it shares with this run: its percent, then")
    print("(this run minus the peer ± the standard error of that paired difference).")
    columns = Columns("peer", *(learner.rjust(19) for learner in learners))
    for label, names in rows.items():
        ours = _by_seed([results[name]["auto"] for name in names])
        theirs = (
            _by_seed([peers.get(name, {}).get(learner, {}) for name in names])
            for learner in learners
        )
        columns.row(label, *(_paired(ours, peer) for peer in theirs))


def _by_seed(stored: list[Json]) -> dict[int, float]:
    """The mean over datasets and losses, for the seeds that every dataset has."""
    each = [dict(enumerate(s.get("by_split_and_k", ()), s.get("first_seed", 0))) for s in stored]
    shared = set(each[0]).intersection(*each)
    return {seed: np.mean([splits[seed] for splits in each]) for seed in shared}


def _paired(ours: dict[int, float], theirs: dict[int, float]) -> str:
    seeds = ours.keys() & theirs.keys()
    if not seeds:
        return "-"
    gaps = np.array([ours[seed] - theirs[seed] for seed in seeds])
    error = f"±{gaps.std(ddof=1) / np.sqrt(len(gaps)):.2f}" if len(gaps) > 1 else ""
    return f"{np.mean([theirs[seed] for seed in seeds]):.1f} ({gaps.mean():+.2f}{error})"
