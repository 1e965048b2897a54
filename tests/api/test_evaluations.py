import pytest

from tests.client import GLUCOSE, RASH, glucose_csv, refused

CASES = b"rash,y\nyes,sick\nno,well\nno,sick\n,well\n"


def test_a_definition_is_evaluated_on_rows(api):
    api.build()
    response = api.ask_to_evaluate(api.upload(CASES), target="y")
    location, queued = response.headers["location"], response.json()
    assert (response.status_code, queued["version"], queued["result"]) == (202, 1, None)
    refused(api.get(f"{location}/rows"), 409, "no_result")
    api.run_job(queued["id"])
    result = api.fetch(location)["result"]
    assert (result["total"], result["measurement"], result["loss"]) == (26, 1, 25)
    assert result["confusion"] == {"well": {"well": 2, "sick": 0}, "sick": {"well": 1, "sick": 1}}
    assert (result["recall"], result["asked"]) == ({"well": 1, "sick": 0.5}, {"rash": 1})
    rows = api.get(f"{location}/rows")
    assert rows.headers["content-type"] == "text/csv; charset=utf-8"
    assert rows.text.splitlines()[::3] == [
        "row,actual,decision,asked,measurement,loss,total",
        '3,sick,well,"[""rash""]",1,100,101',
    ]
    assert [item["id"] for item in api.fetch("/v1/evaluations", model="m")["items"]] == [
        queued["id"]
    ]


def test_two_models_are_compared(api):
    dataset = api.upload(glucose_csv())
    api.build(problem=GLUCOSE, dataset=dataset)
    api.build("blind", problem=GLUCOSE | {"features": GLUCOSE["features"][1:]}, dataset=dataset)
    evaluation = api.evaluate(dataset, against={"model": "blind", "version": "live"})
    result = evaluation["result"]
    assert evaluation["against"] == {"model": "blind", "version": 1}
    assert result["difference"]["total"] == pytest.approx(2 - result["against"]["total"])
    assert result["difference"]["interval"][1] < 0


@pytest.mark.parametrize(
    ("data", "request_fields", "pointer", "named"),
    [
        (b"glucose,diagnosis\n1,well\n", {}, "/dataset", "no column for 'scan'"),
        (b"glucose,scan,diagnosis\n1,dark,well\n2,dark,flu\n", {}, "/target", "holds 'flu'"),
        (b"glucose,scan,diagnosis\n1,dark,well\n2,dark,\n", {}, "/target", "empty in 1"),
        (b"glucose,scan,diagnosis\n1,dark,well\n<5,dark,well\n", {}, "/dataset", "row 3"),
        (glucose_csv(4), {"target": "y"}, "/target", "Unknown column 'y'"),
        (glucose_csv(4), {"weight": "scan"}, "/weight", "must be numbers"),
        (glucose_csv(4), {"against": {"model": "rash"}}, "/against", "no column for 'rash'"),
        (glucose_csv(4), {"against": {"version": 0}}, "/against/version", "version number"),
        (CASES, {"model": "rash"}, "/target", "Name the column of classes"),
    ],
)
def test_rows_that_do_not_fit_are_refused_before_queueing(
    api, data, request_fields, pointer, named
):
    api.build(problem=GLUCOSE, dataset=api.upload(glucose_csv(20)), method={"folds": 0})
    api.build("rash")
    response = api.ask_to_evaluate(api.upload(data), **request_fields)
    [fault] = refused(response, 422, "invalid_request")["errors"]
    assert fault["pointer"] == pointer
    assert named in fault["detail"]
    assert api.fetch("/v1/evaluations")["items"] == []


def test_what_does_not_exist_is_named(api):
    build = api.wait(api.submit())["id"]
    assert "no dataset" in refused(api.ask_to_evaluate("x"), 422, "invalid_request")["detail"]
    refused(api.ask_to_evaluate(api.upload(CASES), version=2), 404, "version_not_found")
    refused(api.get(f"/v1/evaluations/{build}/rows"), 404, "evaluation_not_found")


def test_a_deleted_version_is_gone(api):
    api.build()
    api.build(problem=RASH)
    dataset = api.upload(CASES)
    queued = api.ask_to_evaluate(dataset, version=2, target="y").json()["id"]
    api.delete("/v1/models/m/versions/2").raise_for_status()
    assert api.wait(queued, "evaluations")["error"]["code"] == "version_deleted"
    refused(api.ask_to_evaluate(dataset, version=2, target="y"), 410, "version_deleted")
    refused(api.ask_to_evaluate(dataset, against={"version": 2}), 410, "version_deleted")


def test_an_evaluation_can_be_cancelled(api):
    api.build()
    queued = api.ask_to_evaluate(api.upload(CASES), target="y").json()["id"]
    api.post(f"/v1/evaluations/{queued}/cancel").raise_for_status()
    assert api.wait(queued, "evaluations")["status"] == "cancelled"
