"""`exact` beside STreeD on public tables, at the depths where STreeD starts to need a second."""

from argparse import Namespace

from benchmarks.beside_streed import compare
from benchmarks.datasets import from_folder
from benchmarks.printing import Conditions

TABLES_AT_DEPTH = {
    4: ("soybean", "krk", "german-cheap", "wdbc-thresholds", "digits-fullmatrix"),
    5: ("annealing", "krk", "nursery", "mushroom"),
    6: ("breast", "car", "tictactoe", "nursery", "mushroom"),
}
LOSS_LEVELS = ("low", "middle", "high")


def run(options: Namespace, conditions: Conditions) -> None:
    cases = (
        (f"{name} {level}", from_folder(options.data / name, f"problem-{level}.json"), depth)
        for depth, names in TABLES_AT_DEPTH.items()
        for name in names
        if not options.only or name in options.only
        for level in LOSS_LEVELS
    )
    compare(cases, options.peer_limit, conditions)
