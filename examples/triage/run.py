"""Builds the triage model, and takes three invented patients through it."""

import json
import subprocess
from pathlib import Path

from asknext.client import UNAVAILABLE, Client

MODEL = "sore-throat"
# What each test would show. Patient B refuses the blood tests.
PATIENTS = {
    "A": {"cough": "yes", "jaw": "yes", "swab": "negative", "crp": 6, "white cells": "no"},
    "B": {"cough": "no", "jaw": "yes", "swab": "positive"},
    "C": {"cough": "no", "jaw": "no", "swab": "negative", "crp": 170, "white cells": "yes"},
}

# The command reads YAML as it is typed. PyYAML's own loader would turn `no` into False.
build = ["asknext", "build", MODEL, Path(__file__).with_name("problem.yaml"), "--json"]
version = json.loads(subprocess.check_output(build))

with Client() as client:
    for name, results in PATIENTS.items():

        def measure(ask, results=results):
            return results.get(ask["feature"], UNAVAILABLE)

        case = client.decide(MODEL, measure, version=version["version"])
        asked = ", ".join(
            each.feature + (" (refused)" if each.answer is UNAVAILABLE else "")
            for each in case.asked
        )
        print(f"{name}: {case.decision}, for {case.spent:g}, after {asked}")
