"""Example definitions, and the costs that each is known to have."""

import json
from pathlib import Path


def example(name):
    return json.loads((Path(__file__).parent / f"{name}.json").read_text(encoding="utf-8"))


EXPECTED = example("expected")
CATEGORICAL = [name for name in EXPECTED if name != "three-gaussians"]
