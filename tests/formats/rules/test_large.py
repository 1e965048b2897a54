import random

from tests.formats.rules.building import built, problem_of
from tests.formats.tables.samples import as_csv
from tests.oracles import tables as oracle


def build_and_ask(kind, rows, rng, **fields):
    """The version, and the decision for a random case of some rows."""
    names = [f"t{f}" for f in range(len(rows[0][1]))]
    lines = [[label, *("" if c[1:] else "NY"[c[0]] for c in cells)] for label, cells, _ in rows]
    features = [{"name": name, "cost": rng.randint(1, 9), "outcomes": ["N", "Y"]} for name in names]
    problem = problem_of(features, kind, loss={"default": 1e6})
    version = built(problem, as_csv([["fault", *names], *lines]), time_limit=1)
    for row in rng.sample(rows, 15):
        case = {name: "NY"[rng.choice(c)] for name, c in zip(names, row[1], strict=True)}
        yield row[0], version.interview(case, **fields)[0]["decision"], case


def test_every_rule_of_a_large_decision_table_applies():
    rng = random.Random(0)
    rows = oracle.decision_rows(rng, [2] * 30, 5, 500)
    for action, decision, _ in build_and_ask("decision", rows, rng):
        assert decision == action


def test_a_large_half_blank_table_identifies_its_faults_when_replanned():
    rng = random.Random(0)
    cells = [(0,), (1,), (0, 1), (0, 1)]
    rows = [(f"f{k}", rng.choices(cells, k=60), 1) for k in range(300)]
    for _, decision, case in build_and_ask("diagnostic", rows, rng, costs={"t0": 1}):
        decided = rows[int(decision[1:])][1]
        assert all("NY".index(z) in cell for z, cell in zip(case.values(), decided, strict=True))
