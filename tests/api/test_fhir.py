import copy
import json
import random
from importlib.resources import files

import pytest
from fhir.resources.R4B import get_fhir_model_class

from asknext.api.fhir import MAX_FORM_BYTES
from tests.client import GLUCOSE, RASH, glucose_csv
from tests.keys import bearing, new_key

NEXT = "/fhir/Questionnaire/$next-question"
CORE = "http://hl7.org/fhir/StructureDefinition/"
TRIAGE = json.loads((files("asknext") / "triage.json").read_text(encoding="utf-8"))
REASON = {"extension": [{"url": CORE + "data-absent-reason", "valueCode": "asked-declined"}]}


def telling(name, first, second):
    shares = {"well": {first: 0.8, second: 0.2}, "sick": {first: 0.2, second: 0.8}}
    return {"name": name, "cost": 3, "outcomes": [first, second], "likelihood": shares}


CRP = {
    "name": "crp",
    "cost": 0.1,
    "unit": "mg/l",
    "min": 0,
    "max": 500,
    "code": {"system": "http://loinc.org", "code": "1988-5"},
    "likelihood": {
        "well": {"distribution": "normal", "mean": 4, "sd": 1},
        "sick": {"distribution": "normal", "mean": 9, "sd": 1},
    },
}
OTHERS = [
    telling("stage", "1", "2"),
    telling("smokes", "false", "true"),
    telling("decision", "a b", " a  b"),
]
MIXED = RASH | {"features": [CRP, *RASH["features"], *OTHERS]}


def start(model="m", items=(), **questionnaire):
    base = {"resourceType": "Questionnaire", "id": "q", "status": "active"}
    base["derivedFrom"] = [f"https://forms.example/fhir/Questionnaire/{model}"]
    form = {"resourceType": "QuestionnaireResponse", "status": "in-progress", "questionnaire": "#q"}
    return form | {"contained": [base | questionnaire]} | ({"item": list(items)} if items else {})


def item(link_id, **answer):
    return {"linkId": link_id, "answer": [answer]}


def valid(response, status=200):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/fhir+json"
    get_fhir_model_class(response.json()["resourceType"]).model_validate_json(response.text)
    assert "[]" not in response.text
    return response.json()


def step(api, form):
    headers = {"Content-Type": "application/fhir+json"}
    return valid(api.post(NEXT, content=json.dumps(form), headers=headers))


def issues(response, status):
    outcome = valid(response, status)
    assert outcome["resourceType"] == "OperationOutcome"
    return outcome["issue"]


def questions(form):
    return [one["linkId"] for one in form["contained"][0]["item"]]


def told(form):
    """The feature that is asked for, or else the decision."""
    if form["status"] == "completed":
        return form["item"][-1]["answer"][0]["valueString"]
    return questions(form)[-1]


def classified(api, **request):
    reply = api.classify(**request).raise_for_status().json()
    return reply["decision"] or reply["ask"]["feature"]


def test_every_interview_goes_as_classify_would(api):
    api.build(problem=TRIAGE)
    forms, endings = [(step(api, start() | {"subject": {"reference": "Patient/7"}}), {})], set()
    for form, answers in forms:
        assert told(form) == classified(api, answers=answers)
        assert form["subject"] == {"reference": "Patient/7"}
        *earlier, last = form["contained"][0]["item"]
        assert [one["linkId"] for one in earlier] == list(answers)
        if form["status"] == "completed":
            assert last["readOnly"]
            assert step(api, form) == form
            endings.add(told(form))
        for option in last.get("answerOption", ()):
            answered = form | {"item": [*form.get("item", ()), item(last["linkId"], **option)]}
            known = answers | {last["linkId"]: option["valueCoding"]["code"]}
            forms.append((step(api, answered), known))
    assert endings == {"cold", "flu", "pneumonia"}


