import pytest

from tests.client import RASH, noisy_tests

pytestmark = [pytest.mark.service, pytest.mark.browser]

PHONE = {"width": 360, "height": 740}


def live(client, model):
    return client.fetch(f"/v1/models/{model}")["aliases"]["live"]


def bushy(features):
    return noisy_tests(features) | {"loss": {"default": 1e6}}


def test_the_report_and_the_tree_show_the_figures_of_the_example(tab, expect):
    tab.visit("/models/triage/versions/live")
    costs = {"This version": "29.32", "Run every test": "74.96", "Run no test": "90"}
    assert tab.bars("Cost per case") == costs
    assert tab.bars("Tests") == {"fever": "100%", "crackles": "62%", "swab": "38%", "x-ray": "3.3%"}

    tab.role("link", "Tree").click()
    items = tab.role("treeitem")
    expect(items).to_have_count(9)
    items.first.focus()
    for key in ["ArrowDown", "ArrowLeft"]:
        tab.page.keyboard.press(key)
    expect(items).to_have_count(5)
    tab.page.keyboard.press("End")
    expect(items.last).to_be_focused()
    selected = tab.role("complementary", "The selected step")
    for words in ["Decide flu", "19.7%", "Paid on the way16", "fever: yesswab: positive"]:
        expect(selected).to_contain_text(words)

    tab.field("Format").select_option("key")
    with tab.page.expect_download() as download:
        tab.press("Download")
    assert download.value.suggested_filename == "triage-v1-key.txt"
    assert "crackles" in download.value.path().read_text()


def test_a_thousand_nodes_open_at_once_and_many_more_load_in_parts(tab, client, expect):
    client.build("bushy", problem=bushy(11), method={"name": "exact"})
    client.build("bushy", problem=bushy(16), method={"name": "exact"})
    small, large = (v["report"]["size"] for v in client.fetch("/v1/models/bushy/versions")["items"])
    assert small["nodes"] > 900
    assert large["nodes"] > 20_000
    tab.visit("/models/bushy/versions/1/tree")
    tab.press("Open all")
    items = tab.page.locator("[role=treeitem]")
    expect(items).to_have_count(small["nodes"])

    tab.visit("/models/bushy/versions/2/tree")
    tab.text(f"{large['leaves']:,} paths").wait_for()
    tab.press("Fold all")
    deepest = items.last
    while deepest.get_attribute("aria-expanded"):
        shown = items.count()
        deepest.locator(".twisty").click()
        expect(items).to_have_count(shown + 2)
    expect(deepest).to_contain_text("Decide")
    fetched = [url for url in tab.urls if "/v1/models/bushy/versions/2/tree" in url]
    assert len(fetched) > 1
    assert all("depth=" in url for url in fetched)


def test_splits_of_one_test_in_a_row_are_one_question_with_exact_ranges(tab, client, expect):
    rows = "".join(f"{dose},{('low', 'fine', 'high', 'toxic')[dose // 10]}\n" for dose in range(40))
    problem = {"target": "is", "loss": {"default": 100}, "features": [{"name": "dose", "cost": 1}]}
    dataset = client.upload(f"dose,is\n{rows}".encode())
    client.build("dose", problem=problem, dataset=dataset, method={"name": "top_down", "folds": 0})
    nodes = client.fetch("/v1/models/dose/versions/1/tree")["nodes"]
    assert [node["kind"] for node in nodes].count("ask") == 3
    tab.visit("/models/dose/versions/1/tree")
    ranges = ["up to 9.5", "above 9.5, up to 19.5", "above 19.5, up to 29.5", "above 29.5"]
    expect(tab.page.locator(".tree .condition")).to_have_text([f"dose: {r}" for r in ranges])


def test_versions_are_compared_promoted_and_rolled_back(tab, client, expect):
    for cost in (1, 2, 80):
        client.build("moves", problem=RASH | {"features": [RASH["features"][0] | {"cost": cost}]})
    tab.visit("/models/moves")
    tab.press("Compare")
    assert tab.bars("Cost per case") == {"Version 1": "16", "Version 3": "50"}
    expect(tab.role("table", "Changes").get_by_role("cell")).to_have_text(["1", "80"])
    expect(tab.role("tree")).to_have_count(2)

    client.put("/v1/models/moves/aliases/live", json={"version": 2}).raise_for_status()
    tab.press("Make live: version 3")
    tab.press("Make live")
    expect(tab.role("dialog")).to_contain_text("Someone else has just changed")
    assert (live(client, "moves"), tab.take_refusals()) == (2, [409])
    tab.page.keyboard.press("Escape")
    tab.role("button", "Make live: version 1").wait_for()
    tab.press("Make live: version 3")
    tab.press("Make live")
    expect(tab.role("heading", "Version 3 Live")).to_be_visible()

    tab.visit("/models/moves/history")
    for version in (2, 1):
        tab.press(f"Roll back to version {version}")
        tab.press("Roll back")
        expect(tab.text(f"Rolled back from version {version + 1}")).to_be_visible()
        assert live(client, "moves") == version
    expect(tab.role("table", "History").locator("tbody tr")).to_have_count(5)
    expect(tab.text("Roll back")).to_have_count(0)

    # It measures nothing, so it saves nothing, however dear running every test would be.
    tab.visit("/models/moves/versions/3")
    expect(tab.text("Saving").locator("..")).to_have_text("Saving0%Against running no test")


def test_awkward_names_stay_text_and_every_page_fits_a_phone(tab, client, expect):
    markup, long = "<img src=x onerror=alert(1)> & 'b'", "w" * 120
    likelihood = {markup: {markup: 0.9, long: 0.1}, long: {markup: 0.2, long: 0.8}}
    problem = {
        "description": markup,
        "classes": [{"name": name, "prior": 0.5} for name in likelihood],
        "loss": {"default": 100},
        "features": [
            {"name": name, "cost": 1, "question": markup, "likelihood": likelihood}
            for name in ("__proto__", markup, long)
        ],
    }
    model = "w" * 63
    client.build(model, problem=problem, description=markup + long)
    tab.page.set_viewport_size(PHONE)
    views = ["", "/tree", "/problem", "/rebuild", "/interview"]
    for path in ["", "/compare/1/1", *(f"/versions/1{view}" for view in views)]:
        earlier = tab.page.query_selector("h1")
        tab.visit(f"/models/{model}{path}")
        earlier.wait_for_element_state("hidden")
        if path.endswith("interview"):
            tab.press(long)
            expect(tab.role("button", "Change __proto__")).to_be_visible()
        if not path.endswith("rebuild"):
            expect(tab.text(markup).first).to_be_visible()
        assert tab.page.locator("main img").count() == 0
        assert tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
