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
    parser.add_argument("--learn-data", type=_folder, help="with no name: --data of learn")
    named = parser.add_subparsers(dest="name")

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
            options.data = getattr(given, f"{name}-data".replace("-", "_"))
            if not options.data:
                print(f"Leaving out {name}, which needs --{name}-data.")
                continue
        chosen.append(options)
    return chosen


def main() -> None:
    sys.stdout.reconfigure(line_buffering=True)
    chosen, conditions = _chosen(), Conditions()
    print(hardware())
    started = time.perf_counter()
    importlib.import_module("asknext.formats.versions")
    print(f"Compiling or loading the kernels, not counted: {time.perf_counter() - started:.1f} s")
    for options in chosen:
        print(f"\n== {options.name} ==")
        benchmark = importlib.import_module(f"benchmarks.{options.name.replace('-', '_')}")
        benchmark.run(options, conditions)
    if conditions.failures:
        sys.exit("\n".join(["\nFailed:", *conditions.failures]))


if __name__ == "__main__":
    main()
