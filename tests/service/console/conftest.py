"""One service and one Chromium for all of the console's tests. Each test has models of its own.

Playwright is imported late, since the default test run collects these files without it.
"""

import re
import shutil

import pytest

from tests.client import KEY
from tests.service.conftest import Service

PATIENCE_MILLISECONDS = 60_000
# Or Chromium emulates one, at several times the cost of drawing without.
WITHOUT_GPU = ["--disable-gpu", "--disable-software-rasterizer"]
DESKTOP = {"width": 1280, "height": 800}


class Tab:
    """A page, with all that it complained of and every address that it asked for."""

    def __init__(self, page, address):
        self.page, self.address = page, address
        self.complaints, self.refusals, self.urls = [], [], []
        page.on("console", self._note)
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("request", lambda request: self.urls.append(request.url))
        page.on("framenavigated", lambda frame: self.urls.append(frame.url))

    def _note(self, message):
        if refusal := re.search(r"responded with a status of (\d+)", message.text):
            self.refusals.append(int(refusal[1]))
        elif message.type in ("error", "warning"):
            self.complaints.append(message.text)

    def take_refusals(self):
        """A test fails unless it has taken every error reply that the page got."""
        taken, self.refusals = self.refusals, []
        return taken

    def check(self):
        complaints, urls, self.complaints, self.urls = self.complaints, self.urls, [], []
        assert (complaints, self.take_refusals()) == ([], [])
        assert all(url.removeprefix("blob:").startswith(self.address) for url in urls)

    def sign_in(self, key=KEY):
        self.field("Access key").fill(key)
        self.page.keyboard.press("Enter")

    def visit(self, path):
        self.page.goto(f"{self.address}/#{path}")

    def role(self, role, name=None):
        return self.page.get_by_role(role, name=name, exact=True)

    def press(self, name):
        self.role("button", name).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def text(self, words):
        return self.page.locator("main").get_by_text(words)

    def bars(self, label):
        """Each bar's name and figure."""
        items = self.role("list", label).get_by_role("listitem")
        items.first.wait_for()
        return dict(text.split("\n") for text in items.all_inner_texts())


@pytest.fixture(scope="package")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    values = {"PORT": "0", "DATA_DIR": str(folder), "ADMIN_KEY": KEY, "DATABASE_URL": ""}
    environment = {f"ASKNEXT_{name}": value for name, value in values.items()}
    service = Service(["serve", "--example"], environment, folder / "log")
    yield service
    service.kill()


@pytest.fixture(scope="package")
def client(service):
    with service.client() as client:
        yield client


@pytest.fixture(scope="package")
def chromium():
    from playwright.sync_api import sync_playwright

    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None
    )
    assert program, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=WITHOUT_GPU)


@pytest.fixture(scope="package")
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    return expect


def new_profile(chromium):
    profile = chromium.new_context(viewport=DESKTOP, locale="en-GB")
    profile.set_default_timeout(PATIENCE_MILLISECONDS)
    return profile


@pytest.fixture
def new_tab(chromium, client):
    """Opens tabs of one fresh browser profile."""
    profile, tabs = new_profile(chromium), []

    def new_tab():
        tabs.append(Tab(profile.new_page(), str(client.base_url)))
        return tabs[-1]

    yield new_tab
    profile.close()
    for tab in tabs:
        tab.check()


@pytest.fixture(scope="package")
def admin_tab(chromium, client):
    """Shared, since opening a tab costs more than most tests do."""
    tab = Tab(new_profile(chromium).new_page(), str(client.base_url))
    tab.visit("/")
    tab.sign_in()
    tab.role("heading", "Models").wait_for()
    return tab


@pytest.fixture
def tab(admin_tab):
    """Signed in as the admin. Loading the page again drops what a test left in its memory."""
    admin_tab.page.set_viewport_size(DESKTOP)
    admin_tab.page.goto(admin_tab.address)
    admin_tab.role("heading", "Models").wait_for()
    yield admin_tab
    admin_tab.check()
