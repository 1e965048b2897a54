from concurrent.futures import ThreadPoolExecutor

import pytest

from asknext.store import cases
from tests.cases import BLOOD, Case
from tests.client import GLUCOSE, RASH, Client, glucose_csv, noisy_tests, refused


def test_a_case_takes_the_steps_of_classify_and_keeps_its_history(api, key_id):
    api.build()
    case = Case(api, reference="bed 4")
    assert case.now.items() >= api.classify().json().items()
    assert (case.now["spent"], case.now["reference"]) == (0, "bed 4")
    case.answer(rash="yes")
    assert case.now.items() >= api.classify(answers={"rash": "yes"}).json().items()
    assert api.fetch(case.path) == case.now
    assert case.update(explain=True).keys() - api.fetch(case.path).keys() == {"explanation"}
    assert case.turn_out("well").json()["actual"] == "well"
    assert case.events() == [
        {"type": "opened", "options": {}},
        {"type": "asked", "feature": "rash", "cost": 1},
        {"type": "answered", "feature": "rash", "value": "yes", "cost": 1, "volunteered": False},
        {"type": "decided", "decision": "sick", "reason": "nothing_left"},
        {"type": "actual", "value": "well", "previous": None},
    ]
    first = api.fetch(f"{case.path}/events", limit=3)
    rest = api.fetch(f"{case.path}/events", cursor=first["next"])
    events = first["items"] + rest["items"]
    assert [(e["number"], e["key"]) for e in events] == [(n, key_id) for n in range(1, 6)]
    assert rest["next"] is None
    assert events[0]["at"] == case.now["created_at"] < events[2]["at"] == case.now["updated_at"]


def test_a_correction_replaces_the_value_whole_and_keeps_the_old_one_in_history(api):
    api.build(problem=GLUCOSE, dataset=api.upload(glucose_csv()), method={"folds": 0})
    case = Case(api)
    case.answer(glucose=150)
    assert case.now["decision"] == "sick"
    assert case.answer(glucose=80.5) == 2
    assert case.now["answers"] == {"glucose": 80.5}
    assert case.now.items() >= api.classify(answers={"glucose": 80.5}).json().items()
    corrected, decided = case.events()[-2:]
    assert (corrected["type"], corrected["previous"], corrected["value"]) == (
        "corrected",
        150,
        80.5,
    )
    assert decided["decision"] == "well"
    case.answer(glucose=None)
    assert (case.now["status"], case.now["answers"]) == ("ask", {})
    assert case.events()[-2] == {"type": "retracted", "feature": "glucose", "previous": 80.5}


def test_a_repeat_or_a_refusal_stores_nothing(api):
    digits = RASH["features"][0] | {"name": "d", "outcomes": ["0", "1"]}
    digits["likelihood"] = {"well": {"0": 1, "1": 0}, "sick": {"0": 0, "1": 1}}
    api.build(problem=RASH | {"features": [*RASH["features"], digits, digits | {"name": "e"}]})
    case = Case(api)
    before = case.update(answers={"d": 1}, unavailable=["rash"])
    assert before["answers"] == {"d": "1"}
    assert case.update(answers={"d": "1", "e": None}, unavailable=["rash"]) == before
    assert case.update() == before
    for request, pointer in [
        ({"answers": {"rash": "yes", "d": "2"}}, "/answers/d"),
        ({"answers": {"rash": "yes", "nothing": None}}, "/answers/nothing"),
        ({"unavailable": ["e", "f"]}, "/unavailable/1"),
        ({"available": ["rash", "f"]}, "/available/1"),
        ({"available": ["e"], "unavailable": ["e"]}, "/available/0"),
        ({"answers": []}, "/answers"),
        ({"version": 1}, "/version"),
    ]:
        [fault] = refused(case.send(**request), 422, "invalid_request")["errors"]
        assert fault["pointer"] == pointer
    refused(case.send(answers={"rash": "yes", "e": 0}), 422, "contradictory_answers")
    refused(case.send(answers={"e": 1}, if_revision=1), 409, "case_changed")
    assert "'sick'" in refused(case.turn_out("ill"), 422, "invalid_request")["detail"]
    assert api.fetch(case.path) == before
    assert case.update(answers={"e": 1}, if_revision=before["revision"]) != before
    assert case.update(answers={"e": 1}, if_revision=before["revision"])["answers"]["e"] == "1"

    opening = {"model": "m", "answers": {"d": 0, "e": 1}}
    refused(api.post("/v1/cases", json=opening), 422, "contradictory_answers")
    refused(api.post("/v1/cases", json={"model": "other"}), 404, "model_not_found")
    assert len(api.fetch("/v1/cases")["items"]) == 1


def test_unavailable_features_add_up_until_they_are_answered_or_available(api):
    api.build(problem=BLOOD)
    case = Case(api, unavailable=["a"])
    assert case.update(unavailable=["b"])["unavailable"] == ["a", "b"]
    assert case.update(unavailable=[])["unavailable"] == ["a", "b"]
    assert case.asks == ("c", 52)
    assert case.update(available=["a"])["unavailable"] == ["b"]
    assert case.asks == ("a", 3)
    assert case.update(answers={"b": "no"})["unavailable"] == []