def test_a_warning_stands_before_the_decision_until_its_cause_is_corrected(api):
    api.build(problem=GLUCOSE, dataset=api.upload(glucose_csv()), method={"folds": 0})
    warned = step(api, start(items=[item("glucose", valueDecimal=7000)]))
    assert questions(warned) == ["glucose", "warning", "decision"]
    shown = warned["contained"][0]["item"][1]
    assert shown["type"] == "display"
    assert "Check the number and its unit" in shown["text"]
    assert step(api, warned) == warned
    corrected = step(api, warned | {"item": [item("glucose", valueDecimal=150)]})
    assert questions(corrected) == ["glucose", "decision"]


def test_the_version_is_pinned(api):
    api.build()
    begun = step(api, start())
    assert begun["contained"][0]["derivedFrom"] == ["https://forms.example/fhir/Questionnaire/m|1"]
    api.build(problem=MIXED, alias="live")
    assert step(api, begun) == begun
    assert told(step(api, start())) == told(step(api, start("m|live"))) == "crp"
    api.delete("/v1/models/m/versions/1").raise_for_status()
    assert issues(api.post(NEXT, json=begun), 410)[0]["code"] == "deleted"


def test_the_ways_to_begin_agree(api):
    api.build("sore_throat")
    form = start("sore_throat")
    bare = step(api, form)
    parameter = {"name": "questionnaire-response", "resource": form}
    for parameters in ([parameter], [{"name": "site", "valueString": "east"}, parameter]):
        assert step(api, {"resourceType": "Parameters", "parameter": parameters}) == bare
    twice = {"resourceType": "Parameters", "parameter": [parameter, parameter]}
    assert api.post(NEXT, json=twice).status_code == 422
    assert valid(api.post(NEXT.replace("$", "%24") + "?_format=json", json=form)) == bare
    patient = {"resourceType": "Patient", "id": "p"}
    second = step(api, form | {"contained": [patient, *form["contained"]]})
    assert second["contained"] == [*bare["contained"], patient]

    read = valid(api.get("/fhir/Questionnaire/sore_throat"))
    held = bearing(new_key(api, "classify", models=["sore_throat"]))
    assert valid(api.get(f"/fhir/Questionnaire/{read['id']}", headers=held)) == read
    assert read["extension"][0]["valueUrl"] == "http://asknext.test/fhir"
    contained = step(api, form | {"contained": [read | {"id": "q"}]})["contained"][0]
    assert (contained["derivedFrom"], contained.get("url")) == ([read["url"] + "|1"], None)
    [served] = valid(api.get("/fhir/metadata"))["rest"][0]["resource"]
    assert served["operation"][0]["name"] == "next-question"


def test_a_number_is_asked_for_with_its_unit_range_and_code(api):
    api.build(problem=MIXED)
    [asked] = step(api, start())["contained"][0]["item"]
    assert (asked["type"], asked["code"]) == ("decimal", [CRP["code"]])
    assert asked["extension"] == [
        {"url": CORE + "questionnaire-unit", "valueCoding": {"code": "mg/l", "display": "mg/l"}},
        {"url": CORE + "minValue", "valueDecimal": 0},
        {"url": CORE + "maxValue", "valueDecimal": 500},
    ]


def test_any_text_makes_valid_resources_and_comes_back_unchanged(api):
    odd = telling(" <b>\n/é~", "a\u00a0b", " ")
    odd |= {"question": "", "code": {"system": "SNOMED CT", "code": " 1"}}
    api.build(problem=RASH | {"description": " ", "features": [odd]})
    valid(api.get("/fhir/Questionnaire/m"))
    form = step(api, start())
    options = form["contained"][0]["item"][0]["answerOption"]
    assert [option["valueCoding"]["display"] for option in options] == odd["outcomes"]
    endings = [step(api, form | {"item": [item(odd["name"], **option)]}) for option in options]
    assert [told(ending) for ending in endings] == ["well", "sick"]


