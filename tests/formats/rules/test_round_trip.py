"""A policy that is exported as a table, and built again from it, decides as before."""

import csv
import io
import math
import random

import pytest

from asknext.formats.exports import export
from asknext.formats.tables.cells import literal
from tests.building import build
from tests.formats.rules.building import built, problem_of
from tests.formats.rules.test_cells import AWKWARD
from tests.seeds import seeds


def awkward_definition(rng):
    *classes, extra = rng.sample(AWKWARD, 4)
    features = []
    for name in rng.sample(AWKWARD, 4):
        outcomes = rng.sample(AWKWARD, 3)
        tables = [dict(zip(outcomes, rng.sample([0.1, 0.2, 0.7], 3), strict=True)) for _ in classes]
        if len(features) % 2:
            tables = [{"distribution": "normal", "mean": rng.gauss(0, 1), "sd": 1} for _ in classes]
        likelihood = dict(zip(classes, tables, strict=True))
        features.append({"name": name, "cost": 2, "likelihood": likelihood})
    return {
        "classes": [{"name": name, "prior": 1 / 3} for name in classes],
        "extra_decisions": [{"name": extra, "loss": 35}],
        "loss": {"default": 100},
        "features": features,
    }


@pytest.mark.parametrize("seed", seeds(4))
def test_an_exported_table_gives_the_same_decisions(seed):
    rng = random.Random(seed)
    original = build(awkward_definition(rng), name="exact", intervals=4)
    text, features = export(original.model, "table"), original.problem["features"]
    header = [literal(cell) or cell for cell in next(csv.reader(io.StringIO(text[1:])))]
    used = [{key: f[key] for key in ("name", "kind", "outcomes") if key in f} for f in features]
    problem = problem_of([f for f in used if f["name"] in header], "decision", target="decision")
    again = built(problem | {"loss": {"default": 1e9}}, text)

    def values(place, feature):
        cuts = original.model.policy.tree.thresholds(place).tolist()
        return feature.get("outcomes") or [0, *cuts, *(math.nextafter(c, math.inf) for c in cuts)]

    for _ in range(50):
        case = {f["name"]: rng.choice(values(at, f)) for at, f in enumerate(features)}
        assert again.interview(case)[0]["decision"] == original.interview(case)[0]["decision"]
