import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cases import BLOOD, Case
from tests.client import GLUCOSE, glucose_csv
from tests.service.test_guides import END_OF_BLOCK, blocks

pytestmark = pytest.mark.service

GUIDE = "docs/integration.md"
BLOCKS_BEFORE_THE_RESTART = 2


@pytest.mark.settings(database_url=None)
def test_the_integration_guide_prints_what_it_shows(start, tmp_path):
    helpers, *commands = blocks(GUIDE, "sh")
    printed = []
    for part in commands[:BLOCKS_BEFORE_THE_RESTART], commands[BLOCKS_BEFORE_THE_RESTART:]:
        service = start("serve", "--example", admin_key="", data_dir="asknext-data")
        script = helpers + f"echo '{END_OF_BLOCK}'\n".join(part)
        script = script.replace("http://127.0.0.1:8000", service.said(r"serving at (\S+)")[1])
        shell = subprocess.run(
            ["bash", "-euc", script], cwd=tmp_path, capture_output=True, text=True, timeout=300
        )
        assert shell.returncode == 0, shell.stderr
        printed += shell.stdout.split(f"{END_OF_BLOCK}\n")
        service.kill()
    assert printed == blocks(GUIDE, "text")


def test_two_web_workers_keep_cases_pinned_lose_no_update_and_log_no_answer(start):
    service = start("serve", workers=2, log_level="debug")
    api = service.client()
    api.headers["Connection"] = "close"  # so that either worker may take each request
    api.build(problem=BLOOD)
    cases = [Case(api) for _ in range(12)]
    api.build(problem=GLUCOSE, dataset=api.upload(glucose_csv()), alias="live", method={"folds": 0})

    with ThreadPoolExecutor(6) as pool:
        sent = [pool.submit(c.send, answers={name: "yes"}) for c in cases for name in "abc"]
    assert {reply.result().json()["version"] for reply in sent} == {1}
    for case in cases:
        assert api.fetch(case.path)["answers"] == dict.fromkeys("abc", "yes")

    case = Case(api, reference="Ada-Secret", answers={"glucose": 123.456789})
    assert case.now["version"] == 2
    replies = [
        case.send(answers={"glucose": 98.7654321}),
        case.send(answers={"scan": "Secret-outcome"}),
        case.turn_out("Secret-class"),
        api.patch(case.path, content=b'{"answers": {"scan": "Secret-broken'),
        api.get("/v1/cases", params={"reference": "Ada-Secret"}),
        api.get("/v1/cases", params={"reference": "Ada-Secret", "status": "x"}),
        api.get("/v1/cases/Ada-Secret"),
        api.delete(case.path),
    ]
    assert [reply.status_code for reply in replies] == [200, 422, 422, 400, 200, 422, 404, 204]
    service.said("delete_case")
    written = service.log.read_text() + api.get("/v1/metrics").text + api.get("/v1/audit").text
    assert case.now["id"] in service.log.read_text()
    assert not any(secret in written for secret in ("Secret", "123.456789", "98.7654321"))