def test_each_kind_of_answer_means_what_it_does_to_classify(api):
    api.build(problem=MIXED)
    unsure = item("crp", valueDecimal=6.5)
    for sent, meant in [
        (item("rash", valueCoding={"system": "urn:x:y", "code": "yes", "display": "Oui"}), "yes"),
        (item("rash", valueCoding={"display": "no"}), "no"),
        (item("rash", valueString="yes"), "yes"),
        (item("stage", valueInteger=2), "2"),
        (item("smokes", valueBoolean=False), "false"),
        (item("decision", valueCoding={"code": "%20a%20%20b"}), " a  b"),
    ]:
        expected = classified(api, answers={"crp": 6.5, sent["linkId"]: meant})
        form = step(api, start(items=[unsure, sent]))
        assert (told(form), questions(form)[:2]) == (expected, ["crp", sent["linkId"]])
    for answer, decision in [
        ({"valueInteger": 0}, "well"),
        ({"valueQuantity": {"value": 12}}, "sick"),
        ({"valueQuantity": {"value": 12.5, "unit": "mg/l", "code": "mg/L"}}, "sick"),
    ]:
        form = step(api, start(items=[item("crp", **answer)]))
        assert (told(form), questions(form)) == (decision, ["crp", "decision_"])


def test_an_item_without_an_answer_is_asked_again_unless_it_has_a_reason(api):
    api.build(problem=MIXED)
    first = step(api, start())
    for blank in ({"linkId": "crp"}, {"linkId": "crp", "answer": []}, item("crp")):
        assert step(api, first | {"item": [blank]}) == first
    system = "http://terminology.hl7.org/CodeSystem/data-absent-reason"
    for absent in (
        {"linkId": "crp"} | REASON,
        item("crp", **REASON),
        item("crp", _valueDecimal=REASON),
        item("crp", valueQuantity=REASON),
        item("crp", valueCoding={"system": system, "code": "unknown"}),
    ):
        form = step(api, first | {"item": [absent]})
        assert questions(form) == ["crp", classified(api, unavailable=["crp"])]
        assert form["item"] == [absent]


def test_nested_answers_count_and_stay_where_they_are(api):
    api.build(problem=TRIAGE)
    inner = item("fever", valueString="yes", item=[item("x-ray", valueString="shadow")])
    group = {"linkId": "visit", "item": [inner]}
    form = step(api, start(items=[group]))
    assert told(form) == classified(api, answers={"fever": "yes", "x-ray": "shadow"})
    assert form["item"][0] == group


def test_an_amended_answer_takes_back_the_decision_or_the_open_question(api):
    api.build(problem=MIXED)
    decided = step(api, start(items=[item("crp", valueDecimal=2)]))
    decided["item"][0] = item("crp", valueDecimal=6.5)
    reopened = step(api, decided | {"status": "amended"})
    assert (reopened["status"], len(reopened["item"])) == ("in-progress", 1)
    assert questions(reopened) == ["crp", classified(api, answers={"crp": 6.5})]
    closed = step(api, reopened | {"item": [item("crp", valueDecimal=11)]})
    assert (told(closed), questions(closed)) == ("sick", ["crp", "decision_"])


def test_a_faulty_form_is_refused_at_its_place(api):
    api.build(problem=MIXED)
    unit = {"extension": [{"url": CORE + "questionnaire-unit", "valueCoding": {"code": "g/l"}}]}
    rash, crp = item("rash", valueString="no"), item("crp", valueDecimal=1)

    def quantity(**parts):
        return start(items=[item("crp", valueQuantity={"value": 1} | parts)])

    for form, place, words in [
        (quantity(unit="mg/dl"), "item[0].answer[0].value.unit", "'mg/l', not 'mg/dl'"),
        (quantity(unit="mg/l", code="Mg/l"), "item[0].answer[0].value.code", "not 'Mg/l'"),
        (quantity(comparator="<"), "item[0].answer[0].value.comparator", "bound"),
        (quantity(value="1"), "item[0].answer[0].value.value", "a number"),
        (quantity(value=501), "item[0]", "at most 500"),
        (start(items=[crp | unit]), "item[0].extension[0].value.code", "not 'g/l'"),
        (start(items=[crp], item=[crp | unit]), "contained[0].item[0].extension[0].value.code", ""),
        (start(items=[item("crp", valueString="1")]), "item[0].answer[0]", "valueDecimal"),
        (start(items=[crp, item("rash", valueString="ys")]), "item[1]", "Did you mean 'yes'?"),
        (start(items=[item("rsh", valueString="no")]), "item[0].linkId", "Did you mean 'rash'?"),
        (start(items=[rash, rash]), "item[1].linkId", "twice"),
        (start(items=[rash | {"answer": rash["answer"] * 2}]), "item[0].answer", "one answer"),
        (start(items=[rash | {"modifierExtension": [{}]}]), "item[0].modifierExtension", "Remove"),
        (start() | {"status": "entered-in-error"}, "status", "in-progress"),
        (start() | {"questionnaire": "#other"}, "contained", "one Questionnaire"),
        (start(derivedFrom=None), "contained[0].derivedFrom", "Questionnaire/MODEL"),
        (start("m\0"), "contained[0].derivedFrom", "Questionnaire/MODEL"),
    ]:
        [issue] = issues(api.post(NEXT, json=form), 422)
        assert issue["expression"] == [f"QuestionnaireResponse.{place}"]
        assert words in issue["diagnostics"]


