from collections import defaultdict
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from tests.client import GLUCOSE, glucose_csv

TEXT = (Path(__file__).parents[2] / "openapi.yaml").read_text(encoding="utf-8")
SPEC = yaml.safe_load(TEXT)


def check(value, schema):
    Draft202012Validator(schema | {"components": SPEC["components"]}).validate(value)


def bodies_with_examples(node):
    if isinstance(node, dict):
        if "schema" in node and "example" in node:
            yield node
        for child in node.values():
            yield from bodies_with_examples(child)


def test_the_file_is_what_the_code_generates(api):
    assert api.get("/openapi.yaml").text == TEXT, "run `make openapi`"
    assert api.fetch("/openapi.json") == SPEC


def test_the_document_is_valid():
    validate(SPEC)


@pytest.mark.parametrize("body", list(bodies_with_examples(SPEC)))
def test_an_example_fits_its_schema(body):
    check(body["example"], body["schema"])


def test_real_replies_fit_the_document(api):
    def check_reply(template, response):
        operation = SPEC["paths"][template][response.request.method.lower()]
        described = operation["responses"][str(response.status_code)]
        shared = described.get("$ref", "").rpartition("/")[2]
        content = SPEC["components"]["responses"].get(shared, described)["content"]
        kind = response.headers["content-type"].partition(";")[0]
        check(response.json() if kind.endswith("json") else response.text, content[kind]["schema"])

    upload = api.post("/v1/datasets", content=glucose_csv())
    check_reply("/v1/datasets", upload)
    dataset = upload.json()["id"]
    build = api.wait(api.submit())["id"]
    api.build(problem=GLUCOSE, dataset=dataset)
    evaluation = api.evaluate(dataset, version=2, against={"version": 2})["id"]
    names = {"model": "m", "dataset": dataset, "build": build, "job": build}
    names["evaluation"] = evaluation
    for version in (1, 2):
        for template in (path for path, methods in SPEC["paths"].items() if "get" in methods):
            check_reply(
                template,
                api.get(template.format_map(defaultdict(lambda: "live", names, version=version))),
            )
    for request in ({}, {"answers": {"rash": "no"}}, {"version": 2}):
        check_reply("/v1/models/{model}/classify", api.classify(**request))
    path = f"/v1/datasets/{dataset}"
    check_reply("/v1/datasets/{dataset}/profile", api.get(f"{path}/profile?target=diagnosis"))
    check_reply("/v1/datasets/{dataset}", api.delete(path))


def test_the_classify_example_is_what_the_build_example_answers(api):
    def example(holder):
        return holder["content"]["application/json"]["example"]

    build = SPEC["paths"]["/v1/models/{model}/builds"]["post"]
    classify = SPEC["paths"]["/v1/models/{model}/classify"]["post"]
    api.build("triage", **example(build["requestBody"]))
    reply = api.classify("triage", **example(classify["requestBody"])).json()
    shown = example(classify["responses"]["200"])
    assert reply["probabilities"] == pytest.approx(shown["probabilities"], abs=1e-3)
    assert shown["ask"].items() <= reply["ask"].items()
    assert shown["provisional"] == reply["provisional"]
