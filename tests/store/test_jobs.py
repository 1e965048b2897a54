from concurrent.futures import ThreadPoolExecutor

import pytest

from asknext.store import blobs, jobs
from asknext.store.refusals import QueueFull


@pytest.fixture
def job(queue, key_id):
    return queue.submit(jobs.NewJob("upload", key_id, {}), [b"file"])


def test_one_of_many_workers_gets_the_job(database, job):
    def claim(_):
        with database.write() as connection:
            return jobs.claim(connection, job["id"], 10) is not None

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(claim, range(8))) == 1


def test_a_worker_presumed_dead_can_change_nothing(database, job):
    with database.write() as connection:
        jobs.claim(connection, job["id"], -1)
        [stale] = jobs.expired(connection)
        jobs.requeue(connection, stale, counted=True)
        current = jobs.claim(connection, job["id"], 10)
        with pytest.raises(jobs.Superseded):
            jobs.renew(connection, stale, 10, jobs.STARTING)
        jobs.succeed(connection, stale, {})
        jobs.fail(connection, stale, {})
        jobs.requeue(connection, stale, counted=False)
        assert jobs.get(connection, job["id"]) == current
        assert jobs.expired(connection) == []


def test_a_cancelled_job_is_never_claimed_and_its_input_is_dropped(database, job):
    with database.write() as connection:
        jobs.cancel(connection, job["id"], job["key_id"])
        assert jobs.claim(connection, job["id"], 10) is None
        assert blobs.read(connection, job["blob_id"]) is None


@pytest.mark.settings(max_queued=3)
def test_simultaneous_submissions_keep_to_the_limit(queue, key_id):
    def accepted(_):
        try:
            return bool(queue.submit(jobs.NewJob("upload", key_id, {}), [b"file"]))
        except QueueFull:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(accepted, range(8))) == 3
