"""Schemathesis over every operation. For a longer run, set TEST_EXAMPLES and TEST_SEED."""

import os
import random
from collections import defaultdict

import pytest

from tests.cases import Case
from tests.client import eventually, glucose_csv
from tests.keys import bearing, new_key
from tests.operations import MODEL, good_requests, one_of_everything

pytestmark = pytest.mark.service

QUICK = 6
EXAMPLES = int(os.environ.get("TEST_EXAMPLES", QUICK))
SEED = int(os.environ.get("TEST_SEED", 0))
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
NAMES = {
    "answers": ["glucose", "scan", "rash"],
    "costs": ["glucose", "scan", "rash"],
    "priors": ["well", "sick"],
}


class Guide:
    """Puts real things into generated requests, since random names would all end at 404.

    An operation's first request is a good one. Of the rest, some keep one generated field, some
    all, and some also their generated path.
    """

    def __init__(self, api, code):
        self.api, self.random, self.begun = api, random.Random(SEED), set()
        self.things = one_of_everything(api, new_key(api, "build"))
        self.good = good_requests(api, self.things) | {"sign_in": {"json": {"code": code}}}
        self.judged = Case(api, MODEL).finish({"glucose": 150}, actual="sick")["id"]
        self.case_dataset = api.post("/v1/case-datasets", json={"model": MODEL}).json()["id"]
        self.needed = {*self.things.values(), self.judged, api.fetch("/v1/keys/current")["id"]}
        api.wait(self.case_dataset, "jobs"), api.wait(self.things["evaluation"], "jobs")

    def steer(self, case):
        case.headers["Authorization"] = self.api.headers["Authorization"]
        name = case.operation.definition.raw["operationId"]
        good, first = self.good.get(name, {}), name not in self.begun
        self.begun.add(name)
        if name == "revoke_current_key":
            case.headers.update(bearing(new_key(self.api, "classify", expires_in=3600)))
        # Schemathesis reuses ids from replies, so it could delete what the run depends on.
        named = {str(value) for value in (case.path_parameters or {}).values()}
        harmful = case.method.upper() == "DELETE" and named & self.needed
        if not first and not harmful and self.random.random() < 0.15:
            return
        things = self.things | {"version": "1" if first else self.random.choice("12")}
        things |= self.own_things(name)
        case.path_parameters = {key: things[key] for key in case.path_parameters or {}}
        if first:
            case.query = good.get("params", {})
        elif self.random.random() < 0.6:
            case.query = good.get("params", {}) | self.one_field(case.query or {})
        if "content" in good and (first or self.random.random() < 0.5):
            case.body, case.media_type = good["content"], "application/octet-stream"
        elif "requestBody" in case.operation.definition.raw and "content" not in good:
            if first:
                case.body = good.get("json", {})
            elif isinstance(case.body, dict) and self.random.random() < 0.7:
                case.body = good.get("json", {}) | self.one_field(case.body)

    def one_field(self, generated):
        if not generated:
            return {}
        name = self.random.choice(sorted(generated))
        value = generated[name]
        if name in NAMES and isinstance(value, dict):
            value = {self.random.choice(NAMES[name]): inner for inner in value.values()}
        return {name: value}

    def own_things(self, name):
        """What an operation uses up, or needs in a certain state."""
        api, model = self.api, f"/v1/models/{MODEL}"
        match name:
            case "delete_case" | "update_case":
                return {"case": Case(api, MODEL, version=1).now["id"]}
            case "record_actual_class":
                return {"case": self.judged}
            case "delete_dataset":
                return {"dataset": api.upload(glucose_csv(5))}
            case "delete_version":
                imported = api.post(f"{model}/imports", **self.good["import_version_file"])
                return {"version": imported.json()["version"]}
            case "delete_alias" | "roll_back_alias":
                for version in (1, 2):
                    api.put(f"{model}/aliases/spare", json={"version": version})
                return {"alias": "spare"}
            case "get_case_dataset":
                return {"job": self.case_dataset}
            case "cancel_build" | "cancel_job":
                return dict.fromkeys(["build", "job"], api.submit(MODEL))
            case "cancel_evaluation":
                asked = api.ask_to_evaluate(self.things["dataset"], MODEL, version=1)
                return {"evaluation": asked.json()["id"]}
            case "cancel_comparison":
                asked = api.post(f"{model}/comparisons", **self.good["create_comparison"])
                return {"comparison": asked.json()["id"]}
        return {}


