import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import forkserver

import psutil
import pytest
from sqlalchemy import event

from asknext.jobs.runner import KINDS
from asknext.jobs.worker import sweep
from asknext.store import jobs
from tests.client import eventually
from tests.jobs.tasks import Scripted


@pytest.fixture
def submit(queue, key_id, monkeypatch):
    monkeypatch.setitem(KINDS, "scripted", Scripted)

    def submit(behaviour, **options):
        job = jobs.NewJob("scripted", key_id, {"behaviour": behaviour, **options})
        return queue.submit(job, [b"private"])["id"]

    return submit


@pytest.fixture
def row(database):
    def row(job_id):
        with database.read() as connection:
            return jobs.get(connection, job_id)

    return row


@pytest.fixture
def run(submit, runner, row):
    def run(behaviour, **options):
        job_id = submit(behaviour, **options)
        runner.run(job_id)
        return row(job_id)

    return run


@pytest.fixture
def hanging(submit, runner, row):
    """A running job's id, its process, and the future of its run."""
    job_id = submit("hang")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(runner.run, job_id)
        pid = eventually(lambda: row(job_id)["progress"]["best_cost"])
        yield job_id, psutil.Process(pid), running
        runner.stopping.set()


@pytest.mark.settings(job_memory="64MiB")
def test_a_task_may_use_the_memory_that_it_is_told_is_left(run):
    assert 32 * 2**20 < run("use_what_is_left")["result"]["facts"] < 64 * 2**20


@pytest.mark.settings(job_memory="64MiB")
def test_running_out_of_memory_fails_that_job_alone(run):
    error = run("use_too_much")["error"]
    assert error["code"] == "out_of_memory"
    assert "64 MiB" in error["detail"]
    assert run("use_what_is_left")["status"] == "succeeded"


@pytest.mark.settings(database_url=None)
def test_a_product_that_does_not_fit_the_disk_fails_that_job_alone(run, database):
    database.close()
    four_mib = "PRAGMA max_page_count = 1024"
    event.listen(database.engine, "connect", lambda connection, _: connection.execute(four_mib))
    job = run("succeed", size=2**23)
    assert (job["error"]["code"], job["attempts"]) == ("disk_full", 1)
    assert run("succeed", size=2**21)["status"] == "succeeded"


def test_a_refusal_keeps_its_pointers(run):
    faults = [{"pointer": "/problem/a~1b", "detail": "Nor that."}]
    assert run("refuse")["error"] == {"code": "no", "detail": "Not this.", "errors": faults}


def test_the_text_of_an_unexpected_error_is_not_shown(run):
    job = run("break_down")
    assert (job["status"], job["error"]["code"]) == ("failed", "internal_error")
    assert "private" not in str(job)


def test_waiting_for_a_new_fork_server_is_not_the_jobs_time(run, monkeypatch):
    run("succeed")
    connect = forkserver.connect_to_new_process

    def slowly(descriptors):
        time.sleep(2)
        return connect(descriptors)

    monkeypatch.setattr(forkserver, "connect_to_new_process", slowly)
    assert run("read_the_clock", seconds=2)["result"]["facts"] < 2


def test_an_overrun_is_stopped(run):
    assert run("hang", seconds=0.2)["error"]["code"] == "timed_out"


@pytest.mark.settings(max_attempts=2)
def test_a_job_that_keeps_dying_is_given_up(run, runner, row):
    job = run("die")
    assert (job["status"], job["attempts"]) == ("queued", 1)
    runner.run(job["id"])
    assert row(job["id"])["error"]["code"] == "too_many_attempts"


def test_cancelling_kills_the_process(hanging, database, row):
    job_id, process, running = hanging
    with database.write() as connection:
        jobs.cancel(connection, job_id, jobs.get(connection, job_id)["key_id"])
    running.result(30)
    assert not process.is_running()
    assert row(job_id)["status"] == "cancelled"


def test_shutdown_hands_the_job_back_uncounted(hanging, runner, row):
    job_id, process, running = hanging
    runner.stopping.set()
    running.result(30)
    assert not process.is_running()
    assert (row(job_id)["status"], row(job_id)["attempts"]) == ("queued", 0)


def test_a_running_job_keeps_its_lease(hanging, queue, runner, row):
    job_id, *_ = hanging
    before = row(job_id)["lease_until"]
    eventually(lambda: row(job_id)["lease_until"] > before)
    sweep(queue, runner)
    assert row(job_id)["status"] == "running"


def test_the_sweep_sends_one_message_for_a_job_whose_worker_died(submit, queue, runner, row):
    job_id = submit("hang")
    huey = queue.consumer(runner.run).huey
    assert huey.dequeue().args == (job_id,)
    with queue.database.write() as connection:
        jobs.claim(connection, job_id, -1)
    sweep(queue, runner)
    sweep(queue, runner)
    assert (row(job_id)["status"], row(job_id)["attempts"]) == ("queued", 1)
    assert [message.args for message in huey.pending()] == [(job_id,)]
