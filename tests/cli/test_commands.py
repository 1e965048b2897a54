import json
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from asknext.cli import main
from asknext.cli.data import READ_OPTIONS
from asknext.cli.terminal import amount, percent
from asknext.client import session
from asknext.client.shapes import UploadOptions
from tests.client import GLUCOSE, RASH, glucose_csv

FAULTY = """\
classes:
  - {name: well, prior: 0.5}
  - {name: sick, prior: 0.5}
loss: {default: 010}
features:
  - name: a/b
    likelihood:
      well: {no: 0.9, yes: 0.1}
      sick: {no: 0.2, yes: 0.8}
    cost_after:
      x/~y: 1
"""


@pytest.fixture
def files(folder):
    Path("rash.json").write_text(json.dumps(RASH))
    Path("glucose.json").write_text(json.dumps(GLUCOSE))
    Path("rows.csv").write_bytes(glucose_csv())


def test_help_loads_only_click():
    program = (
        "import sys; from asknext.cli import main\n"
        "for name in [[], *([name] for name in main.commands)]:\n"
        "    main([*name, '--help'], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.count("Usage:") == len(main.commands) + 1
    heavy = {"numba", "numpy", "flask", "sqlalchemy", "httpx", "yaml", "pydantic"}
    assert not heavy & set(output.splitlines()[-1].split())


def test_build_reports_and_the_command_line_overrides_the_file(run, files):
    report = run("build m rash.json").stdout
    assert re.search(r"m version 1 \(live\).*Expected cost of a case +16 +exact", report, re.DOTALL)
    assert run("show m").stdout == report

    method = {"name": "lookahead", "steps": 1, "seed": 4}
    request = {"problem": RASH, "method": method, "tags": {"a": "1", "b": "2"}, "description": "d"}
    Path("request.json").write_text(json.dumps(request))
    version = run("build m request.json --set steps=2 --time-limit 9 --tag b=3 --json")
    assert version["method"].items() >= (method | {"steps": 2, "time_limit": 9}).items()
    assert (version["tags"], version["description"]) == ({"a": "1", "b": "3"}, "d")
    assert "asknext promote m 3" in run("build m rash.json").stdout
    assert run("build m rash.json --no-wait --json")["status"] == "queued"
    ordered = run("build m rash.json -m fixed_order --set order=[rash] --json")
    assert ordered["method"]["order"] == ["rash"]
    assert "steps" in run("methods lookahead").stdout


def test_faults_are_shown_at_their_place_in_the_file(run, folder):
    Path("p.yaml").write_text(FAULTY)
    result = run("build m p.yaml", status=1)
    assert result.stdout == ""
    places = re.findall(r"(?m)^p\.yaml:(\d+):(\d+): (.*)\n    (.*)", result.stderr)
    assert [(int(line), int(column)) for line, column, *_ in places] == [(4, 8), (6, 5), (11, 7)]
    assert places[0][2:] == ("Must be a number.", "loss: {default: 010}")
    assert places[1][2].startswith("cost: ")

    Path("p.json").write_text(json.dumps({"problem": RASH, "method": {"seed": -1}}, indent=1))
    [fault] = run("build m p.json --json", status=1)["error"]["errors"]
    assert (fault["pointer"], fault["text"]) == ("/method/seed", '"seed": -1')


def test_a_refused_build_leaves_no_table_behind(run, files, wire):
    run("build m rash.json rows.csv", status=1)
    assert list(wire.client().datasets.list()) == []


def test_ctrl_c_cancels_the_build(run, files, wire):
    wire.run_job, wire.mishaps = lambda _: None, [None, KeyboardInterrupt()]
    assert "was cancelled" in run("build m rash.json", status=130).stderr
    assert [build["status"] for build in wire.client().builds.list()] == ["cancelled"]


def test_exit_codes_tell_the_causes_apart(run, files, wire, monkeypatch):
    assert run("show nothing --json", status=1)["error"]["code"] == "model_not_found"
    run("build m rash.json rows.csv --dataset 1", status=2)
    run("init rows.csv --read progress=1", status=2)
    run("models", status=4, key="wrong")
    run("models --url http://other.invalid", status=4, key="")
    monkeypatch.setattr(session, "sleep", lambda _: None)
    wire.mishaps = [httpx.ConnectError("refused")] * 3
    assert "asknext serve" in run("models", status=3).stderr


def test_advice_names_commands_and_not_requests(run, files, wire):
    wire.client().build("m", RASH)
    Path("junk.zip").write_text("junk")
    advice = {
        "show nothing": "There is no model 'nothing'. `asknext models` lists them.",
        "show m approved": "`asknext models` lists its aliases, and `asknext promote` sets one.",
        "init --dataset 0": "Give the DATA file again.",
        "rollback m": "`asknext promote` points it at any version.",
        "import m junk.zip": "Error: That is not a file from `asknext export`.",
    }
    for command, ending in advice.items():
        assert run(command, status=1).stderr.strip().endswith(ending)


def test_init_writes_a_file_that_builds_and_never_overwrites(run, folder, wire):
    rows = (f"{n};P{n};010;x;{n % 2};{n % 3};{('no', 'yes')[n % 2]}\n" for n in range(30))
    Path("t.csv").write_text("n;id;010;same;no;a: #b;on\n" + "".join(rows))
    assert "Left out 'id'" in run("init t.csv").stderr
    assert list(wire.client().datasets.list()) == []
    problem = run("build m problem.yaml t.csv --set folds=0 --json")["problem"]
    assert (problem["target"], [f["name"] for f in problem["features"]]) == ("on", ["no", "a: #b"])

    Path("problem.yaml").write_text("my prices")
    assert "--force" in run("init t.csv", status=1).stderr
    assert Path("problem.yaml").read_text() == "my prices"
    run("init t.csv --target no --force")
    assert 'target: "no"' in Path("problem.yaml").read_text()
    assert run("init t.csv -o p.json --json") == json.loads(Path("p.json").read_text())
    assert "Did you mean 'same'" in run("init t.csv -o - --target Same", status=1).stderr
    assert "cannot be the classes" in run("init t.csv -o - --target id", status=1).stderr
    assert set(READ_OPTIONS) == set(UploadOptions.__annotations__)


def test_versions_are_compared_evaluated_promoted_and_carried(run, files):
    compared = run("compare m glucose.json rows.csv -m exact -m lookahead").stdout
    assert re.search(r"exact +1 .*cross-validated", compared)
    dataset = run("show m 1 --json")["dataset"]
    evaluation = run(
        f"evaluate m --dataset {dataset} --version 2 --against 1 --rows out.csv"
    ).stdout
    assert "do not show which is cheaper" in evaluation
    assert len(Path("out.csv").read_text().splitlines()) == 201

    run("promote m 1"), run("promote m 2 --alias next")
    run("promote m next --if-version 2", status=1)
    assert "live is now version 2" in run("promote m next --if-version 1").stdout
    assert run("rollback m --json")["version"] == 1
    assert re.search(r"m +2 +live=1, next=2", run("models").stdout)
    assert re.search(r"2 +next +lookahead +[\d.]+ +cross-validated", run("models m").stdout)

    assert "glucose" in run("show m --tree").stdout
    assert run("show m --tree --json")["nodes"][0]["feature"] == "glucose"
    run("show m --tree svg -o tree.svg")
    assert "<svg" in Path("tree.svg").read_text()

    assert run("export m --json")["file"] == "m-1.zip"
    assert Path("m-1.zip").stat().st_mode & 0o777 == 0o600
    run("export m", status=1)
    run("import copy m-1.zip")
    assert run("ask copy -a glucose=150 --json")["decision"] == "sick"


def test_two_versions_are_told_apart_and_one_is_deleted(run, wire):
    for cost in (1, 80):
        wire.client().build("m", RASH | {"features": [RASH["features"][0] | {"cost": cost}]})
    shown = run("diff m live 2").stdout
    for line in (
        r"About [\d.]+% of cases get another decision\.",
        "problem / features / rash / cost +1 +80",
        "total +16 +50",
        "ask rash +decide well +at the start",
        "decide sick +decide well +rash: yes",
    ):
        assert re.search(f"(?m)^{line}$", shown), shown
    assert run("diff m 1 1").stdout == "They ask the same questions, and decide alike.\n"

    assert "live" in run("delete m 1", status=1).stderr
    run("delete m live", status=2)
    run("delete m 2")
    assert [version["version"] for version in run("models m --json")] == [1]


def test_keys_are_made_listed_and_revoked(run, wire):
    secret = run("keys create kiosk --model m --days 2").stdout.strip()
    wire.client().build("m", RASH)
    assert run("ask m -a rash=yes --json", key=secret)["decision"] == "sick"
    assert "may not read the report" in run("show m", key=secret).stdout
    run("keys list", status=4, key=secret)
    [key] = [key for key in run("keys list --json") if key["name"] == "kiosk"]
    assert secret not in run(f"keys revoke {secret}", status=1).output
    assert not any(secret in str(request.url) for request in wire.requests)
    run(f"keys revoke {key['id']}")
    run("models", status=4, key=secret)
    assert re.search("kiosk +classify +m +revoked", run("keys list").stdout)


def test_no_name_steers_the_terminal(run, folder):
    sly = "\x1b]0;x\x07\x1b[2J\x9b\r\n\u202e"
    text = json.dumps(RASH).replace("sick", json.dumps(f"sick{sly}")[1:-1])
    text = text.replace("rash", json.dumps(f"rash{sly}")[1:-1])
    Path("p.json").write_text(text.replace("yes", json.dumps(f"yes{sly}")[1:-1]))
    Path("bad.json").write_text(json.dumps(RASH | {sly: 1}))
    Path("t.json").write_text(
        json.dumps([{f"a{sly}": f"x{sly}x", "b": "p"}, {f"a{sly}": "y", "b": "q"}])
    )
    results = [
        run(f"build m p.json --description '{sly}'"),
        run("build m bad.json", status=1),
        run("ask m", typed="/why\n2\n"),
        run("init t.json -o -"),
        run("models m"),
        *(run(f"show m --tree {form}") for form in ("key", "table", "dot", "mermaid", "json")),
    ]
    for result in results:
        shown = result.output_bytes.decode().replace("\x1b[1m", "").replace("\x1b[0m", "")
        assert not re.search("[\x1b\x07\x9b\u202e]|\r(?!\n)", shown), shown
    assert r"sick\x1b]0;x" in results[0].stdout


def test_figures_keep_their_size_and_their_doubt():
    values = (0, 0.36549, 16.0, 9.99996, 1234567.8, -0.00001234, 250)
    assert list(map(amount, values)) == [
        "0",
        "0.3655",
        "16",
        "10",
        "1,234,568",
        "-1.234e-05",
        "250",
    ]
    assert list(map(percent, (0, 1e-9, 0.9999, 1))) == ["0.0%", "<0.1%", ">99.9%", "100.0%"]
