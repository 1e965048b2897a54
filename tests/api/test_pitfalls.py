"""Mistakes that tools of this kind are known for, each tried from the request to the reply."""

import csv
import io

import pytest

from tests.cases import Case
from tests.client import RASH, refused
from tests.formats.editing import edited
from tests.problems import example

VERSION = "/v1/models/m/versions/1"


def learn(api, data, features, folds=0, **problem):
    problem = {"target": "y", "loss": {"default": 100}, "features": features} | problem
    dataset = api.upload(data.encode())
    api.build(problem=problem, dataset=dataset, method={"folds": folds})
    return dataset


def evaluated(api, dataset, **request):
    path = f"/v1/evaluations/{api.evaluate(dataset, **request)['id']}/rows"
    return list(csv.DictReader(io.StringIO(api.get(path).raise_for_status().text)))


def test_a_threshold_keeps_double_precision_in_evaluations_cases_and_imports(api):
    rows = "x,y\n" + "1.89999996,low\n1.9,high\n" * 20
    learn(api, rows, [{"name": "x", "kind": "numeric", "cost": 1}])
    threshold = api.fetch(VERSION + "/tree")["nodes"][0]["branches"][0]["at_most"]
    assert threshold == 1.89999998
    api.post("/v1/models/copy/imports", content=api.get(VERSION + "/export").content)
    on_and_past = api.upload(b"x,y\n1.89999998,low\n1.9,high\n")
    for model in ("m", "copy"):
        decided = [Case(api, model, answers={"x": x}).now["decision"] for x in (threshold, 1.9)]
        lines = evaluated(api, on_and_past, model=model)
        assert decided == [line["decision"] for line in lines] == ["low", "high"]


def test_classify_evaluate_explain_and_export_agree_on_a_blank_cell(api):
    """`a` has an outcome for its blanks. A blank in `b` is no value, and is paid for in vain."""
    rows = "a,b,y\n" + ",p,one\n,q,one\nx,p,two\nx,q,three\n" * 20 + "x,p,two\nx,,two\n"
    features = [{"name": "a", "cost": 1, "missing_outcome": "blank"}, {"name": "b", "cost": 5}]
    learn(api, rows, features)
    nodes = api.fetch(VERSION + "/tree")["nodes"]
    blanks = evaluated(api, api.upload(b"a,b,y\n,q,one\nx,,two\n"))
    known = [({"a": "blank"}, [], "one", 1), ({"a": "x"}, ["b"], "two", 6)]
    for line, (answers, unavailable, decision, bill) in zip(blanks, known, strict=True):
        request = {"answers": answers, "unavailable": unavailable}
        plain = api.classify(**request).json()
        explained = api.classify(**request, explain=True).json()
        explanation = explained.pop("explanation")
        [node] = (nodes[b["node"]] for b in nodes[0]["branches"] if answers["a"] in b["outcomes"])
        exported = max(node["probabilities"], key=node["probabilities"].get)
        assert explained == plain
        assert plain["decision"] == line["decision"] == decision
        assert explanation["leading_class"] == exported == decision
        assert explanation["training_rows"] == round(node["share"] * 82)
        assert node["kind"] == ("ask" if unavailable else "decide")
        assert float(line["measurement"]) == bill


def test_an_outcome_that_training_never_saw_gets_no_prediction(api):
    learn(api, "swab,y\n" + "pos,sick\nneg,well\n" * 20, [{"name": "swab", "cost": 1}])
    answers = {"swab": "Pos"}
    for response in (api.classify(answers=answers), Case(api).send(answers=answers)):
        [fault] = refused(response, 422, "invalid_request")["errors"]
        assert fault["pointer"] == "/answers/swab"
        assert "'neg', 'pos'" in fault["detail"]


def test_a_lopsided_loss_is_read_the_right_way_round(api):
    problem = example("lopsided-loss")
    api.build("defined", problem=problem)
    rows = "scan,y\n" + ("clear,well\n" * 4 + "clear,sick\n") * 20
    dataset = learn(api, rows, [{"name": "scan", "cost": 5}], folds=5, loss=problem["loss"])
    for model, basis in (("defined", "exact"), ("m", "cross_validated")):
        assert api.classify(model).json()["decision"] == "sick"
        report = api.fetch(f"/v1/models/{model}/versions/1")["report"]
        result = api.evaluate(dataset, model=model, target="y")["result"]
        assert report["expected"]["basis"] == basis
        totals = report["expected"]["total"], report["objective"]["value"], result["total"]
        assert totals == pytest.approx([0.8] * 3)