def test_contradictory_answers_are_each_pointed_at(api):
    sure = {"well": {"no": 1}, "sick": {"yes": 1}}
    features = [telling(name, "no", "yes") | {"likelihood": sure} for name in "ab"]
    api.build(problem=RASH | {"features": features})
    form = start(items=[item("a", valueString="no"), item("b", valueString="yes")])
    whole, *parts = issues(api.post(NEXT, json=form), 422)
    assert whole["details"]["coding"] == [{"code": "contradictory_answers"}]
    assert [part["expression"][0][-7:] for part in parts] == ["item[0]", "item[1]"]


def test_every_error_is_an_operation_outcome(api):
    api.build()
    held = bearing(new_key(api, "admin", models=["other"]))
    for response, status, kind in [
        (api.post(NEXT, content="<xml/>"), 400, "structure"),
        (api.get("/fhir/metadata", headers={"Authorization": ""}), 401, "login"),
        (api.post(NEXT, json=start(), headers=held), 403, "forbidden"),
        (api.post(NEXT, json=start("other")), 404, "not-found"),
        (api.post(NEXT, json=start("m|" + "9" * 18)), 404, "not-found"),
        (api.get("/fhir/Patient/1"), 404, "not-found"),
        (api.get("/fhir"), 404, "not-found"),
        (api.get(NEXT), 405, "not-supported"),
        (api.delete("/fhir/Questionnaire/m"), 405, "not-supported"),
        (api.post(NEXT, content=b" " * (MAX_FORM_BYTES + 1)), 413, "too-long"),
        (api.post(NEXT, json={"resourceType": "Parameters"}), 422, "invalid"),
    ]:
        assert [issue["code"] for issue in issues(response, status)] == [kind]
    assert api.get("/fhirs").headers["content-type"] == "application/problem+json"


def slots(node):
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from slots(node[key])


def test_no_damage_to_a_form_is_a_fault_in_the_service(api):
    api.build(problem=MIXED)
    answers = [
        item("crp", valueQuantity={"value": 6.5, "unit": "mg/l"}),
        {"linkId": "group", "item": [item("rash", valueCoding={"code": "no"})]},
        item("stage", **REASON),
    ]
    whole, generator, statuses = step(api, start(items=answers)), random.Random(0), set()
    for _ in range(400):
        form = copy.deepcopy(whole)
        holder, key = generator.choice(list(slots(form)))
        holder[key] = generator.choice([None, True, -1, 1e308, "", "\0", [], [[]], {}, [{}]])
        statuses.add(api.post(NEXT, json=form).status_code)
    assert statuses == {200, 422}


@pytest.mark.parametrize(("depth", "status"), [(120, 200), (200, 400)])
def test_deep_nesting_is_read_or_refused(api, depth, status):
    api.build()
    nested = item("rash", valueString="yes")
    for _ in range(depth):
        nested = {"linkId": "group", "item": [nested]}
    assert api.post(NEXT, json=start(items=[nested])).status_code == status
