import json
import re

import pytest

from tests.client import GLUCOSE, RASH, glucose_csv, noisy_tests

pytestmark = [pytest.mark.service, pytest.mark.browser]


def drop(tab, text):
    carried = tab.page.evaluate_handle(
        """text => {
            const carried = new DataTransfer();
            carried.items.add(new File([text], "cases.csv"));
            return carried;
        }""",
        text,
    )
    tab.text("Drop a file here").dispatch_event("drop", {"dataTransfer": carried})


def build(tab, model):
    tab.field("Name of the model").fill(model)
    tab.press("Build")


def test_a_dropped_file_becomes_a_version_with_what_was_typed(tab, client, expect):
    header, *rows = glucose_csv().decode().splitlines()
    tab.role("link", "New model").click()
    header = f"patient,{header.replace('diagnosis', 'Final diagnosis')},ward"
    drop(tab, "\n".join([header, *(f"p{n},{row},{'AB'[n % 2]}" for n, row in enumerate(rows))]))
    expect(tab.field("Column to decide")).to_have_value("Final diagnosis")
    tab.field("ward").uncheck()
    row = tab.role("table", "Tests").get_by_role("row")
    expect(row.filter(has_text="glucose")).to_contain_text("Strongly")
    expect(row.filter(has_text="scan")).to_contain_text("Hardly")
    expect(row.filter(has_text="patient")).to_contain_text("Hardly")
    expect(tab.field("patient")).not_to_be_checked()

    tab.field("Price of glucose").fill("2,5")
    tab.field("Price of scan").fill("1,500")
    tab.press("Add a shared cost")
    tab.page.keyboard.type("blod")
    tab.field("Shared costs: Price").fill("3")
    tab.field("Shared cost of glucose").select_option(label="blod")
    tab.field("Shared costs: Name").fill("blood")
    tab.field("Loss when it is really sick and well is decided").fill("900")
    tab.text("Detection targets").click()
    tab.field("Detection target for sick, in percent").fill("90.1")
    build(tab, "dropped")
    expect(tab.field("Price of scan")).to_have_attribute("aria-invalid", "true")
    tab.role("alert").get_by_role("button", name="Price of scan").click()
    expect(tab.field("Price of scan")).to_be_focused()
    assert tab.take_refusals() == [422]

    tab.field("Price of scan").fill("1500")
    tab.press("Build")
    expect(tab.role("heading", "dropped, version 1 Live")).to_be_visible()
    problem = client.fetch("/v1/models/dropped/versions/1")["problem"]
    prices = {each["name"]: (each["cost"], each["groups"]) for each in problem["features"]}
    assert prices == {"glucose": (2.5, ["blood"]), "scan": (1500, [])}
    assert problem["groups"] == [{"name": "blood", "cost": 3}]
    assert problem["loss"]["entries"] == [{"actual": "sick", "decided": "well", "loss": 900}]
    assert problem["min_recall"] == {"sick": 0.901}


def test_a_rebuild_keeps_what_the_form_has_no_field_for(tab, client, expect):
    glucose = {"name": "glucose", "cost": 2, "groups": ["a", "b"], "min": 0, "unit": "mg/dl"}
    scan = {"name": "scan", "cost": 5, "groups": [], "requires": ["glucose"]}
    problem = GLUCOSE | {
        "features": [glucose, scan | {"outcomes": ["dark", "unreadable", "clear"]}],
        "groups": [{"name": "a", "cost": 1, "description": "kept"}, {"name": "b", "cost": 1}],
        "classes": [{"name": "well", "prior": 0.93}, {"name": "sick", "prior": 0.07}],
        "extra_decisions": [{"name": "refer", "loss": 30}],
        "loss": {"default": 70, "entries": [{"actual": "sick", "decided": "refer", "loss": 9}]},
        "min_recall": {},
    }
    method = {"name": "exact", "max_depth": 2}
    client.build("again", problem=problem, dataset=client.upload(glucose_csv()), method=method)
    tab.visit("/models/again/versions/1/rebuild")
    tab.field("Price of glucose").fill("4")
    tab.press("Build")
    expect(tab.role("heading", "again, version 2")).to_be_visible()
    before, after = (client.fetch(f"/v1/models/again/versions/{n}") for n in (1, 2))
    before["problem"]["features"][0]["cost"] = 4
    assert (after["problem"], after["method"]) == (before["problem"], before["method"])


def test_reading_options_hold_for_one_file_and_prices_outlast_it(tab, expect):
    def choose(name, rows=30):
        file = {"name": name, "mimeType": "text/csv", "buffer": glucose_csv(rows)}
        tab.page.locator("[type=file]").set_input_files(file)

    tab.visit("/new")
    choose("mistaken.csv", rows=50_000)
    choose("first.csv")
    tab.field("Price of glucose").fill("7")
    tab.text("Read the file differently").click()
    tab.field("Skip rows").fill("2,3")
    tab.press("Read again")
    expect(tab.text("28 rows, 3 columns")).to_be_visible()
    expect(tab.field("Price of glucose")).to_have_value("7")
    choose("second.csv")
    expect(tab.text("30 rows, 3 columns")).to_be_visible()


