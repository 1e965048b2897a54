import re

import pytest

from asknext.api import classify
from tests.client import KEY, refused


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", f"Basic {KEY}", KEY])
def test_every_operation_under_v1_needs_the_key(api, app, header):
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/v1")]
    assert rules
    for rule in rules:
        [method] = rule.methods - {"HEAD", "OPTIONS"}
        path = re.sub("<.*?>", "x", rule.rule)
        response = api.request(method, path, headers={"Authorization": header})
        refused(response, 401, "unauthorized")
        assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/docs", "/docs/swagger-ui-bundle.js"])
def test_probes_and_the_reference_need_no_key(api, path):
    assert api.get(path, headers={"Authorization": ""}).status_code == 200


def test_unknown_paths_and_methods_are_problems_too(api):
    refused(api.get("/v1/nothing"), 404, "not_found")
    response = api.get("/v1/models/m/classify")
    refused(response, 405, "method_not_allowed")
    assert "POST" in response.headers["allow"]


def test_a_fault_is_logged_without_the_answers(api, monkeypatch, caplog):
    def read_request(document):
        raise KeyError(document)

    monkeypatch.setattr(classify, "read_request", read_request)
    response = api.classify(answers={"rash": "private"})
    refused(response, 500, "internal_error")
    assert "KeyError" in caplog.text
    assert "private" not in caplog.text + response.text


@pytest.mark.settings(database_url=None)
def test_an_unreachable_database_is_503_until_it_is_back(api, queue, settings):
    queue.close()
    away = settings.data_dir.rename(settings.data_dir.with_name("away"))
    for path in ("/readyz", "/v1/models"):
        refused(api.get(path), 503, "database_unavailable")
    assert api.get("/healthz").status_code == 200
    away.rename(settings.data_dir)
    assert api.get("/readyz").status_code == 200


def test_a_request_that_runs_out_of_memory_is_told_so(api, monkeypatch):
    monkeypatch.setattr(classify, "read_request", lambda _: bytes(2**60))
    refused(api.classify(), 503, "out_of_memory")
