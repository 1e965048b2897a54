import hashlib

import pytest

from asknext.api import datasets
from tests.client import GLUCOSE, glucose_csv, refused

CSV = glucose_csv()
CYRILLIC = "боль,y\nлёд,1\nщит,2\n".encode("koi8-r")
KOI8 = "text/csv; charset=koi8-r"


@pytest.mark.parametrize(
    "sending",
    [
        {"content": CSV},
        {"content": CSV, "headers": {"Content-Type": "application/x-www-form-urlencoded"}},
        {"files": {"file": ("any.bin", CSV)}},
    ],
    ids=["raw", "curl's default type", "multipart"],
)
def test_a_small_file_is_read_at_once(api, sending):
    response = api.post("/v1/datasets", **sending)
    dataset = response.json()
    assert (response.status_code, dataset["rows"]) == (201, 200)
    assert dataset["sha256"] == hashlib.sha256(CSV).hexdigest()
    assert [column["name"] for column in dataset["columns"]] == ["glucose", "scan", "diagnosis"]
    assert api.fetch(response.headers["location"]) == dataset
    assert [item["id"] for item in api.fetch("/v1/datasets")["items"]] == [dataset["id"]]


@pytest.mark.parametrize(
    "sending",
    [
        {"content": CYRILLIC, "headers": {"Content-Type": KOI8}, "params": {"charset": "cp1252"}},
        {"files": {"file": ("a.csv", CYRILLIC, KOI8)}},
        {"content": CYRILLIC, "params": {"charset": "koi8-r"}},
    ],
)
def test_a_named_charset_is_used(api, sending):
    assert api.post("/v1/datasets", **sending).json()["columns"][0]["name"] == "боль"


def test_a_large_file_is_read_by_a_job(api):
    data = glucose_csv(400_000)
    assert len(data) > datasets.MAX_READ_AT_ONCE
    response = api.post("/v1/datasets", content=data)
    assert (response.status_code, response.json()["dataset"]) == (202, None)
    assert api.fetch(response.headers["location"])["status"] == "queued"
    job = api.wait(response.json()["id"], "jobs")
    dataset = api.fetch(f"/v1/datasets/{job['dataset']}")
    assert (dataset["rows"], dataset["sha256"]) == (400_000, hashlib.sha256(data).hexdigest())
    assert api.submit(problem=GLUCOSE, dataset=dataset["id"])
    refused(api.get(f"/v1/builds/{job['id']}"), 404, "build_not_found")


def test_a_job_refuses_a_bad_file_in_the_same_words(api, monkeypatch):
    broken = b"PAR1 and then nothing that Parquet would write"
    at_once = api.post("/v1/datasets", content=broken)
    assert at_once.status_code == 422
    monkeypatch.setattr(datasets, "MAX_READ_AT_ONCE", 10)
    job = api.wait(api.post("/v1/datasets", content=broken).json()["id"], "jobs")
    assert (job["status"], job["error"]["detail"]) == ("failed", at_once.json()["detail"])


@pytest.mark.parametrize(
    "sending",
    [
        {"files": {"data": CSV}},
        {"files": [("file", CSV), ("file", CSV)]},
        {"files": {"file": CSV}, "data": {"separator": ";"}},
        {"content": CSV, "headers": {"Content-Type": "multipart/form-data"}},
        {"content": CSV, "params": {"colour": "red"}},
    ],
)
def test_a_muddled_upload_is_refused(api, sending):
    refused(api.post("/v1/datasets", **sending), 422, "invalid_request")


@pytest.mark.parametrize("sending", [{"content": CSV}, {"files": {"file": CSV}}])
def test_a_file_past_the_limit_is_refused(api, monkeypatch, sending):
    monkeypatch.setattr(datasets, "MAX_BYTES", len(CSV) - 1)
    refused(api.post("/v1/datasets", **sending), 413, "too_large")
