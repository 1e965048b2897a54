import random
from copy import deepcopy

import pytest

from asknext.formats.differences import policies
from tests.client import GLUCOSE, RASH, refused
from tests.keys import bearing, new_key
from tests.problems import example
from tests.stored.make import PUMPS, pumps_csv

LOSS = {"actual": "sick", "decided": "well", "loss": 150}


def diff(api, version=2, against=1):
    return api.fetch(f"/v1/models/m/versions/{version}/diff", against=against)


def test_a_dearer_test_shows_in_problem_report_and_policy(api):
    api.build()
    dear = deepcopy(RASH) | {"loss": {"default": 100, "entries": [LOSS]}}
    dear["features"][0]["cost"] = 90
    api.build(problem=dear, method={"name": "auto", "seed": 3})
    found = diff(api, against="live")
    assert (found["before"]["version"], found["after"]["version"]) == (1, 2)
    assert found["problem"] == [
        {"path": ["loss", "entries"], "before": None, "after": [LOSS]},
        {"path": ["features", "rash", "cost"], "before": 1, "after": 90, "change": 89},
    ]
    assert ([change["path"] for change in found["method"]], found["data"]) == ([["seed"]], [])
    [total] = [change for change in found["report"] if change["path"] == ["expected", "total"]]
    assert total["change"] == pytest.approx(50 - 16)
    assert found["policy"] == {
        "same_questions": False,
        "same_decisions": False,
        "decided_differently": pytest.approx(0.55, abs=0.01),
        "questions": [{"when": [], "before": {"ask": "rash"}, "after": {"decide": "sick"}}],
        "decisions": [
            {
                "when": [{"feature": "rash", "outcomes": ["no"]}],
                "before": {"decide": "well"},
                "after": {"decide": "sick"},
            }
        ],
    }
    refused(api.get("/v1/models/m/versions/2/diff?against=3"), 404, "version_not_found")
    refused(api.get("/v1/models/m/versions/2/diff"), 422, "invalid_request")


def test_another_order_changes_the_problem_but_not_the_policy(api, monkeypatch):
    api.build()
    turned = deepcopy(RASH) | {"classes": RASH["classes"][::-1]}
    turned["features"][0]["outcomes"].reverse()
    api.build(problem=turned)
    found = diff(api)
    assert [change["path"] for change in found["problem"]] == [
        ["classes"],
        ["features", "rash", "outcomes"],
    ]
    same = {"same_questions": True, "same_decisions": True, "decided_differently": 0}
    assert found["policy"] == same | {"questions": [], "decisions": []}
    monkeypatch.setattr(policies, "_MOST_WORK", 1)
    assert diff(api)["policy"]["same_decisions"] is None
    assert diff(api, 1, 1)["policy"]["same_decisions"] is True


def meets(case, condition):
    value = case[condition["feature"]]
    if "outcomes" in condition:
        return value in condition["outcomes"]
    above, at_most = condition["above"], condition["at_most"]
    return (above is None or value > above) and (at_most is None or value <= at_most)


@pytest.mark.parametrize("source", ["definition", "dataset"])
def test_the_listed_cases_are_just_those_that_classify_decides_differently(
    api, source, monkeypatch
):
    monkeypatch.setattr(policies, "MAX_PLACES", 10_000)
    if source == "dataset":
        request = {"problem": PUMPS, "dataset": api.upload(pumps_csv()), "method": {"folds": 0}}
    else:
        request = {"problem": example("chest-pain")}
    for scale in (1, 6):
        problem = deepcopy(request["problem"])
        for feature in problem["features"]:
            feature["cost"] *= scale
        api.build(**request | {"problem": problem})
    listed, rng, differing = diff(api)["policy"]["decisions"], random.Random(0), 0
    features = api.fetch("/v1/models/m/versions/1")["problem"]["features"]
    for _ in range(100):
        case = {f["name"]: rng.choice(f.get("outcomes") or [1, 2, 3, 45, 50, 70]) for f in features}
        ends = [
            {"decide": api.classify(version=n, answers=case, follow="tree").json()["decision"]}
            for n in (1, 2)
        ]
        met = [[p["before"], p["after"]] for p in listed if all(meets(case, c) for c in p["when"])]
        assert met == ([] if ends[0] == ends[1] else [ends])
        differing += len(met)
    assert 0 < differing < 100


def test_no_reply_about_a_version_holds_a_value_of_a_row(api):
    values = [f"{random.Random(row).uniform(50, 170):.6f}1" for row in range(40)]
    lines = (f"{value},{'sick' if float(value) > 110 else 'well'}\n" for value in values)
    dataset = api.upload(("glucose,diagnosis\n" + "".join(lines)).encode())
    for cost in (1, 500):
        problem = GLUCOSE | {"features": [{"name": "glucose", "cost": cost}]}
        api.build(problem=problem, dataset=dataset, method={"name": "exact", "folds": 0})
    paths = (
        "versions",
        "builds",
        "audit",
        "models/m/versions/1",
        "models/m/versions/1/diff?against=2",
    )
    shown = "".join(api.get(f"/v1/{path}").raise_for_status().text for path in paths)
    assert '"at_most":1' in shown
    assert [value for value in values if value in shown] == []


def test_only_an_admin_is_shown_the_rows_of_a_table(api):
    features = [{"name": "heat", "cost": 1}]
    table = {"table": "diagnostic", "target": "who", "loss": {"default": 9}, "features": features}
    for most in (41, 42):
        api.build(problem=table, dataset=api.upload(f"who,heat\nAnn,<37\nBob,38 to {most}\n"))
    version, builder = "/v1/models/m/versions/2", bearing(new_key(api, "build"))
    assert api.fetch(version)["problem"]["rows"][1]["cells"] == {"heat": "38 to 42"}
    assert [change["path"] for change in diff(api)["problem"]] == [["rows", "sha256"]]
    for response in (
        api.get(version, headers=bearing(new_key(api, "classify"))),
        api.get(version, headers=builder),
        api.patch(version, json={}, headers=builder),
        api.get(version + "/diff?against=1", headers=builder),
    ):
        assert "38 to" not in response.raise_for_status().text
