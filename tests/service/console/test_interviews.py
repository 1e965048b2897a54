import pytest

from tests.client import GLUCOSE, glucose_csv

pytestmark = [pytest.mark.service, pytest.mark.browser]

FEVER, SWAB = "Is the temperature 38 °C or more?", "What does the flu swab show?"


def test_an_interview_by_keyboard_with_going_back_and_a_test_that_cannot_be_run(tab, expect):
    def press(*keys):
        for key in keys:
            tab.page.keyboard.press(key)

    tab.visit("/models/triage/versions/live/interview")
    expect(tab.role("heading", "Interview triage, version 1")).to_be_focused()
    expect(tab.page.get_by_text("not a certified medical device")).to_be_visible()
    assert tab.bars("Probabilities") == {"cold": "65%", "flu": "25%", "pneumonia": "10%"}
    press("Tab", "Tab", "Enter")
    expect(tab.role("heading", SWAB)).to_be_focused()
    expect(tab.text("Price 15")).to_be_visible()
    # 0.25 * 0.9, 0.1 * 0.9 and 0.65 * 0.1, out of 0.38
    assert tab.bars("Probabilities") == {"flu": "59.2%", "pneumonia": "23.7%", "cold": "17.1%"}
    tab.text("Why this question?").click()
    assert tab.bars("Choices")["Decide now"] == "76.32"
    assert tab.bars("Answers") == {"fever": "4.4× for"}  # noqa: RUF001

    tab.press("Can’t measure this")  # noqa: RUF001
    expect(tab.text("Not measured")).to_be_visible()
    expect(tab.text("Question 3")).to_be_visible()
    expect(tab.text("Spent on tests").locator("..")).to_have_text("Spent on tests1")
    tab.press("Back")
    expect(tab.role("heading", SWAB)).to_be_focused()
    press("Tab", "Tab", "Enter")
    expect(tab.role("heading", "Suggested decision: flu")).to_be_focused()
    expect(tab.text("Spent on tests").locator("..")).to_have_text("Spent on tests16")
    assert not any("positive" in url or "fever" in url for url in tab.urls)

    tab.press("New interview")
    expect(tab.role("heading", FEVER)).to_be_visible()
    tab.role("button", "yes").dblclick(delay=300)
    expect(tab.role("heading", SWAB)).to_be_visible()


def test_numbers_are_checked_corrected_and_saved_as_a_case(tab, client, expect):
    features = [{"name": "glucose", "cost": 2, "unit": "mg/dl", "min": 0}, GLUCOSE["features"][1]]
    dataset = client.upload(glucose_csv())
    for _ in range(2):
        client.build("sugar", problem=GLUCOSE | {"features": features}, dataset=dataset)
    tab.visit("/models/sugar/versions/live/interview")
    result = tab.role("textbox")
    for typed, complaint in {"1,500": "no thousands separator", "-4": "At least 0 mg/dl"}.items():
        result.fill(typed)
        result.press("Enter")
        expect(tab.role("alert")).to_contain_text(complaint)
    client.put("/v1/models/sugar/aliases/live", json={"version": 2}).raise_for_status()
    result.fill("7000")
    result.press("Enter")
    expect(tab.role("alert")).to_contain_text("Check the number and its unit")
    expect(tab.role("heading", "Suggested decision: sick")).to_be_visible()

    tab.text("Add a result you already have").click()
    tab.field("Test").select_option("scan")
    tab.press("dark")
    tab.role("button", "Change scan").wait_for()
    tab.press("Change glucose")
    tab.page.keyboard.type("70,5\n")
    expect(tab.role("heading", "Suggested decision: well")).to_be_visible()
    expect(tab.role("alert")).to_have_count(0)
    assert client.fetch("/v1/cases", model="sugar")["items"] == []

    tab.press("Save this case")
    tab.page.keyboard.type("ward 7\n")
    expect(tab.text("Saved")).to_be_visible()
    expect(tab.role("heading", "Suggested decision: well")).to_be_focused()
    tab.press("New interview")
    expect(tab.role("heading", "Interview sugar, version 2")).to_be_visible()
    tab.visit("/models/sugar/cases")
    tab.press("Record true class")
    tab.field("What it turned out to be").select_option("sick")
    tab.press("Record")
    tab.role("button", "Change").wait_for()
    [summary] = client.fetch("/v1/cases", model="sugar")["items"]
    case = client.fetch(f"/v1/cases/{summary['id']}")
    assert case["answers"] == {"glucose": 70.5, "scan": "dark"}
    assert [case[name] for name in ("version", "reference", "spent")] == [1, "ward 7", 2]
    tab.visit("/models/sugar/versions/1")
    assert tab.bars("Expected and real cost")["In real use"] == "102"
