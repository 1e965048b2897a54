"""What is deleted must be gone from SQLite's files.

SQLite leaves stale copies of about one row in a thousand in a table's own pages, whatever
`secure_delete` says. So these tests also check that nothing private ever lies in such a page.
"""

import pytest

from asknext.api import datasets
from tests.cases import Case
from tests.store.test_cases import files_of

pytestmark = pytest.mark.settings(database_url=None)

PAGE, TABLE_LEAF = 4096, 0x0D
# The title is quoted in the dataset's notes, and the classes are in every row's result.
CSV = b"Private title\n\nrash,y\n" + b"Private yes,Private sick\nPrivate no,well\n" * 10
PROBLEM = {"target": "y", "loss": {"default": 100}, "features": [{"name": "rash", "cost": 1}]}


def rows_in_table_pages(database):
    database.empty_log()
    file = files_of(database)
    pages = (file[start : start + PAGE] for start in range(0, len(file), PAGE))
    return b"".join(page for page in pages if page[0] == TABLE_LEAF)


def test_a_dataset_and_its_version_leave_nothing(api, database):
    api.build()
    dataset = api.upload(CSV)
    version = api.build(problem=PROBLEM, dataset=dataset, method={"folds": 0})
    assert b"Private" in files_of(database)
    in_pages = rows_in_table_pages(database)
    assert dataset.encode() in in_pages
    assert b"Private" not in in_pages

    api.delete(f"/v1/datasets/{dataset}").raise_for_status()
    assert b"Private title" not in files_of(database)
    assert b"Private yes" in files_of(database)
    api.delete(f"/v1/models/m/versions/{version}").raise_for_status()
    assert b"Private" not in files_of(database)


def test_an_evaluations_rows_go_with_the_dataset(api, database):
    api.build()
    dataset = api.upload(b"rash,y\nyes,sick\nno,well\n")
    api.evaluate(dataset, target="y")
    row = b"1,sick,sick"
    assert row in files_of(database)
    assert row not in rows_in_table_pages(database)
    api.delete(f"/v1/datasets/{dataset}").raise_for_status()
    assert row not in files_of(database)


def test_a_dataset_of_cases_leaves_nothing(api, database):
    numbers = api.upload(b"rash,y\n" + b"1,a\n200,b\n" * 10)
    api.build(problem=PROBLEM, dataset=numbers, method={"folds": 0})
    case = Case(api)
    case.finish({"rash": 123.456789}, actual="a")
    job = api.post("/v1/case-datasets", json={"model": "m"}).json()["id"]
    api.wait(job, "jobs")
    api.delete(case.path).raise_for_status()
    assert b"123.456789" in files_of(database)
    assert b"123.456789" not in rows_in_table_pages(database)
    api.delete(f"/v1/datasets/{job}").raise_for_status()
    assert b"123.456789" not in files_of(database)


@pytest.mark.parametrize("status", ["failed", "cancelled", "succeeded"])
def test_an_uploaded_file_goes_however_its_job_ends(api, database, monkeypatch, status):
    monkeypatch.setattr(datasets, "MAX_READ_AT_ONCE", 0)
    file = CSV + (b"a,row,too,long\n" if status == "failed" else b"")
    job = api.post("/v1/datasets", content=file).json()["id"]
    assert b"Private yes" in files_of(database)
    if status == "cancelled":
        api.post(f"/v1/jobs/{job}/cancel").raise_for_status()
    assert api.wait(job, "jobs")["status"] == status
    if status == "succeeded":
        api.delete(f"/v1/datasets/{job}").raise_for_status()
    assert b"Private yes" not in files_of(database)
