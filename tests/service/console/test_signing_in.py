import pytest

from tests.client import KEY

pytestmark = [pytest.mark.service, pytest.mark.browser]


def keys_from_links(client):
    keys = client.fetch("/v1/keys", in_force=True)["items"]
    return [key for key in keys if key["name"] == "console sign-in"]


def test_the_printed_link_signs_in_once(service, client, new_tab, expect):
    link = service.said(r"http\S+#code=\S+")[0]
    first = new_tab()
    first.page.goto(link)
    expect(first.role("link", "triage")).to_be_visible()
    assert "code" not in first.page.url
    assert len(keys_from_links(client)) == 1
    assert KEY not in service.log.read_text()
    assert "ask_" not in service.log.read_text()

    second = new_tab()
    second.visit("/models/triage")
    expect(second.role("heading", "triage")).to_be_visible()
    second.press("Sign out")
    for tab in (first, second):
        expect(tab.field("Access key")).to_be_visible()
    assert keys_from_links(client) == []

    first.page.goto(link)
    expect(first.role("alert")).to_contain_text("has been used")
    assert first.take_refusals() == [422]


@pytest.mark.settings(database_url=None)
def test_a_deployment_gets_no_link_in_its_log(start):
    service = start("serve", "--no-worker")
    service.said("The admin key is")
    assert "#code=" not in service.log.read_text()


def test_a_key_for_interviews_is_offered_only_those_until_it_is_revoked(client, new_tab, expect):
    key = client.post("/v1/keys", json={"role": "classify", "models": ["triage"]}).json()
    tab = new_tab()
    tab.visit("/")
    tab.sign_in("not-the-key")
    expect(tab.role("alert")).to_contain_text("not known here")
    tab.sign_in(key["secret"])
    expect(tab.page.locator("main a")).to_have_text(["Start an interview"])
    tab.role("link", "Start an interview").click()
    tab.press("yes")
    expect(tab.text("Question 2")).to_be_visible()

    client.delete(f"/v1/keys/{key['id']}").raise_for_status()
    tab.press("positive")
    expect(tab.role("alert")).to_contain_text("Your sign-in has ended")
    assert tab.take_refusals() == [401, 401]
    assert not any(key["secret"] in url for url in tab.urls)


def test_the_browser_refuses_markup_from_strings(tab):
    attempt = "() => { try { document.body.innerHTML = '<b>' } catch (e) { return e.name } }"
    with tab.page.expect_console_message(lambda message: "TrustedHTML" in message.text):
        assert tab.page.evaluate(attempt) == "TypeError"
    assert "TrustedHTML" in tab.complaints.pop()
