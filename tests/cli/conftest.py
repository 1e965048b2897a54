import json
import shlex
from functools import partial

import pytest
from click.testing import CliRunner

import asknext.client
from asknext.cli import main
from tests.client import KEY
from tests.connected import Wire


@pytest.fixture
def wire(app, runner):
    return Wire(app, runner.run)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(wire, folder, monkeypatch):
    """Runs a command line against the app in this process, and checks its exit code."""
    monkeypatch.setattr(asknext.client, "Client", partial(asknext.client.Client, transport=wire))

    def run(line, status=0, typed=None, key=KEY):
        # With `color`, click strips no escape sequence, as on a terminal.
        result = CliRunner().invoke(
            main, shlex.split(line), typed, {"ASKNEXT_KEY": key}, catch_exceptions=False, color=True
        )
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in line else result

    return run
