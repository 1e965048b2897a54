"""The CPU time that the Python client and the command line add, on the caller's side."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import yaml

from asknext.client import Client
from benchmarks.printing import Columns, Conditions
from benchmarks.random_definitions import random_definition
from benchmarks.serving import HOST, WARM_MODEL, warm_service

CALLS, REPEATS = 300, 3
COMMANDS = {
    "--help": "--help",
    "models": "models",
    "show": f"show {WARM_MODEL}",
    "build, small JSON": "build m small.json --no-wait",
    "init, 100,000 rows": "init rows.csv --target y --force",
    "build, large JSON": "build m large.json --no-wait --time-limit 0.1",
    "build, large YAML": "build m large.yaml --no-wait --time-limit 0.1",
}


def _per_call(call: Callable[[], object]) -> float:
    started = time.process_time()
    for _ in range(CALLS):
        call()
    return (time.process_time() - started) / CALLS


def _command(line: str, folder: str, environment: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "asknext", *line.split()]
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _write_inputs(folder: Path) -> None:
    large = random_definition(200, 100, 0).document()
    (folder / "small.json").write_text(json.dumps(random_definition(4, 2, 0).document()))
    (folder / "large.json").write_text(json.dumps(large))
    (folder / "large.yaml").write_text(yaml.dump(large, Dumper=yaml.CSafeDumper))
    rows = np.random.default_rng(0).integers(0, 9, (100_000, 31))
    header = ",".join([*(f"x{column}" for column in range(30)), "y"])
    np.savetxt(folder / "rows.csv", rows, "%d", ",", header=header, comments="")


def run(options: Namespace, conditions: Conditions) -> None:
    with warm_service() as service, TemporaryDirectory() as folder:
        url, headers = f"http://{HOST}:{service.port}", {"Authorization": f"Bearer {service.key}"}
        with (
            Client(url, service.key) as ours,
            httpx.Client(headers=headers, trust_env=False) as bare,
        ):
            path = f"{url}/v1/models/{WARM_MODEL}/classify"
            calls = {
                "bare httpx": lambda: bare.post(path, json={}).json(),
                "asknext.client": lambda: ours.classify(WARM_MODEL),
            }
            table = Columns("One classify", "CPU ms", first_width=20)
            for name, call in calls.items():
                table.row(name, f"{1000 * min(_per_call(call) for _ in range(REPEATS)):.2f}")

        _write_inputs(Path(folder))
        environment = os.environ | {"ASKNEXT_URL": url, "ASKNEXT_KEY": service.key}
        table = Columns("One command", "CPU s", first_width=20)
        for name, line in COMMANDS.items():
            seconds = [_command(line, folder, environment) for _ in range(REPEATS)]
            table.row(name, f"{statistics.median(seconds):.2f}")
        print("The large problem has 200 features and 100 classes.")