def operations(document):
    for methods in document["paths"].values():
        yield from (operation for method, operation in methods.items() if method != "parameters")


def run(api, document, **only):
    """Returns the faults that it found, and the statuses that each operation answered."""
    # `make test` collects this file without the extra `ci`.
    import schemathesis
    from schemathesis.engine import events, from_schema

    phases = {"stateful": {"enabled": False}, "coverage": {"enabled": EXAMPLES > QUICK}}
    config = schemathesis.Config.from_dict(
        {
            "seed": SEED,
            "base-url": str(api.base_url),
            "max-redirects": 0,
            "request-timeout": 60,
            "suppress-health-check": ["all"],
            "continue-on-failure": True,
            "cache": {"enabled": False},
            "generation": {"max-examples": EXAMPLES, "database": "none", "no-shrink": True},
            "phases": phases,
            "checks": {"enabled": False} | {name: {"enabled": True} for name in CHECKS},
        }
    )
    schema = schemathesis.openapi.from_dict(document, config=config)

    faults, statuses = [], defaultdict(list)
    for event in from_schema(schema.include(**only) if only else schema).execute():
        if isinstance(event, events.NonFatalError):
            faults.append(f"error: {event.label}: {event.value!r}")
        elif isinstance(event, events.ScenarioFinished):
            record = event.recorder
            for case_id, interaction in record.interactions.items():
                request, response = interaction.request, interaction.response
                assert response is not None, f"No reply to {request.method} {request.uri}"
                name = record.cases[case_id].value.operation.definition.raw["operationId"]
                statuses[name].append(response.status_code)
                faults += [
                    f"{check.name}: {request.method} {request.uri} {request.body!r:.500}\n"
                    f"{check.failure_info.failure.message:.500}\n{response.content!r:.300}"
                    for check in record.checks.get(case_id, [])
                    if check.failure_info
                ]
    return faults, statuses


def failure_codes(api):
    """Of the builds and evaluations, once all have ended."""

    def jobs(status):
        return [
            job
            for kind in ("builds", "evaluations")
            for job in api.fetch(f"/v1/{kind}", status=status, limit=1000)["items"]
        ]

    eventually(lambda: not jobs("queued") and not jobs("running"), 1800)
    return {job["error"]["code"] for job in jobs("failed")}


@pytest.fixture
def api(start, tmp_path, monkeypatch):
    """Of a server that has one of everything, and no worker, so that no generated build runs."""
    import schemathesis

    monkeypatch.chdir(tmp_path)  # Hypothesis writes there
    web = start("serve", "--no-worker", "--example", workers=1, max_queued=100_000)
    worker = start("worker")
    guide = Guide(web.client(), web.said(r"#code=(\S+)")[1])
    worker.kill()

    @schemathesis.hook
    def before_call(context, case, kwargs):
        guide.steer(case)

    yield guide.api
    schemathesis.hooks.unregister(before_call)


def test_no_request_gets_a_server_error_or_a_reply_outside_the_document(api, start):
    document = api.fetch("/openapi.json")
    by_name = {operation["operationId"]: operation for operation in operations(document)}
    for operation in by_name.values():
        del operation["responses"]["default"]  # it would excuse any status
    faults, statuses = run(api, document)
    assert not faults, "\n\n".join(faults)
    assert {name for name, seen in statuses.items() if min(seen) < 300} == by_name.keys()

    # The run can fail: it notices when the document is wrong.
    document["components"]["schemas"]["Model"]["required"].append("colour")
    by_name["list_methods"]["responses"]["201"] = by_name["list_methods"]["responses"].pop("200")
    faults, _ = run(api, document, operation_id=["get_model", "list_methods"])
    noticed = {fault.partition(":")[0] for fault in faults}
    assert noticed == {"response_schema_conformance", "status_code_conformance"}

    if EXAMPLES > QUICK:
        start("worker")
        assert "internal_error" not in failure_codes(api)
