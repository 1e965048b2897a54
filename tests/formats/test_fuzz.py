"""Damaged problems and files are read or refused. Nothing else may be raised."""

import json
import random
from contextlib import suppress

import pytest

from asknext.errors import Refusal
from asknext.formats import remarks
from asknext.formats.builds import check_build
from asknext.formats.tables import pack, read_table, summarise
from asknext.formats.to_core import to_definition, to_problem
from tests.formats import samples as problems
from tests.formats.rules.building import checked, problem_of
from tests.formats.rules.test_cells import AWKWARD
from tests.formats.tables import samples as files
from tests.seeds import seeds

PIECES = [
    *AWKWARD,
    *["", " ", ",", "/", " or ", "<", ">=", " and ", "5", "0", ".", "e9", "%", "(", "]", "!=", "V"],
    *["1e308", "-1e308", "5e-324", '"\\ud800"', '"\\u0000"', '""', "\u0130", "\u0663", "9" * 600],
]
VALUES = [None, True, 0, -1, 0.5, 1e308, 10**400, "", "\0", [], [[]], [None], {}, {"name": 1}]
RULES = [
    ["fault", "share", "lamp", "volts", "wet"],
    ["a", "50%", "on", "<5", "Y"],
    ["b", "30%", "on", "5-10", "-"],
    ["c", "20%", "off, dim", "", "N"],
]


def places(value):
    """Every holder in a document, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def damaged(document, rng):
    document = json.loads(json.dumps(document))
    for _ in range(rng.randint(1, 3)):
        found = list(places(document)) or [({"a": 1}, "a")]
        (holder, key), (other, other_key) = rng.choices(found, k=2)
        if rng.random() < 0.2:
            del holder[key]
            continue
        if isinstance(holder, dict) and isinstance(other, dict) and rng.random() < 0.2:
            key = other_key
        value = rng.choice([other[other_key], rng.choice(VALUES), rng.choice(PIECES)])
        holder[key] = json.loads(json.dumps(value))
    return document


def use(request):
    """What passed the check must also convert."""
    problem = request["problem"]
    json.dumps(problem, allow_nan=False, ensure_ascii=False).encode()
    core = to_problem(problem)
    if request["dataset"] is None or "table" in problem:
        definition = to_definition(problem)
        assert definition.priors.sum() == pytest.approx(1)
        remarks.on_population(problem, core, definition)


def table_problem(rng):
    kind, role = rng.choice(["diagnostic", "decision"]), rng.choice(["prior", "weight"])
    lamp = rng.choice(["lamp", {"name": "lamp", "outcomes": ["on", "off", "dim", "a", "-"]}])
    volts = rng.choice(["volts", {"name": "volts", "min": 0, "max": 10}])
    return problem_of([lamp, volts, "wet"], kind, **{role: "share"})


@pytest.mark.parametrize("seed", seeds(2))
def test_damaged_requests(seed):
    rng, file = random.Random(seed), files.as_csv(RULES)
    own_rows = {"problem": checked(table_problem(rng), file)["problem"], "method": {"name": "auto"}}
    for _ in range(60):
        for request in (problems.DEFINITION, problems.LEARNED, own_rows):
            with suppress(Refusal):
                use(check_build(damaged(request, rng), {"d1": problems.COLUMNS}.get))


@pytest.mark.parametrize("seed", seeds(2))
def test_damaged_cells_of_a_table(seed):
    rng = random.Random(seed)
    for _ in range(40):
        rows = [list(row) for row in RULES]
        for row in rng.choices(rows[1:], k=rng.randint(1, 2)):
            row[rng.randrange(len(row))] = "".join(rng.choices(PIECES, k=rng.randint(1, 3)))
        problem = table_problem(rng)
        with suppress(Refusal):
            use(checked(rng.choice([problem, damaged(problem, rng)]), files.as_csv(rows)))


@pytest.mark.parametrize("seed", seeds(2))
def test_damaged_files(seed):
    rng, book = random.Random(seed), files.saved(files.workbook(cases=files.ROWS))
    for whole in (files.as_csv().encode(), files.as_json().encode(), files.as_parquet(), book):
        for _ in range(25):
            data = bytearray(whole)
            for _ in range(rng.randint(1, 3)):
                at = rng.randrange(len(data) + 1)
                patch = rng.choice([rng.randbytes(1), rng.choice(PIECES).encode(), b"\n", b'"'])
                data[at : at + rng.choice([0, len(patch), len(patch), 40])] = patch
            with suppress(Refusal):
                table = read_table(bytes(data), {})
                json.dumps([summarise(table), len(pack(table))], allow_nan=False)
