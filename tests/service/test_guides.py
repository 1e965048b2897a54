"""Runs the commands of the README and of the guide as written, but for the port."""

import json
import re
import subprocess
from ast import literal_eval
from pathlib import Path

import pytest

# Both begin with `make run`, which is SQLite.
pytestmark = [pytest.mark.service, pytest.mark.settings(database_url=None)]

ROOT = Path(__file__).parents[2]
END_OF_BLOCK = "-- end of block --"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())


def without_findings(text):
    """Less the figures and the first question, which depend on how far a search gets."""
    return re.sub(r"-?\d+\.\d+|(?<=\nask\n)\w+", "#", text)


@pytest.fixture
def run(start, tmp_path):
    """Runs blocks of commands in one shell, beside a new service, and gives what each printed."""
    service = start("serve", "--example", admin_key="", data_dir="asknext-data")
    address = service.said(r"serving at (\S+)")[1]
    (tmp_path / "examples").symlink_to(ROOT / "examples")

    def run(commands):
        script = f"echo '{END_OF_BLOCK}'\n".join(commands).replace("http://127.0.0.1:8000", address)
        shell = subprocess.run(
            ["bash", "-euc", script], cwd=tmp_path, capture_output=True, text=True, timeout=300
        )
        assert shell.returncode == 0, shell.stderr
        return shell.stdout.split(f"{END_OF_BLOCK}\n")

    return run


def test_the_readme_leads_to_a_decision(run):
    [block] = [block for block in blocks("README.md", "sh") if block.startswith("curl")]
    commands = [f"{command}\n" for command in block.split("\n\n")]
    replies = run(commands)
    for command, reply in zip(commands, replies, strict=True):
        assert re.search(r"# \{(.*) \.\.\.", command)[1] in reply
    assert [json.loads(reply)["status"] for reply in replies] == ["ask", "decided"]


def test_the_guide_prints_what_it_shows_and_bears_out_what_it_says(run):
    _, *printed = run(blocks("docs/spreadsheet.md", "sh"))
    shown = blocks("docs/spreadsheet.md", "text")
    assert list(map(without_findings, printed)) == list(map(without_findings, shown))

    report, floor, comparison = (output.splitlines() for output in printed[3:6])
    total, (low, high), baselines, _ = map(literal_eval, report)
    assert low < total < high < min(baselines.values())
    assert literal_eval(floor[-1])["worn"] >= 0.95
    with_floor, _, extra, (low, high) = map(literal_eval, comparison)
    assert with_floor["worn"] > 0.9
    assert extra == pytest.approx((low + high) / 2, abs=0.02)
    assert high - low > 1
