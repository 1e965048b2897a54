import itertools
import random
import re

import pytest

from asknext.errors import Refusal
from asknext.methods import METHODS
from tests.formats.rules.building import built, faults, problem_of
from tests.formats.tables.samples import as_csv, saved, workbook
from tests.oracles import tables as oracle
from tests.seeds import seeds

WIDTHS, NAMES = [2, 3, 3, 3], ["lamp", "flag", "led", "volts"]
NUMERIC = 3
ALL_CASES = list(itertools.product(*map(range, WIDTHS)))


class Drawn:
    def __init__(self, seed, kind, rows=None):
        self.rng = rng = random.Random(seed)
        make = oracle.diagnostic_rows if kind == "diagnostic" else oracle.decision_rows
        self.rows = rows or make(rng, WIDTHS, 3, rng.choice([3, 6, 9]))
        self.costs = [rng.randint(1, 9) for _ in NAMES]
        wrong, classes = rng.choice([30, 1e5]), ["c0", "c1", "c2"]
        self.loss = {d: {k: wrong * (d != k) for k in classes} for d in classes}
        self.loss["c1"]["c0"] = 3 * wrong
        self.loss["refer"] = dict.fromkeys(classes, 0.4 * wrong)
        features = [
            {"name": name, "cost": cost, "outcomes": oracle.OUTCOMES[:width]}
            for name, cost, width in zip(NAMES, self.costs, WIDTHS, strict=True)
        ]
        features[NUMERIC] = {"name": "volts", "cost": self.costs[NUMERIC], "kind": "numeric"}
        entries = [{"actual": "c0", "decided": "c1", "loss": 3 * wrong}]
        self.problem = problem_of(
            features,
            kind,
            weight="count",
            loss={"default": wrong, "entries": entries},
            extra_decisions=[{"name": "refer", "loss": 0.4 * wrong}],
        )

    @property
    def has_every_band(self):
        """Otherwise the file's number has fewer bands than the oracle's, with other weights."""
        cells = [cells[NUMERIC] for _, cells, _ in self.rows]
        return all(any((z in cell) != (z + 1 in cell) for cell in cells) for z in (0, 1))

    def file(self, xlsx=False):
        lines = [["fault", "count", *NAMES]]
        for label, cells, count in self.rows:
            written = [
                oracle.write(self.rng, c, WIDTHS[f], f == NUMERIC) for f, c in enumerate(cells)
            ]
            lines.append([label, count, *written])
        return saved(workbook(table=lines)) if xlsx else as_csv(lines)

    def answers(self, case):
        answers = {name: oracle.OUTCOMES[z] for name, z in zip(NAMES, case, strict=True)}
        return answers | {"volts": self.rng.choice(oracle.BAND_VALUES[case[NUMERIC]])}

    def served_cost(self, version, **fields):
        total = 0
        for case, masses in oracle.cases(self.rows).items():
            answers, bill = {}, 0
            while ask := (reply := version.classify(answers, **fields))["ask"]:
                answers[ask["feature"]] = self.answers(case)[ask["feature"]]
                bill += ask["cost"]
            losses = self.loss[reply["decision"]]
            total += sum(mass * (bill + losses[label]) for label, mass in masses.items())
        return total


def drawn(seed, kind):
    tables = (Drawn(f"{seed} {attempt}", kind) for attempt in itertools.count())
    return next(table for table in tables if table.has_every_band)


@pytest.mark.parametrize("kind", ["diagnostic", "decision"])
@pytest.mark.parametrize("seed", seeds(10))
def test_the_default_build_is_the_optimum(seed, kind):
    table = drawn(seed, kind)
    version = built(table.problem, table.file(xlsx=seed % 3 == 0))
    best = oracle.least_cost(table.rows, table.costs, table.loss)
    assert version.total == pytest.approx(best)
    assert version.report["expected"]["basis"] == "exact"
    assert version.objective["proven_optimal"]
    assert table.served_cost(version) == pytest.approx(best)


@pytest.mark.parametrize("kind", ["diagnostic", "decision"])
@pytest.mark.parametrize("seed", seeds(3))
def test_replanning_is_the_optimum_on_the_new_terms(seed, kind):
    table = drawn(seed, kind)
    version = built(table.problem, table.file())
    without = oracle.least_cost(table.rows, table.costs, table.loss, barred=[seed % 4])
    assert table.served_cost(version, unavailable=[NAMES[seed % 4]]) == pytest.approx(without)

    table.costs[NUMERIC], priors = 0.5, {"c0": 0.1, "c1": 0.2, "c2": 0.7}
    sizes = {k: sum(count for label, _, count in table.rows if label == k) for k in priors}
    table.rows = [(k, cells, count / sizes[k] * priors[k]) for k, cells, count in table.rows]
    served = table.served_cost(version, costs={"volts": 0.5}, priors=priors)
    assert served == pytest.approx(oracle.least_cost(table.rows, table.costs, table.loss))


@pytest.mark.parametrize("seed", seeds(5))
def test_probabilities_contradictions_and_alike_classes(seed):
    table = drawn(seed, "diagnostic")
    version, possible = built(table.problem, table.file()), oracle.cases(table.rows)
    for case in ALL_CASES:
        if case in possible:
            masses, shown = possible[case], version.classify(table.answers(case))["probabilities"]
            assert shown == pytest.approx(
                {k: masses[k] / sum(masses.values()) for k in list(shown)}
            )
        else:
            with pytest.raises(Refusal) as caught:
                version.classify(table.answers(case))
            assert caught.value.code == "contradictory_answers"
    alike = {frozenset(table.rows[at][0] for at in pair) for pair in oracle.overlapping(table.rows)}
    assert {frozenset(pair["classes"]) for pair in version.report["indistinguishable"]} == alike


@pytest.mark.parametrize("seed", seeds(10))
def test_exactly_the_rules_that_conflict_are_named(seed):
    rows = oracle.diagnostic_rows(random.Random(seed), WIDTHS, 3, 12)
    table = Drawn(seed, "decision", rows)
    named = [re.match(r"Rows (\d+) and (\d+) ", d) for d in faults(table.problem, table.file())]
    assert {(int(found[1]) - 2, int(found[2]) - 2) for found in named} == oracle.overlapping(rows)


@pytest.mark.parametrize("seed", seeds(5))
def test_else_takes_exactly_what_no_rule_covers(seed):
    rows = oracle.decision_rows(random.Random(seed), WIDTHS, 3, 12)
    table = Drawn(seed, "decision", [row for row in rows if row[0] != "c2"])
    table.problem |= {"loss": {"default": 1e6}, "extra_decisions": []}
    version = built(table.problem, table.file() + "c2,5,,ELSE,,\n")
    for case, masses in oracle.cases(rows).items():
        assert [version.interview(table.answers(case))[0]["decision"]] == list(masses)


@pytest.mark.parametrize("kind", ["diagnostic", "decision"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_billed_as_it_serves(method, kind):
    table = drawn(1, kind)
    version = built(table.problem, table.file(), name=method)
    assert version.report["expected"]["basis"] == "exact"
    assert version.total == pytest.approx(table.served_cost(version, follow="tree"))
    # Without `follow`, a leaf's decision gives way if the answers rule its class out.
    best = oracle.least_cost(table.rows, table.costs, table.loss)
    assert best - 1e-9 <= table.served_cost(version) <= version.total + 1e-9