def test_classes_keep_their_declared_order_and_their_own_figures(api):
    shares = {"low": 0.5, "medium": 0.3, "high": 0.2}
    rows = "x,y\n" + "a,high\n" * 200 + "a,medium\n" * 300 + "a,low\n" * 500
    classes = [{"name": name} for name in shares]
    dataset = learn(api, rows, [{"name": "x", "cost": 1}], classes=classes)
    [leaf], report = api.fetch(VERSION + "/tree")["nodes"], api.fetch(VERSION)["report"]
    for figures in (api.classify().json()["probabilities"], leaf["probabilities"]):
        assert list(figures) == list(shares)
        assert figures == pytest.approx(shares, abs=0.01)
    for recall in (report["recall"], api.evaluate(dataset)["result"]["recall"]):
        assert list(recall.items()) == [("low", 1), ("medium", 0), ("high", 0)]


def test_impossible_evidence_is_refused_by_name(api):
    api.build(problem=example("perfect-tests"))
    answers = {"lamp": "dark", "fuse continuity": "closed"}
    for response in (api.classify(answers=answers), Case(api).send(answers=answers)):
        faults = refused(response, 422, "contradictory_answers")["errors"]
        assert [fault["pointer"] for fault in faults] == [f"/answers/{name}" for name in answers]


def test_probabilities_must_be_in_range_but_may_be_rounded(api):
    place = "/features/0/likelihood/sick"
    wrong = edited(RASH, {place: {"no": -0.5, "yes": 1.5}})
    response = api.post("/v1/models/m/builds", json={"problem": wrong})
    faults = refused(response, 422, "invalid_request")["errors"]
    assert faults[0]["pointer"] == f"/problem{place}/no"
    assert "from 0 to 1" in faults[0]["detail"]

    thirds = {"/classes": [{"name": name, "prior": 0.333} for name in ("well", "sick", "other")]}
    thirds["/features/0/likelihood/other"] = {"no": 0.5, "yes": 0.5}
    api.build(problem=edited(RASH, thirds))
    assert list(api.classify().json()["probabilities"].values()) == pytest.approx([1 / 3] * 3)


def test_one_grammar_holds_wherever_a_name_is_made_and_no_other_spelling_finds_it(api):
    api.build("flu", alias="flu")
    file = api.get("/v1/models/flu/versions/1/export").content
    for name in ("Flu", "flu "):
        build, model = {"problem": RASH}, f"/v1/models/{name}"
        making = [
            api.post(f"{model}/builds", json=build),
            api.post(f"{model}/comparisons", json=build),
            api.post(f"{model}/imports", content=file),
            api.put(f"/v1/models/flu/aliases/{name}", json={"version": 1}),
            api.post("/v1/models/flu/builds", json=build | {"alias": name}),
            api.post("/v1/models/flu/versions/1/rebuild", json={"alias": name}),
            api.post("/v1/models/flu/imports", params={"alias": name}, content=file),
            api.post("/v1/keys", json={"role": "build", "models": [name]}),
        ]
        assert {response.status_code for response in making} == {422}
        finding = [
            api.get(model),
            api.classify(name),
            api.classify("flu", version=name),
            api.get(f"/v1/models/flu/versions/{name}"),
            api.post("/v1/cases", json={"model": name}),
        ]
        assert {response.status_code for response in finding} <= {404, 422}
    assert [model["name"] for model in api.fetch("/v1/models")["items"]] == ["flu"]


def test_a_byte_order_mark_hides_no_column_and_none_is_an_outcome(api):
    learn(api, "\ufeffpain,y\n" + "None,a\nmild,b\n" * 20, [{"name": "pain", "cost": 1}])
    assert set(api.classify().json()["ask"]["outcomes"]) == {"None", "mild"}
    assert api.walk("m", {"pain": "None"}) == (["pain"], "a")
