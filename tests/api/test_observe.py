import json
import logging
import multiprocessing
import re

import pytest

from asknext.api.observe import operation_of
from asknext.api.tally import Tally
from asknext.logs import JsonLines, TextLines, WithoutRepeats, log
from tests.client import KEY, metrics_of


@pytest.fixture
def events(caplog):
    caplog.set_level(logging.INFO, "asknext")
    caplog.handler.setFormatter(JsonLines())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_every_reply_has_an_id_of_its_own(api):
    api.build()
    replies = [api.classify(), api.classify(), api.classify("none"), api.get("/"), api.get("/no")]
    ids = {reply.headers["x-request-id"] for reply in replies}
    assert len(ids) == len(replies)
    assert all(re.fullmatch("[0-9a-f]{24}", its_id) for its_id in ids)


def test_a_callers_id_is_kept_only_if_it_is_plain(api):
    def echoed(given):
        return api.get("/healthz", headers={"X-Request-Id": given}).headers["x-request-id"]

    for given in ("7", "0d1f-AB_c.d", "Root=1-67891233-abcdef", "x" * 128):
        assert echoed(given) == given
    for given in ("", "x" * 129, "a b", 'a"b', "a\n", "<b>", "=1+1", "\x1b[2J"):
        assert re.fullmatch("[0-9a-f]{24}", echoed(given))


def test_a_request_id_leads_to_the_end_of_its_job(events, api):
    api.headers["X-Request-Id"] = "mine"
    job = api.submit()
    api.run_job(job)
    queued, request, ended = events()
    assert (queued["request_id"], queued["job"]) == ("mine", job)
    assert (request["request_id"], request["status"]) == ("mine", 202)
    assert (request["method"], request["path"]) == ("POST", "/v1/models/m/builds")
    assert (ended["job"], ended["attempt"]) == (job, 1)
    assert "request_id" not in ended


def test_only_a_failed_classify_is_logged_by_default(events, api):
    api.build()
    before = len(events())
    api.classify(), api.get("/readyz"), api.get("/v1/metrics"), api.classify("none")
    [event] = events()[before:]
    assert (event["operation"], event["status"]) == ("classify_case", 404)


def test_the_debug_level_logs_every_request_but_nothing_private(caplog, events, request, settings):
    caplog.set_level(logging.DEBUG, "asknext")
    api = request.getfixturevalue("api")
    api.build()
    before = len(events())
    api.classify(answers={"rash": "yes"})
    api.classify(answers={"private": "private"})
    api.get("/v1/models?private=private")
    api.get("/v1/models/private")
    api.request("PRIVATE", "/private")
    api.get("/v1/models", headers={"Authorization": "Bearer private"})
    assert [event["status"] for event in events()[before:]] == [200, 422, 422, 404, 404, 401]
    assert not re.search(f"(?i)private|rash|{KEY}", caplog.text)


@pytest.mark.parametrize("lines", [JsonLines(), TextLines()])
def test_an_exception_is_logged_without_its_text(caplog, lines):
    caplog.handler.setFormatter(lines)
    answer = "private"
    try:
        raise KeyError(answer)
    except KeyError:
        logging.getLogger("library").exception("It broke")
    assert "KeyError" in caplog.text
    assert "raise KeyError(answer)" in caplog.text
    assert "private" not in caplog.text


def test_an_error_that_keeps_coming_is_logged_now_and_then():
    repeats = WithoutRepeats()

    def passes(message, created):
        record = log.makeRecord("asknext", logging.ERROR, "", 0, message, (), None)
        record.created = created
        return repeats.filter(record)

    moments = [("away", 0), ("away", 1), ("full", 2), ("away", 3), ("away", 11)]
    assert [passes(*moment) for moment in moments] == [True, False, True, False, True]


def test_metrics_count_requests_and_jobs(api):
    api.build(), api.submit()
    api.classify(), api.classify(), api.classify("none"), api.get("/nowhere")
    metrics = metrics_of(api)
    assert metrics["asknext_requests_total", "classify_case", "200"] == 2
    assert metrics["asknext_requests_total", "classify_case", "404"] == 1
    assert metrics["asknext_requests_total", "unmatched", "404"] == 1
    assert metrics["asknext_request_seconds_count", "classify_case"] == 3
    assert metrics["asknext_request_seconds_sum", "classify_case"] > 0
    builds = [metrics["asknext_jobs", "build", s] for s in ("queued", "running", "succeeded")]
    assert builds == [1, 0, 1]
    assert metrics["asknext_job_run_seconds", "build", "succeeded"] > 0
    assert metrics["asknext_oldest_queued_seconds",] > 0


def test_no_two_routes_share_a_label(app):
    labels = [operation_of(endpoint) for endpoint in app.view_functions]
    assert len(set(labels)) == len(labels)


def test_processes_that_count_at_once_lose_nothing():
    tally = Tally(["e"], 3)

    def count():
        tally.take_own_row()
        for _ in range(100_000):
            tally.add("e", "200", 0.5)

    children = [multiprocessing.get_context("fork").Process(target=count) for _ in range(3)]
    for child in children:
        child.start()
    for child in children:
        child.join()
    [counts] = tally.totals()
    assert (counts.by_status, counts.seconds) == ({200: 300_000}, 150_000)
    assert counts.at_most[-5:] == [0, 300_000, 300_000, 300_000, 300_000]
