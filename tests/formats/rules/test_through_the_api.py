import json
import re
from pathlib import Path

from tests.client import refused
from tests.formats.rules.building import problem_of

PAGE = (Path(__file__).parents[3] / "docs/tables.md").read_text()


def block(language):
    return re.search(rf"(?ms)^```{language}\n(.*?)^```", PAGE)[1]


def test_the_example_of_the_docs_outlives_its_dataset(api):
    dataset = api.upload(block("csv").encode())
    api.build(**json.loads(block("json")) | {"dataset": dataset})
    api.delete(f"/v1/datasets/{dataset}").raise_for_status()

    report = api.fetch("/v1/models/m/versions/1")["report"]
    assert report["notes"][:2] == block("text").splitlines()
    assert report["expected"]["basis"] == "exact"
    assert report["indistinguishable"][0]["classes"] == ["Air lock", "Worn impeller"]
    case = {"Motor": "humming", "Supply": 200, "Noise": "none", "Strainer": "dirty"}
    assert api.walk("m", case)[1] == "Low supply"
    assert api.walk("m", case | {"Supply": 200.01})[1] == "Seized bearing"
    refused(api.classify(answers={"Motor": "running", "Supply": 0}), 422, "contradictory_answers")

    rebuild = api.post("/v1/models/m/versions/1/rebuild", json={"costs": {"Supply": 1}})
    assert api.wait(rebuild.raise_for_status().json()["id"])["version"] == 2


def test_a_conflict_is_refused_with_the_request(api):
    dataset = api.upload(b"x,y,fault\nY,-,a\n-,N,b\n")
    request = {"dataset": dataset, "problem": problem_of("xy", "decision")}
    problem = refused(api.post("/v1/models/m/builds", json=request), 422, "invalid_request")
    assert problem["detail"].startswith("/problem/table: Rows 2 and 3 overlap and disagree.")
