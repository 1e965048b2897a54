"""Reading a classify request against a version, and the reply."""

import json

import numpy as np
import pytest

from asknext.errors import Refusal
from asknext.formats.classify import ClassifyReplySchema
from asknext.formats.exports import export
from asknext.formats.exports.tree_json import TreeSchema
from tests.building import build
from tests.methods.made_up import definition, table_problem
from tests.problems import example


@pytest.fixture(scope="module")
def chest_pain():
    return build(example("chest-pain"))


def refusal_of(version, answers=None, /, **fields):
    with pytest.raises(Refusal) as refused:
        version.classify(answers, **fields)
    return {fault.pointer: fault.detail for fault in refused.value.faults}


def test_a_reply_has_the_documented_shape_and_keeps_the_declared_order(chest_pain):
    reply = chest_pain.classify({"ecg": None})
    assert not ClassifyReplySchema().validate(reply | {"model": "m", "version": 1})
    assert list(reply["probabilities"]) == ["muscular", "reflux", "infarction", "embolism"]
    assert (reply["plan"], reply["provisional"]) == ("tree", "refer")


def test_every_fault_is_pointed_at_and_names_what_is_allowed(chest_pain):
    answers = {"ekg": "normal", "ecg": "Normal", "troponin": 1}
    faults = refusal_of(
        chest_pain, answers, unavailable=["x"], costs={"y": 1}, priors={"reflux": 0.5}
    )
    assert list(faults)[:3] == [f"/answers/{name}" for name in answers]
    assert list(faults)[3:] == ["/unavailable/0", "/costs/y", "/priors"]
    assert "'normal', 'unclear', 'st elevation'" in faults["/answers/ecg"]


@pytest.mark.parametrize(
    "fields", [{"version": 0}, {"version": True}, {"budget": -1}, {"folow": 1}]
)
def test_a_faulty_field_is_refused(chest_pain, fields):
    assert list(refusal_of(chest_pain, **fields)) == [f"/{next(iter(fields))}"]


@pytest.mark.parametrize(
    ("answer", "label"), [(1, "a"), (1.0, "a"), (2.5, "b"), (True, "c"), ("TRUE", "c")]
)
def test_numbers_and_booleans_match_outcomes_by_value(answer, label):
    likelihood = {"a": {"1": 1}, "b": {"2.50": 1}, "c": {"TRUE": 1}}
    version = build(definition([{"name": "x", "cost": 1, "likelihood": likelihood}], 10))
    assert version.classify({"x": answer})["decision"] == label


def test_long_codes_are_told_apart_and_only_plain_spellings_are_numbers():
    likelihood = {"a": {str(2**53): 1}, "b": {str(2**53 + 1): 1}, "c": {"1_0": 1}}
    version = build(definition([{"name": "x", "cost": 1, "likelihood": likelihood}], 10))
    assert version.classify({"x": 2**53 + 1})["decision"] == "b"
    for answer in (2**53 + 2, 10, [10], True):
        assert list(refusal_of(version, {"x": answer})) == ["/answers/x"]


@pytest.fixture(scope="module")
def glucose():
    rows = [
        {"glucose": x, "y": y}
        for x, y in ((1, "low"), (1.89999996, "low"), (1.9, "fine"), (9, "low"))
    ]
    problem = table_problem({"glucose": 1})
    problem["features"][0] |= {"unit": "mmol/l", "min": 0, "max": 50}
    return build(problem, rows, name="exact", folds=0)


@pytest.mark.parametrize("answer", [-1, 51, "5", True, float("nan"), 10**400, [5]])
def test_a_number_must_be_one_and_in_range(glucose, answer):
    assert list(refusal_of(glucose, {"glucose": answer})) == ["/answers/glucose"]


def test_thresholds_are_double_precision_and_a_value_on_one_goes_left(glucose):
    decisions = [glucose.classify({"glucose": x})["decision"] for x in (1.89999998, 1.9)]
    assert decisions == ["low", "fine"]


