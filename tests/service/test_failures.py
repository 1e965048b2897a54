import signal
import time

import pytest

from asknext.store import jobs
from tests.client import eventually, glucose_csv, noisy_tests

pytestmark = pytest.mark.service
# For what only processes and signals decide, so a second database would add nothing.
once = pytest.mark.settings(database_url=None)


def start_long_build(api, seconds=60):
    method = {"name": "lookahead", "steps": 20, "time_limit": seconds}
    build = api.submit("long", problem=noisy_tests(60, classes=8), method=method)

    def computing():
        job = api.fetch(f"/v1/builds/{build}")
        assert job["finished_at"] is None, job
        return job["progress"]["stage"] not in ("queued", "starting")

    eventually(computing)
    return build


@pytest.mark.parametrize(
    "how", ["term", pytest.param("ctrl-c", marks=once), pytest.param("term to all", marks=once)]
)
def test_stopping_leaves_no_process_and_hands_the_build_back(start, database, how):
    service = start("serve")
    build = start_long_build(service.client())
    if how == "term":
        service.process.terminate()
    else:
        service.signal_all(signal.SIGINT if how == "ctrl-c" else signal.SIGTERM)
    assert service.process.wait(30) == 0
    assert service.processes() == []
    assert "Traceback" not in service.log.read_text()
    assert "error" not in [event["level"] for event in service.events()]
    with database.read() as connection:
        job = jobs.get(connection, build)
    assert (job["status"], job["attempts"]) == ("queued", 0)


@once
def test_ctrl_c_held_down_from_the_first_moment_stops_it_cleanly(start):
    service = start("serve", "--no-worker")
    service.said("serving at")
    for _ in range(50):
        service.signal_all(signal.SIGINT)
        time.sleep(0.001)
    # One that comes while Python is already exiting ends it as usual.
    assert service.process.wait(30) in (0, -signal.SIGINT)
    assert service.processes() == []
    assert [event for event in service.events() if event["level"] != "info"] == []


@once
def test_killing_the_supervisor_leaves_no_process(start):
    service = start("serve")
    start_long_build(service.client())
    service.process.kill()
    eventually(lambda: not service.processes(), 30)


def test_killing_everything_loses_nothing(start):
    service = start("serve", job_slots=1, lease_seconds=2)
    api = service.client()
    api.build(), api.build()
    interrupted = start_long_build(api, seconds=4)
    waiting = [api.submit() for _ in range(5)]
    service.kill()

    api = start("serve").client()
    assert sorted(api.wait(build)["version"] for build in waiting) == [3, 4, 5, 6, 7]
    redone = api.wait(interrupted)
    assert (redone["version"], redone["attempts"]) == (1, 2)
    for version in range(1, 8):
        assert api.classify(version=version, answers={"rash": "yes"}).json()["decision"] == "sick"


@once
def test_a_killed_worker_is_replaced_and_its_children_end(start):
    service = start("serve")
    api = service.client()
    start_long_build(api)
    [tracker] = [p for p in service.processes() if "resource_tracker" in " ".join(p.cmdline())]
    worker = tracker.parent()
    orphans = set(worker.children(recursive=True))
    worker.kill()
    assert api.build() == 1
    eventually(lambda: not orphans & set(service.processes()), 30)


@once
def test_a_long_build_blocks_no_small_one_and_can_be_cancelled(start):
    service = start("serve")
    api = service.client()
    build = start_long_build(api)
    assert api.build() == 1
    assert api.post(f"/v1/builds/{build}/cancel").json()["status"] == "cancelled"
    service.said(f"{build} .* was cancelled")
    assert api.fetch("/v1/models/long/versions")["items"] == []


@once
def test_a_job_past_the_memory_limit_fails_alone(start):
    api = start("serve", job_memory="200MiB").client()
    upload = api.post("/v1/datasets", content=glucose_csv(4_500_000)).json()
    error = api.wait(upload["id"], "jobs")["error"]
    assert "ASKNEXT_JOB_MEMORY" in error["detail"]
    assert api.build() == 1


def test_a_build_past_the_memory_limit_fails_alone(start):
    api = start("serve", job_memory="24MiB", job_threads=1).client()
    beside = api.submit()
    problem = noisy_tests(2000, classes=100)
    error = api.wait(api.submit("large", problem=problem))["error"]
    assert error["code"] == "out_of_memory"
    assert "24 MiB" in error["detail"]
    assert (api.wait(beside)["version"], api.build()) == (1, 2)
