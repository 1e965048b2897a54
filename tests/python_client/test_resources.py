import gzip
from pathlib import Path
from typing import get_type_hints, is_typeddict

import pytest
import yaml

from asknext.api import datasets
from asknext.client import Conflict, Denied, JobFailed, NotFound, shapes
from tests.client import GLUCOSE, RASH, glucose_csv

SPEC = yaml.load((Path(__file__).parents[2] / "openapi.yaml").read_text(), yaml.CSafeLoader)
SCHEMA_OF = {"Step": "ClassifyReply", "JobState": "Job"}


def test_the_types_name_only_what_the_api_has():
    upload = {
        parameter["name"] for parameter in SPEC["paths"]["/v1/datasets"]["post"]["parameters"]
    }
    assert set(shapes.UploadOptions.__annotations__) == upload
    for name, shape in vars(shapes).items():
        if is_typeddict(shape) and shape is not shapes.UploadOptions:
            schema = SPEC["components"]["schemas"][SCHEMA_OF.get(name, name)]
            assert set(get_type_hints(shape)) <= set(schema["properties"]), name
            assert shape.__required_keys__ <= set(schema.get("required", ())) | {"version"}, name


def test_a_table_is_uploaded_whole_from_a_path_bytes_or_any_stream(client, tmp_path, monkeypatch):
    table = tmp_path / "table.csv"
    table.write_bytes(glucose_csv())
    (tmp_path / "packed").write_bytes(gzip.compress(glucose_csv()))
    with gzip.open(tmp_path / "packed") as stream:
        uploads = [
            client.datasets.upload(each) for each in (table, str(table), glucose_csv(), stream)
        ]
    assert len({upload["sha256"] for upload in uploads}) == 1

    monkeypatch.setattr(datasets, "MAX_READ_AT_ONCE", 10)
    seen = []
    large = client.datasets.upload(table, progress=seen.append, skip_rows=[2, 3], missing=["dark"])
    assert (large["rows"], large["columns"][1]["outcomes"]) == (198, ["clear"])
    assert [state["status"] for state in seen] == ["queued", "succeeded"]
    client.datasets.delete(large["id"])
    assert len(list(client.datasets.list())) == 4


def test_a_wait_ends_with_the_jobs_own_error_a_timeout_or_ctrl_c(client, wire):
    impossible = RASH | {"min_recall": {"well": 1, "sick": 1}}
    with pytest.raises(JobFailed) as failure:
        client.build("m", impossible)
    assert failure.value.code == "floors_not_met"
    with pytest.raises(JobFailed) as failure:
        client.comparisons.start("m", impossible, methods=[{"name": "exact"}]).wait()
    assert failure.value.code == "floors_not_met"

    wire.run_job = lambda _: None
    job = client.builds.start("m", RASH)
    with pytest.raises(TimeoutError):
        job.wait(timeout=0)
    assert job.refresh()["status"] == "queued"
    wire.mishaps = [KeyboardInterrupt()]
    with pytest.raises(KeyboardInterrupt):
        job.wait()
    with pytest.raises(JobFailed, match="cancelled"):
        client.builds.get(job.state["id"]).wait()


def test_versions_are_compared_evaluated_promoted_and_carried(client):
    dataset = client.datasets.upload(glucose_csv())["id"]
    methods = [{"name": "exact", "folds": 0}, {"name": "lookahead", "folds": 0}]
    comparison = client.comparisons.start("m", GLUCOSE, dataset=dataset, methods=methods).wait()
    assert sorted(result["version"] for result in comparison["results"]) == [1, 2]
    assert client.comparisons.get(comparison["id"]).ended

    evaluation = client.evaluations.start("m", dataset, 2, against=1).wait()
    assert evaluation["result"]["against"]["total"] == pytest.approx(2)
    assert client.evaluations.rows(evaluation["id"]).count(b"\n") == 201
    assert client.evaluations.get(evaluation["id"]).state == evaluation
    assert client.versions.diff("m", 2, against=1)["before"]["version"] == 1

    client.aliases.set("m", 1), client.aliases.set("m", 2, if_version=1)
    with pytest.raises(Conflict):
        client.aliases.set("m", 1, if_version=1)
    assert client.aliases.rollback("m")["version"] == 1
    assert [move["version"] for move in client.aliases.history("m")] == [1, 2, 1]

    client.versions.import_("copy", client.versions.export("m"), alias="trial")
    assert client.decide("copy", lambda _: 150, version="trial").decision == "sick"
    client.aliases.delete("copy", "trial")
    assert "trial" not in client.models.get("copy")["aliases"]


def test_a_stored_case_is_corrected_judged_and_erased(client):
    client.build("m", RASH)
    case = client.cases.open("m", reference="ward 3", idempotency_key="once")
    assert client.cases.open("m", reference="ward 3", idempotency_key="once")["id"] == case["id"]
    assert client.cases.update(case["id"], {"rash": "yes"})["decision"] == "sick"
    with pytest.raises(Conflict):
        client.cases.update(case["id"], {"rash": "no"}, if_revision=case["revision"])
    assert client.cases.update(case["id"], {"rash": None})["status"] == "ask"
    assert client.cases.update(case["id"], unavailable=["rash"])["status"] == "decided"
    client.cases.set_actual(case["id"], "well")
    assert [each["actual"] for each in client.cases.list("m", reference="ward 3")] == ["well"]
    assert "yes" in [event.get("value") for event in client.cases.events(case["id"])]
    client.cases.delete(case["id"])
    with pytest.raises(NotFound):
        client.cases.get(case["id"])


def test_a_key_works_within_its_role_until_it_is_revoked(client, wire):
    client.build("m", RASH)
    key = client.keys.create("kiosk", models=["m"], expires_in=600)
    kiosk = wire.client(key["secret"])
    assert kiosk.decide("m", lambda _: "yes").decision == "sick"
    with pytest.raises(Denied):
        kiosk.build("m", RASH)
    client.keys.revoke(key["id"])
    with pytest.raises(Denied):
        kiosk.classify("m")
