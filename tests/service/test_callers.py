"""The command line, the clients, the examples and their docs, against one real service."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from asknext.client import Client
from tests.client import RASH, eventually, glucose_csv, noisy_tests
from tests.service.conftest import Service
from tests.service.test_guides import ROOT, blocks

pytestmark = pytest.mark.service

GENERATED = ROOT / "tests/generated_clients"
DECIDED = {"answers": {"glucose": 150}, "decision": "sick"}


@pytest.fixture(scope="module")
def found_by(tmp_path_factory):
    """The environment in which a program finds the service, and its generated key."""
    folder = tmp_path_factory.mktemp("service")
    unset = {name: "" for name in os.environ if name.startswith("ASKNEXT_")}
    service = Service(["serve", "--example"], unset | {"ASKNEXT_PORT": "0"}, folder / "log")
    try:
        address = service.said(r"serving at (\S+)")[1]
        yield unset | {"ASKNEXT_URL": address, "ASKNEXT_DATA_DIR": str(folder / "asknext-data")}
    finally:
        service.kill()


@pytest.fixture
def shell(found_by, tmp_path, monkeypatch):
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for name, value in (found_by | {"PATH": programs}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")

    def shell(script):
        done = subprocess.run(
            ["bash", "-euc", script], input="", capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return shell


@pytest.fixture
def client(shell):
    with Client() as client:
        yield client


def test_the_commands_in_the_docs_run(shell, client):
    printed = shell("".join(blocks("docs/cli.md", "sh")))
    assert client.models.get("pumps")["aliases"] == {"live": 2}
    assert json.loads(printed[printed.index("\n{\n") :])["decision"] == "worn"


def test_the_interview_in_the_readme_reaches_a_decision(shell):
    [command] = [block for block in blocks("README.md", "sh") if " ask " in block]
    printed = shell(f"printf 'yes\\npositive\\n' | {command.removeprefix('.venv/bin/')}")
    assert "Decision: flu" in printed


def test_the_python_in_the_docs_runs(shell, client):
    Path("docs.py").write_text("".join(blocks("docs/client.md", "python")))
    printed = shell("python docs.py")
    assert re.search(r"(?m)^flu \d+\.0 \['fever', 'swab', .*\]$", printed)
    assert printed.endswith("/answers/fever\n")
    assert "approved" in client.models.get("wear")["aliases"]


def test_the_triage_example(shell):
    a, b, c = shell("python examples/triage/run.py").splitlines()
    assert re.fullmatch(r"A: viral, for 1.5, after (cough, jaw|jaw, cough)", a)
    assert re.fullmatch(r"B: strep, .*crp \(refused\).*swab.*", b)
    assert c.startswith("C: abscess")


def test_the_fault_finding_example(shell):
    printed = shell("examples/fault-finding/run.sh")
    assert re.search(r"(?m)^impeller +0\.0%", printed)
    assert "Decision: jammed impeller" in printed


def test_the_dataset_example(shell, client):
    assert "Decision: worn" in shell("examples/pumps/run.sh")
    report = client.versions.get("pump-wear")["report"]
    assert report["savings"]["all_features"] > 0
    assert report["asked"]["Oil"] < 0.25


def test_a_piped_table_arrives_whole_and_no_proxy_gets_the_local_key(shell, client):
    # The proxy named is the service itself under another scheme, so using it could only fail.
    proxy = os.environ["ASKNEXT_URL"].replace("http:", "https:")
    printed = shell(f"no_proxy= http_proxy={proxy} asknext init <(cat examples/pumps.csv) -o -")
    assert "numbers from 44.2 to 78.1; 7 gaps" in printed


class Terminal:
    def __init__(self, *arguments):
        self.keyboard, device = pty.openpty()
        # Tests that run in the background would pass on that Ctrl-C is ignored.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        self.process = subprocess.Popen(
            arguments, stdin=device, stdout=device, stderr=device, preexec_fn=heed
        )
        self.device, self.screen = device, ""
        os.set_blocking(self.keyboard, False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)

    def expect(self, text, then=""):
        def seen():
            with suppress(BlockingIOError):
                self.screen += os.read(self.keyboard, 65536).decode(errors="replace")
            return text in self.screen

        eventually(seen)
        self.screen = self.screen.partition(text)[2]
        os.write(self.keyboard, then.encode())


def test_at_a_terminal_the_last_answer_can_be_taken_back(client):
    client.build("rash", RASH)
    with Terminal("asknext", "ask", "rash") as terminal:
        terminal.expect("2) yes", then="2\n")
        terminal.expect("Decision: sick", then="/back\n")
        terminal.expect("Question 1", then="no\n")
        terminal.expect("Decision: well", then="\n")
        assert terminal.process.wait(60) == 0


def test_at_a_terminal_a_build_shows_progress_and_ctrl_c_cancels_it(client):
    Path("hard.json").write_text(json.dumps(noisy_tests(40)))
    with Terminal("asknext", "build", "hard", "hard.json", "--time-limit", "600") as terminal:
        terminal.expect("search")
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("was cancelled")
        assert terminal.process.wait(60) == 130
    assert [build["status"] for build in client.builds.list("hard")] == ["cancelled"]


@pytest.fixture
def generating(client, monkeypatch):
    """The documented commands that generate clients, in a folder with all that they need."""
    Path("openapi.yaml").write_bytes(client.request("GET", "/openapi.yaml").content)
    Path("rows.csv").write_bytes(glucose_csv())
    monkeypatch.setenv("ASKNEXT_KEY", client.keys.create("generated", "build")["secret"])
    return blocks("docs/client.md", "sh")


# What generators send unasked: every default, and a list as a repeated parameter.
HABITS = f"""
from main import *
with open("rows.csv", "rb") as table:
    assert call(upload_dataset, body=File(table), skip_rows=[2, 3]).rows == 198
request = models.BuildRequest(models.Problem.from_dict({RASH}), method=models.AutoMethod())
assert call(create_build, "with-defaults", body=request).model == "with-defaults"
"""


def test_a_generated_python_client_does_the_main_job(shell, generating):
    assert "warning" not in shell(generating[0]).lower()
    shutil.copy(GENERATED / "main.py", ".")
    Path("habits.py").write_text(HABITS)
    assert json.loads(shell("python habits.py rows.csv")) == DECIDED


@pytest.mark.node
def test_a_generated_typescript_client_does_the_main_job(shell, generating):
    shutil.copytree(GENERATED / "typescript", ".", dirs_exist_ok=True)
    shell(f"npm ci --ignore-scripts --no-audit --no-fund --prefer-offline\n{generating[1]}npx tsc")
    assert json.loads(shell("node main.js rows.csv")) == DECIDED