def test_simultaneous_updates_lose_none(api, app):
    api.build(problem=noisy_tests(8, classes=2), method={"name": "lookahead"})
    case = Case(api, follow="tree")
    answers = {f"f{number}": "yes" for number in range(8)}

    def answer(name):
        return Client.in_process(app).patch(case.path, json={"answers": {name: "yes"}}).status_code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(answer, [*answers, *answers])) == {200}
    now, answered = api.fetch(case.path), [e for e in case.events() if e["type"] == "answered"]
    assert now["answers"] == answers
    assert sorted(event["feature"] for event in answered) == sorted(answers)
    assert now["spent"] == sum(not event["volunteered"] for event in answered) > 0


def test_an_idempotency_key_opens_one_case_and_goes_with_it(api, app):
    api.build()

    def send(reference="r"):
        request = {"model": "m", "reference": reference}
        return Client.in_process(app).post(
            "/v1/cases", json=request, headers={"Idempotency-Key": "k"}
        )

    with ThreadPoolExecutor(4) as pool:
        replies = [*pool.map(send, "rrrr")]
    [(status, path)] = {(reply.status_code, reply.headers["location"]) for reply in replies}
    assert (status, len(api.fetch("/v1/cases")["items"])) == (201, 1)
    refused(send("other"), 422, "idempotency_key_reused")
    assert api.delete(path).status_code == 204
    assert send().headers["location"] != path


def test_an_open_case_holds_its_version_and_a_finished_one_outlives_it(api):
    api.build()
    case = Case(api)
    api.build(problem=BLOOD, alias="live")
    held = refused(api.delete("/v1/models/m/versions/1"), 409, "version_in_use")
    assert "open cases: 1" in held["detail"]
    finished = case.finish({"rash": "no"})
    assert (finished["version"], Case(api).now["version"]) == (1, 2)
    assert api.delete("/v1/models/m/versions/1").status_code == 204
    refused(case.send(answers={"rash": None}), 410, "version_deleted")
    refused(case.turn_out("well"), 410, "version_deleted")
    refused(api.post("/v1/cases", json={"model": "m", "version": 1}), 410, "version_deleted")
    assert api.fetch(case.path) == finished
    assert len(case.events()) == 4
    assert api.delete(case.path).status_code == 204
    for response in api.get(case.path), case.send(), case.turn_out("well"), api.delete(case.path):
        refused(response, 404, "case_not_found")


@pytest.mark.parametrize("reopening", [False, True])
def test_a_version_that_is_deleted_during_a_step_gets_no_open_case(api, monkeypatch, reopening):
    api.build()
    case = Case(api, answers={"rash": "no"})
    api.build(alias="live")
    change = cases.Change

    def overtaken(*parts):
        assert api.delete("/v1/models/m/versions/1").status_code == 204
        return change(*parts)

    monkeypatch.setattr(cases, "Change", overtaken)
    if reopening:
        refused(case.send(answers={"rash": None}), 410, "version_deleted")
    else:
        refused(api.post("/v1/cases", json={"model": "m", "version": 1}), 410, "version_deleted")
    assert api.fetch("/v1/cases", status="ask")["items"] == []


def test_lists_filter_and_page_and_keep_to_the_models_of_the_key(api, app):
    api.build("m"), api.build("m"), api.build("n")
    made = [
        Case(api, model, version=version, answers={"rash": rash}, reference=reference).now
        for reference in ("x", "ü & y", None)
        for model, version in (("m", 1), ("n", 1), ("m", 2))
        for rash in (None, "yes")
    ][::-1]

    def listed(client, **query):
        page = client.fetch("/v1/cases", limit=2, **query)
        rest = listed(client, **query | {"cursor": page["next"]}) if page["next"] else []
        return [item["id"] for item in page["items"]] + rest

    key = api.post("/v1/keys", json={"name": "k", "role": "classify", "models": ["n"]}).json()
    held = Client.in_process(app)
    held.headers["Authorization"] = f"Bearer {key['secret']}"
    for query in [
        {},
        {"model": "n"},
        {"status": "decided"},
        {"model": "m", "version": 2, "status": "ask"},
        {"reference": "ü & y"},
        {"reference": "x", "model": "m", "status": "ask"},
    ]:
        matching = [case for case in made if case.items() >= query.items()]
        assert listed(api, **query) == [case["id"] for case in matching] != []
        if query.get("model") != "m":
            assert listed(held, **query) == [c["id"] for c in matching if c["model"] == "n"]
    assert api.fetch("/v1/cases")["items"][0].items() < made[0].items()
    refused(api.get("/v1/cases?version=1"), 422, "invalid_request")

    path = f"/v1/cases/{made[0]['id']}"
    for response in [
        held.get("/v1/cases?model=m"),
        held.post("/v1/cases", json={"model": "m"}),
        held.get(path),
        held.get(f"{path}/events"),
        held.patch(path, json={"answers": {"rash": "no"}}),
        held.put(f"{path}/actual", json={"class": "well"}),
    ]:
        refused(response, 403, "forbidden")


def test_a_history_has_a_limit(api, monkeypatch):
    monkeypatch.setattr(cases, "MAX_EVENTS", 5)
    api.build()
    case = Case(api)
    case.answer(rash="yes")
    refused(case.send(answers={"rash": "no"}), 409, "too_many_events")
    assert api.fetch(case.path) == case.now
