import random

import numpy as np
import pytest
from scipy import stats

from tests.cases import BLOOD, Case
from tests.client import GLUCOSE, RASH, glucose_csv, refused


def make_dataset(api, **request):
    response = api.post("/v1/case-datasets", json={"model": "m", **request})
    assert response.status_code == 202, response.text
    job = api.wait(response.json()["id"], "case-datasets")
    assert job["status"] == "succeeded", job
    return job, api.fetch(f"/v1/datasets/{job['dataset']}")


def test_real_costs_and_recall_stand_beside_the_promise(api):
    loss = {"default": 10_000, "entries": [{"actual": "sick", "decided": "well", "loss": 15_000}]}
    api.build(problem=BLOOD | {"loss": loss}), api.build()
    path = "/v1/models/m/versions/live/performance"
    assert api.fetch(path)["real"] is None
    generator, judged = random.Random(0), []
    for _ in range(12):
        values = {name: generator.choice(["yes", "no"]) for name in "abc"}
        judged.append(Case(api).finish(values, generator.choice(["well", "sick"])))
    Case(api).turn_out("sick")
    Case(api).finish(values)
    Case(api, version=2).finish({"rash": "no"}, "sick")

    found, report = api.fetch(path), api.fetch("/v1/models/m/versions/1")["report"]
    assert found["cases"] == {"open": 1, "decided": 13, "with_actual": 12}
    assert found["promised"] == report["expected"] | {k: report[k] for k in ("recall", "confusion")}
    assert "1 of the 13" in found["notes"][0]
    real, pairs = found["real"], [(case["actual"], case["decision"]) for case in judged]
    bills = np.array([case["spent"] for case in judged])
    losses = np.array([{("sick", "well"): 15e3, ("well", "sick"): 1e4}.get(p, 0) for p in pairs])
    for name, amounts in ("total", bills + losses), ("measurement", bills), ("loss", losses):
        interval = stats.t.interval(0.95, 11, amounts.mean(), stats.sem(amounts))
        assert real[name] == pytest.approx(amounts.mean())
        assert real[f"{name}_interval".removeprefix("total_")] == pytest.approx(interval)
    hits, misses = pairs.count(("sick", "sick")), pairs.count(("sick", "well"))
    assert real["confusion"]["sick"] == {"sick": hits, "well": misses}
    assert real["recall"]["sick"] == hits / (hits + misses)
    exact = stats.binomtest(hits, hits + misses).proportion_ci()
    assert real["recall_intervals"]["sick"] == pytest.approx(exact)

    alone = api.fetch("/v1/models/m/versions/2/performance")["real"]
    assert (alone["total"], alone["interval"]) == (101, None)
    assert alone["recall"] == {"well": None, "sick": 0}


def test_cases_become_a_dataset_that_the_same_problem_builds_from(api):
    api.build(problem=GLUCOSE, dataset=api.upload(glucose_csv()), method={"folds": 0})
    refused(api.post("/v1/case-datasets", json={"model": "m"}), 422, "no_cases")
    for level in range(60, 160, 10):
        Case(api).finish({"glucose": level + 0.5}, "sick" if level >= 130 else "well")
    Case(api).turn_out("sick")
    Case(api).finish({"glucose": 1})
    job, dataset = make_dataset(api)
    glucose, scan, diagnosis = dataset["columns"]
    assert (dataset["rows"], glucose["min"], glucose["max"]) == (10, 60.5, 150.5)
    assert (scan["missing"], diagnosis["outcomes"]) == (10, ["sick", "well"])
    assert "not missing at random" in dataset["notes"][0]
    for problem in job["problem"], api.fetch("/v1/models/m/versions/1")["problem"]:
        version = api.build(problem=problem, dataset=dataset["id"], method={"folds": 0})
        assert api.classify(version=version, answers={"glucose": 115}).json()["decision"] == "well"
    assert api.evaluate(dataset["id"])["result"]["confusion"]["well"] == {"well": 5, "sick": 2}
    assert make_dataset(api, newest=3)[1]["columns"][0]["min"] == 130.5


def test_a_definition_is_rebuilt_from_its_cases_alone(api):
    normal = {name: {"distribution": "normal", "mean": 0, "sd": 1} for name in ("well", "sick")}
    features = [*RASH["features"], {"name": "level", "cost": 900, "likelihood": normal}]
    api.build(problem=RASH | {"features": features}, method={"name": "thresholds", "seed": 3})
    for rash, actual in [("yes", "well"), ("no", "sick")] * 5:
        Case(api).finish({"rash": rash}, actual)
    changes = {"dataset": make_dataset(api)[0]["dataset"], "costs": {"rash": 2, "level": 5}}
    response = api.post("/v1/models/m/versions/1/rebuild", json=changes)
    assert api.wait(response.raise_for_status().json()["id"])["version"] == 2
    assert api.classify(version=2).json()["ask"]["cost"] == 2
    assert api.classify(version=2, answers={"rash": "yes"}).json()["decision"] == "well"
    assert api.fetch("/v1/models/m/versions/2")["method"]["seed"] == 3


def test_the_cases_of_unlike_versions_keep_their_spelling_and_can_be_built_from(api):
    def test(name, *outcomes, **more):
        no, yes = outcomes
        likelihood = {"well": {no: 0.9, yes: 0.1}, "sick": {no: 0.1, yes: 0.9}}
        return {"name": name, "cost": 1, "likelihood": likelihood, **more}

    normal = {name: {"distribution": "normal", "mean": 0, "sd": 1} for name in ("well", "sick")}
    unasked = [
        {"name": "level", "cost": 900, "likelihood": normal},
        test("after", "no", "yes", requires=["level"]),
    ]
    api.build(
        problem=RASH | {"features": [test("class", "NA", "01", cost_after={"level": 0}), *unasked]}
    )
    api.build(problem=RASH | {"features": [test("class", "True", " 1.0"), test("more", "x", "y")]})
    for version, value, actual in (1, "NA", "well"), (1, "01", "sick"), (2, " 1.0", "sick"):
        Case(api, version=version).finish({"class": value, "more": "y"}, actual)
    Case(api, version=2, answers={"class": "True", "more": "x"}).finish({}, "well")
    assert api.delete("/v1/models/m/versions/2").status_code == 204

    assert make_dataset(api, version=1)[1]["rows"] == 2
    job, dataset = make_dataset(api)
    columns = {column["name"]: column for column in dataset["columns"]}
    assert list(columns) == ["class", "level", "after", "more", "class_"]
    assert set(columns["class"]["outcomes"]) == {"NA", "01", "True", " 1.0"}
    assert [feature["name"] for feature in job["problem"]["features"]] == ["class"]
    assert api.build(problem=job["problem"], dataset=dataset["id"]) == 3


def test_a_single_case_of_a_decision_table_can_be_built_from(api):
    rules = api.upload(b"volts,lamp,action\n<= 3,,charge\n> 3,on,drive\n> 3,off,repair\n")
    features = [{"name": "volts", "cost": 1}, {"name": "lamp", "cost": 2}]
    table = {"table": "decision", "target": "action", "features": features}
    api.build(problem=table | {"loss": {"default": 100}}, dataset=rules)
    Case(api).finish({"volts": 2, "lamp": "on"}, "repair")
    job, dataset = make_dataset(api)
    version = api.build(problem=job["problem"], dataset=dataset["id"])
    assert api.classify(version=version).json()["decision"] == "repair"
    assert api.fetch("/v1/models/m/versions/1/performance")["real"]["recall"]["repair"] == 0
