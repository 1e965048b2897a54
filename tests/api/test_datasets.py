import hashlib

import pytest
from sqlalchemy import select

from asknext.api import datasets
from asknext.formats.tables import limits
from asknext.store import jobs
from asknext.store.refusals import NotFound
from asknext.store.tables.blobs import chunks
from tests.client import GLUCOSE, glucose_csv, refused
from tests.formats.tables.samples import as_parquet
from tests.keys import bearing, new_key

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


def test_a_small_file_that_unpacks_to_much_is_read_by_a_job(api):
    data = as_parquet({"note": ["x" * 100_000] * (limits.SPARING_BYTES // 100_000 + 1)})
    assert len(data) < datasets.MAX_READ_AT_ONCE
    response = api.post("/v1/datasets", content=data)
    assert response.status_code == 202
    assert api.wait(response.json()["id"], "jobs")["status"] == "succeeded"


def test_a_profile_counts_each_class(api):
    path = f"/v1/datasets/{api.upload(CSV)}/profile"
    profile = api.fetch(path, target="diagnosis")
    assert profile["classes"] == {"sick": CSV.count(b"sick"), "well": CSV.count(b"well")}
    assert profile["columns"][1]["by_class"]["sick"]["counts"][1] == CSV.count(b"dark,sick")
    assert [column["name"] for column in api.fetch(path, cursor=2)["columns"]] == ["diagnosis"]
    problem = refused(api.get(path, params={"target": "Diagnosis"}), 422, "invalid_request")
    assert "Did you mean 'diagnosis'" in problem["detail"]


def test_deleting_leaves_versions_working_and_names_them(api):
    dataset, other = api.upload(CSV), api.upload(CSV)
    api.build(problem=GLUCOSE, dataset=dataset)
    erased, kept = api.evaluate(dataset), api.evaluate(other)
    path = f"/v1/datasets/{dataset}"
    built = [{"model": "m", "version": 1}]
    assert api.delete(path).json() == {"id": dataset, "versions": built, "stopped_jobs": []}
    for response in (api.get(path), api.get(f"{path}/profile"), api.delete(path)):
        refused(response, 404, "dataset_not_found")
    assert api.walk("m", {"glucose": 150}) == (["glucose"], "sick")
    assert api.fetch(f"/v1/evaluations/{erased['id']}") == erased
    refused(api.get(f"/v1/evaluations/{erased['id']}/rows"), 410, "dataset_deleted")
    assert api.get(f"/v1/evaluations/{kept['id']}/rows").status_code == 200


def test_deleting_leaves_no_copy_of_the_rows(api, database, settings):
    def traces():
        with database.read() as connection:
            stored = list(connection.scalars(select(chunks.c.data)))
        stored += [file.read_bytes() for file in settings.data_dir.glob("*")]
        return [any(text in data for data in stored) for text in (b"Ada Private", b"1,sick,sick")]

    api.build()
    dataset = api.upload(b"name,rash,y\nAda Private,yes,sick\nBo,no,well\n")
    api.evaluate(dataset, target="y")
    assert traces() == [True, True]
    api.delete(f"/v1/datasets/{dataset}").raise_for_status()
    assert traces() == [False, False]


def test_deleting_fails_the_jobs_that_need_it(api, database):
    dataset = api.upload(CSV)
    api.build(problem=GLUCOSE, dataset=dataset)
    running = api.submit(problem=GLUCOSE, dataset=dataset)
    queued, unrelated = api.ask_to_evaluate(dataset).json()["id"], api.submit()
    with database.write() as connection:
        jobs.claim(connection, running, 10)
    assert set(api.delete(f"/v1/datasets/{dataset}").json()["stopped_jobs"]) == {running, queued}
    for job_id in (running, queued):
        assert api.wait(job_id, "jobs")["error"]["code"] == "dataset_deleted"
    assert api.wait(unrelated)["status"] == "succeeded"


def test_no_job_is_accepted_for_a_dataset_deleted_since_its_check(queue, key_id):
    with pytest.raises(NotFound):
        queue.submit(jobs.NewJob("build", key_id, {}, "m", "deleted"), [])


def test_a_repeated_parameter_adds_to_a_list_and_is_otherwise_refused(api):
    data = b"level,class\n1,a\nlost,b\nspilt,a\nnil,b\n"
    uploaded = api.post("/v1/datasets?missing=lost&missing=spilt,nil", content=data).json()
    assert uploaded["columns"][0]["missing"] == 3
    problem = refused(api.get("/v1/datasets?limit=1&limit=2"), 422, "invalid_request")
    assert problem["errors"][0]["pointer"] == "/limit"


def test_another_key_s_dataset_shows_no_row_in_any_reply(api):
    rows = (f"person {n},{n + 50} kg,{'ab'[n % 2]}" for n in range(1, 1100))
    dataset = api.upload("\n".join(["name,mass,class", *rows, "# ask Ann about person 7"]))
    path, other = f"/v1/datasets/{dataset}", bearing(new_key(api, "build"))
    assert api.fetch(path)["columns"][0]["first_text"] == {"row": 2, "value": "person 1"}
    assert all(cell in str(api.fetch(path)["notes"]) for cell in ("51 kg", "ask Ann"))
    features = [{"name": name, "kind": "numeric", "cost": 1} for name in ("name", "mass")]
    problem = {"target": "class", "loss": {"default": 9}, "features": features}
    build = {"problem": problem, "dataset": dataset}
    replies = [api.get(path, headers=other), api.get("/v1/datasets", headers=other)]
    replies.append(api.post("/v1/models/m/builds", json=build, headers=other))
    assert [reply.status_code for reply in replies] == [200, 200, 422]
    cells = ("person 1", "51 kg", "ask Ann")
    assert not any(cell in reply.text for reply in replies for cell in cells)


def test_only_its_sender_or_an_admin_makes_a_dataset_list_its_rows(api):
    sender, other = (bearing(new_key(api, "build")) for _ in range(2))
    rows = (f"person {n},{('no', 'yes')[n % 2]},{('well', 'sick')[n % 2]}" for n in range(30))
    text = "\n".join(["name,rash,class", *rows])
    dataset = api.post("/v1/datasets", content=text, headers=sender).json()["id"]

    def statuses(target, feature, **more):
        features = [{"name": feature, "cost": 1}]
        problem = {"target": target, "loss": {"default": 9}, "features": features} | more
        body = {"problem": problem, "dataset": dataset}
        return [
            api.post("/v1/models/n/builds", json=body, headers=key).status_code
            for key in (sender, other)
        ]

    api.build()
    download = f"/v1/evaluations/{api.evaluate(dataset, target='class')['id']}/rows"
    assert [api.get(download, headers=key).status_code for key in (sender, other)] == [200, 403]
    assert statuses("class", "rash") == [202, 202]
    assert statuses("class", "name") == statuses("name", "rash") == [202, 403]
    assert statuses("class", "rash", table="diagnostic") == [202, 403]


def test_a_profile_by_an_identifier_does_not_spell_out_the_rows(api):
    dataset = api.upload("name,hiv\nAnn,pos\nBob,neg\nCy,pos\nCy,pos\n")
    hiv = api.fetch(f"/v1/datasets/{dataset}/profile", target="name")["columns"][1]
    assert hiv["counts"] == [1, 3]
    assert "by_class" not in hiv
