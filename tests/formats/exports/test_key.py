import json
import re
from operator import eq, ge, gt, le, lt

import pytest

from asknext.formats.exports import export
from asknext.methods import METHODS
from tests.building import build
from tests.formats.exports.samples import (
    AWKWARD,
    awkward,
    decided_cases,
    generated,
    glucose,
    one_test_tells_all,
    scattered,
)
from tests.oracles.generate import random_table
from tests.problems import example
from tests.seeds import seeds

NAME = r'"(?:[^"\\]|\\.)*"|[^",]+?'
SIGNS = {"above": gt, "at least": ge, "below": lt, "at most": le, "": eq}
BOUND = r"(above|at least|below|at most|^) ?(-?\d\S*)"


def unquoted(name):
    return json.loads(name) if name.startswith('"') else name


def fits(lead, value):
    if lead == "any result":
        return True
    if isinstance(value, str):
        return value in map(unquoted, re.findall(rf"({NAME})(?:, |$)", lead))
    return any(
        all(SIGNS[words](value, float(end)) for words, end in re.findall(BOUND, interval))
        for interval in lead.split(", ")
    )


def follow(version, case, node=0, depth=None):
    """As a person does, from the printed text alone."""
    text = export(version.model, "key", node=node, depth=depth)
    steps = dict(re.findall(r"^(\d+)\. +(.*?)(?=\n\n|\n\Z)", text, re.S | re.M))
    end = "go to 1" if steps else re.search("^Ask nothing: (.*)", text, re.M)[1]
    while end.startswith("go to "):
        heading, body = steps[end.removeprefix("go to ")].split("\n", 1)
        value = case[unquoted(re.fullmatch(rf"({NAME})(?: \(.*\))?  \[.*\]", heading)[1])]
        leads = re.findall(
            rf"^ {{6}}((?:{NAME})(?:, (?:{NAME}))*) \.{{3,}} (.*)",
            re.sub(",\n +", ", ", re.sub(r"^ {4}\S.*\n", "", body)),
            re.M,
        )
        [end] = [end for lead, end in leads if fits(lead, value)]
    if cut := re.match(r"cut here: see the key from node (\d+)", end):
        return follow(version, case, int(cut[1]), depth)
    return unquoted(re.fullmatch(r"decide (.*)  \[.*\]", end)[1])


@pytest.mark.parametrize("seed", seeds(16))
def test_following_the_key_gives_what_classify_gives(seed):
    version = generated(seed)
    for case, decision in decided_cases(version):
        assert follow(version, case) == follow(version, case, depth=1) == decision


def test_so_it_does_with_prerequisites_and_questions():
    version = build(example("chest-pain"))
    cases = list(decided_cases(version, 60))
    assert len({decision for _, decision in cases}) > 3
    assert all(follow(version, case) == decision for case, decision in cases)


@pytest.mark.parametrize("method", METHODS)
def test_so_it_does_for_every_method(method):
    if "definition" in METHODS[method].inputs:
        version = build(example("three-tests"), name=method)
    else:
        version = build(*random_table(1), name=method, folds=0)
    cases = list(decided_cases(version))
    assert cases
    assert all(follow(version, case) == decision for case, decision in cases)


def test_answers_that_no_class_gives_are_marked():
    problem = one_test_tells_all(["a", "b"], outcomes=["a", "b", "neither"])
    assert re.search(r"neither .*not expected, check", export(build(problem).model, "key"))


def test_awkward_names_are_read_back_as_they_are():
    feature = awkward().problem["features"][0]["name"]
    assert [follow(awkward(), {feature: name}) for name in AWKWARD] == AWKWARD
    assert export(awkward().model, "key").replace("\n", "").isprintable()


def test_a_long_list_of_outcomes_is_printed_whole():
    names = [f"town number {number}" for number in range(30)]
    rows = [{"town": name, "is": "near" if name == names[7] else "far"} for name in names]
    problem = {"target": "is", "loss": {"default": 999}, "features": [{"name": "town", "cost": 1}]}
    version = build(problem, rows, name="exact", folds=0)
    assert max(map(len, export(version.model, "key").splitlines())) <= 100
    assert [follow(version, row) for row in rows] == [row["is"] for row in rows]


def test_the_key_as_printed():
    assert export(glucose().model, "key", "sugar, version 1").splitlines()[3:] == [
        "1.  glucose (mmol/l)  [price 1, 100%]",
        "      at most 1.89999998 ......................... decide low  [33.3%]",
        "      above 1.89999998 ........................... go to 2",
        "",
        "2.  glucose (mmol/l)  [already known, 66.7%, from 1]",
        "      above 1.89999998 and at most 4.95 .......... decide fine  [33.3%]",
        "      above 4.95 ................................. decide high  [33.3%]",
    ]


def test_a_tree_that_asks_nothing_has_a_key():
    assert follow(build(one_test_tells_all(["a", "b"], cost=999)), {}) == "a"


def test_intervals_that_share_a_child_share_a_line():
    version = scattered()
    assert "at most -1e-07, above 2 and below 5 ..." in export(version.model, "key")
    for case, decision in decided_cases(version, 100):
        assert follow(version, case) == follow(version, case, depth=1) == decision