def test_a_number_that_is_split_twice_is_named_and_paid_for_once(glucose):
    tree = json.loads(export(glucose.model, "json"))
    assert not TreeSchema().validate(tree)
    asks = [node for node in tree["nodes"] if node["kind"] == "ask"]
    assert [(n["feature"], n["unit"], n["cost"]) for n in asks] == [
        ("glucose", "mmol/l", c) for c in (1, 0)
    ]
    assert sum(node["share"] for node in tree["nodes"] if node["kind"] == "decide") == 1
    assert glucose.total == 1


def test_the_exported_tree_decides_as_classify_does(chest_pain):
    nodes, pending, leaves = json.loads(export(chest_pain.model, "json"))["nodes"], [(0, {})], 0
    while pending:
        place, answers = pending.pop()
        node, reply = nodes[place], chest_pain.classify(answers)
        assert node.get("decision") == reply["decision"]
        assert node.get("cost") == (reply["ask"] or {}).get("cost")
        leaves += node["kind"] == "decide"
        for branch in node.get("branches", ()):
            pending += [
                (branch["node"], answers | {node["feature"]: z}) for z in branch["outcomes"]
            ]
    assert leaves == chest_pain.report["size"]["leaves"]


def test_a_contradiction_names_the_answers_in_conflict_and_no_others():
    answers = {"lamp": "dark", "fuse continuity": "closed", "motor voltage": "absent"}
    faults = refusal_of(build(example("perfect-tests")), answers)
    assert list(faults) == ["/answers/lamp", "/answers/fuse continuity"]


def test_a_volunteered_value_has_paid_its_groups(chest_pain):
    reply = chest_pain.classify(
        {"creatinine": "normal"},
        unavailable=["short of breath", "ecg", "tender to touch", "worse after meals"],
    )
    assert (reply["plan"], reply["ask"]["feature"], reply["ask"]["cost"]) == (
        "replanned",
        "troponin",
        18,
    )


def test_an_unavailable_feature_matters_only_if_the_rest_of_the_tree_uses_it():
    version = build(example("three-tests"))
    assert version.classify({"f1": "0"}, unavailable=["f3"])["plan"] == "tree"
    assert version.classify({"f1": "0"}, unavailable=["f2"])["ask"]["feature"] == "f3"


@pytest.mark.parametrize(
    ("answers", "fields", "reason"),
    [
        ({"f1": "0", "f2": "0"}, {}, "not_worth_measuring"),
        ({"f1": "0", "f2": "0", "f3": "1"}, {}, "nothing_left"),
        ({"f1": "0"}, {"budget": 0.1}, "budget"),
        ({"f1": "0"}, {"unavailable": ["f2", "f3"]}, "unavailable"),
        ({"f1": "0"}, {"unavailable": ["f2"], "follow": "tree"}, "unavailable"),
        ({"f1": "0"}, {"budget": 0.1, "follow": "tree"}, "budget"),
    ],
)
def test_it_says_why_it_stopped(answers, fields, reason):
    assert build(example("three-tests")).classify(answers, **fields)["reason"] == reason


def test_following_the_tree_lists_what_it_did_not_use():
    reply = build(example("three-tests")).classify({"f1": "0", "f3": "1"}, follow="tree")
    assert (reply["plan"], reply["ask"]["feature"], reply["unused"]) == ("tree", "f2", ["f3"])


def test_a_version_counts_the_tables_that_re_planning_leaves_with_it():
    chances = {"a": {"no": 0.7, "yes": 0.3}, "b": {"no": 0.4, "yes": 0.6}}
    given = {
        label: [{"given": [parent], "probabilities": row} for parent in row]
        for label, row in chances.items()
    }
    chain = [{"name": "0", "cost": 1, "likelihood": chances}] + [
        {"name": str(n), "cost": 1, "parents": [str(n - 1)], "likelihood": given}
        for n in range(1, 10)
    ]
    model = build(definition(chain, 100)).model
    grids = model.policy.planner._grids
    lattices = grids.for_request(np.ones(10, bool), np.full(10, np.nan)).lattices
    assert 2 * max(part.nbytes for part in lattices if isinstance(part, np.ndarray)) < model.nbytes
