"""Run this benchmark alone."""

import sys
from argparse import ArgumentParser

from benchmarks.load import run
from benchmarks.printing import Conditions, hardware

load = ArgumentParser(prog="python -m benchmarks.load")
parts = ["tree", "peers", "cases", "aliases", "replanned"]
load.add_argument("--only", nargs="+", choices=parts, default=parts)
load.add_argument("--postgresql", metavar="URL", help="a server to make a database on")
load.add_argument("--rounds", type=int, default=5)
load.add_argument("--requests", type=int, default=1000, help="of each kind, in a round")
load.add_argument("--steps", type=int, default=25, help="re-planned: likewise")
load.add_argument("--connections", type=int, default=16)
load.add_argument("--models", type=int, default=1000)
options, conditions = load.parse_args(), Conditions()
print(hardware())
run(options, conditions)
sys.exit(bool(conditions.failures))