def test_a_diagnostic_table_is_built_with_its_shares(tab, client, expect):
    tab.visit("/new")
    drop(tab, "fault,share,lamp,hum\nfuse,70,dark,no\nbulb,20,dark,yes\nnone,10,lit,\n")
    tab.field("Each row is").select_option("diagnostic")
    tab.field("Column of how common each class is").select_option("share")
    build(tab, "lamp")
    tab.role("link", "Start an interview").click()
    assert tab.bars("Probabilities") == {"fuse": "70%", "bulb": "20%", "none": "10%"}


def test_faults_in_a_definition_are_shown_at_their_lines(tab, expect):
    tab.visit("/new/definition")
    box = tab.field("Definition")
    selection = "box => box.value.slice(box.selectionStart, box.selectionEnd)"
    tab.press("Start from an example")
    example = box.input_value()
    box.fill(example.replace('"prior": 0.8},', '"prior": 0.8}'))
    build(tab, "pasted")
    expect(tab.role("alert")).to_contain_text("Line 5: This is not valid JSON")

    box.fill(example.replace('"cost": 12', '"cost": NaN').replace('"question"', '"a/b"', 1))
    tab.press("Build")
    tab.press("Line 26, cost")
    assert box.evaluate(selection) == '"cost": NaN'
    tab.press("Line 14, a/b")
    assert box.evaluate(selection) == '"a/b": "Is there a rash?"'
    assert tab.take_refusals() == [400, 422]

    box.fill(example)
    tab.press("Build")
    expect(tab.role("heading", "pasted, version 1 Live")).to_be_visible()


def test_a_long_definition_is_reopened_whole_and_numbered_to_its_end(tab, client, expect):
    client.build("long", problem=noisy_tests(40), method={"name": "all_features"})
    tab.visit("/models/long/versions/1/rebuild")
    text = tab.field("Definition").input_value()
    assert json.loads(text) == client.fetch("/v1/models/long/versions/1")["problem"]
    lines, numbers = len(text.splitlines()), tab.page.locator(".numbers")
    assert len(numbers.inner_text().split()) < lines
    tab.field("Definition").evaluate("box => box.scrollTop = box.scrollHeight")
    expect(numbers).to_have_text(re.compile(rf"\n{lines}$"))


def test_a_definition_too_long_for_the_box_is_checked_and_built_all_the_same(tab, expect):
    text = "\n" * 600_000 + json.dumps(RASH)
    tab.visit("/new/definition")
    tab.field("Definition").evaluate(
        """(box, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        text.replace('"cost"', '"price"'),
    )
    expect(tab.text("too long to edit here")).to_be_visible()
    build(tab, "held")
    expect(tab.role("alert")).to_contain_text("Line 600001, price")
    assert tab.take_refusals() == [422]

    file = {"name": "long.json", "mimeType": "application/json", "buffer": text.encode()}
    tab.press("Clear")
    expect(tab.field("Definition")).to_be_empty()
    tab.page.locator("[type=file]").set_input_files(file)
    expect(tab.field("Definition")).to_be_hidden()
    tab.press("Build")
    expect(tab.role("heading", "held, version 1 Live")).to_be_visible()


def test_a_cancelled_build_leads_back_to_the_form_as_it_was(tab, client, expect):
    tab.visit("/new/definition")
    tab.field("Definition").fill(endless := json.dumps(noisy_tests(60)))
    build(tab, "endless")
    expect(tab.text("Searching for the best questions")).to_be_visible()
    tab.press("Cancel")
    tab.role("link", "Back to the form").click()
    expect(tab.field("Definition")).to_have_value(endless)
    [job] = client.fetch("/v1/builds", model="endless")["items"]
    assert job["status"] == "cancelled"


def test_every_method_can_be_tried_at_once(tab, client, expect):
    methods = [m for m in client.fetch("/v1/methods")["items"] if "definition" in m["inputs"]]
    tab.visit("/new/definition")
    tab.field("Definition").fill(json.dumps(RASH))
    tab.text("Method and time limit").click()
    for method in methods:
        tab.field("Method").select_option(method["name"])
        expect(tab.field("Time limit")).to_be_visible()
    tab.field("Method").select_option(label="Try them all, and compare")
    build(tab, "contest")
    rows = tab.role("table", "Methods").locator("tbody tr")
    expect(rows).to_have_count(len(methods))
    expect(rows.first).to_contain_text("Cheapest")
