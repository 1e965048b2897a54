"""Run asknext beside its peers. With no name, run every benchmark that has its data."""

import importlib
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from asknext.settings import usable_cores
from benchmarks.printing import Conditions, hardware


def _names(text: str) -> list[str]:
    return text.split(",")


def _folder(text: str) -> Path:
    if not any(Path(text).glob("*/data.csv")):
        raise ArgumentTypeError(f"{text} must hold a folder with a data.csv for each dataset")
    return Path(text)


def _parser() -> tuple[ArgumentParser, list[str]]:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--exact-rows-data", type=_folder, help="with no name: --data of exact-rows"
    )
    parser.add_argument("--learn-data", type=_folder, help="with no name: --data of the others")
    named = parser.add_subparsers(dest="name")

    rows = named.add_parser("exact-rows", help="`exact` beside STreeD, on public tables")
    rows.add_argument("--data", type=_folder, help="holds NAME/data.csv, NAME/problem-LEVEL.json")
    other = named.add_parser("exact-other", help="the same, with cheap tests and high losses")
    for exact in (rows, other):
        exact.add_argument("--only", type=_names, help="tables, separated by commas")
        exact.add_argument("--peer-limit", type=float, default=30, help="seconds for STreeD")

    definitions = named.add_parser("definitions", help="`exact` beside a NumPy dynamic programme")
    definitions.add_argument("--features", type=int, default=16, help="two more are also proven")

    anytime = named.add_parser("anytime", help="`auto` on large definitions, beside entropy")
    anytime.add_argument("--seeds", type=int, default=5)
    anytime.add_argument("--time-limit", type=float, default=10)

    growth = named.add_parser("growth", help="time and memory at ten times the rows (Linux)")
    growth.add_argument("--million", action="store_true", help="use the real service")
    growth.add_argument(
        "--rows", type=int, help="the smaller size: 10,000, or 100,000 if --million"
    )

    learn = named.add_parser("learn", help="held-out cost of `auto`, beside other learners")
    learn.add_argument("--data", type=_folder, help="holds NAME/data.csv and NAME/problem.json")
    learn.add_argument("--only", type=_names, help="datasets, separated by commas")
    learn.add_argument("--first-seed", type=int, default=0)
    learn.add_argument("--splits", type=int, default=10)
    learn.add_argument("--peers", type=Path, help="stored results; without them, CART is run")
    learn.add_argument("--save", type=Path, help="write results that --peers can read")
    learn.add_argument("--extra", action="store_true", help="add scikit-learn's tables")
    learn.add_argument("--estimates", action="store_true", help="check the reported costs too")
    learn.add_argument("--jobs", type=int, default=usable_cores(), help="processes")

    methods = named.add_parser("methods", help="every method, on small and large inputs")
    methods.add_argument("--only", type=_names, help="inputs, separated by commas")
    methods.add_argument("--methods", type=_names, help="separated by commas")
    methods.add_argument("--learn", type=_folder, help="more inputs, as for `learn --data`")
    methods.add_argument("--time-limit", type=float, default=10)

    replanning = named.add_parser("replanning", help="held-out cost when callers leave the tree")
    replanning.add_argument("--data", type=_folder, help="as for `learn`")
    replanning.add_argument("--only", type=_names, help="datasets, separated by commas")
    replanning.add_argument("--first-seed", type=int, default=0)
    replanning.add_argument("--splits", type=int, default=5)
    replanning.add_argument("--floors", action="store_true", help="measure recall floors instead")

    load = named.add_parser("load", help="server CPU for each request, beside Flask and the peers")
    parts = ["tree", "peers", "cases", "aliases", "replanned"]
    load.add_argument("--only", nargs="+", choices=parts, default=parts)
    load.add_argument("--postgresql", metavar="URL", help="a server to make a database on")
    load.add_argument("--rounds", type=int, default=5)
    load.add_argument("--requests", type=int, default=1000, help="of each kind, in a round")
    load.add_argument("--steps", type=int, default=25, help="re-planned: likewise")
    load.add_argument("--connections", type=int, default=16)
    load.add_argument("--models", type=int, default=1000)

    named.add_parser("callers", help="CPU time that the client and the commands add")

    registry = named.add_parser("registry", help="lists and searches in a large registry")
    registry.add_argument("--versions", type=int, default=100_000)
    registry.add_argument("--cases", type=int, default=1_000_000)
    registry.add_argument("--database-url", help="of an empty PostgreSQL database; SQLite without")
    return parser, list(named.choices)


def _chosen() -> list[Namespace]:
    parser, names = _parser()
    given = parser.parse_args()
    if given.name:
        if "data" in given and not given.data:
            parser.error(f"{given.name} needs --data")
        return [given]
    chosen = []
    for name in names:
        options = parser.parse_args([name])
        if "data" in options:
            options.data = given.exact_rows_data if name == "exact-rows" else given.learn_data
            if not options.data:
                print(f"Leaving out {name}, which needs data: see --help.")
                continue
        chosen.append(options)
    return chosen


def main() -> None:
    sys.stdout.reconfigure(line_buffering=True)
    chosen, conditions = _chosen(), Conditions()
    started = time.perf_counter()
    importlib.import_module("asknext.formats.versions")
    print(f"Compiling or loading the kernels, not counted: {time.perf_counter() - started:.1f} s")
    for options in chosen:
        print(f"\n== {options.name} ==\n{hardware()}")
        benchmark = importlib.import_module(f"benchmarks.{options.name.replace('-', '_')}")
        benchmark.run(options, conditions)
    if conditions.failures:
        sys.exit("\n".join(["\nFailed:", *conditions.failures]))


if __name__ == "__main__":
    main()
