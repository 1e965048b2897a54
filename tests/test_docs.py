"""The pages link only to what exists, and name every page and error code."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", *DOCS, *sorted(ROOT.glob("examples/**/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page)))


def resolves(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [link for link in relative_links(page) if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    _, table = (ROOT / "README.md").read_text().split("## Documentation")
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in table] == []


def test_the_table_of_errors_has_every_code_about_what_is_stored():
    source = "".join(file.read_text() for file in ROOT.glob("service/**/*.py"))
    codes = set(re.findall(r'\b(?:NotFound|Conflict|Gone|QueueFull)\(\s*"(\w+)"', source))
    _, table = (ROOT / "docs/api.md").read_text().split("## Errors")
    assert "alias_moved" in codes
    assert codes - set(re.findall(r"`(\w+)`", table)) == set()
