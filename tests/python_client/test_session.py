import pickle
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest

from asknext.client import (
    AsknextError,
    Client,
    Denied,
    Gone,
    Invalid,
    NotConfigured,
    NotFound,
    Unreachable,
    session,
)
from tests.client import GLUCOSE, RASH, glucose_csv

LOST = httpx.ReadError("the reply was lost")
NO_ITEMS = {"items": [], "next": None}


@pytest.fixture
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(session, "sleep", pauses.append)
    return pauses


def answering(*responses, url="http://127.0.0.1", key="k", **options):
    """A client that gets these replies, and the list of its requests."""
    requests, replies = [], iter(responses)
    transport = httpx.MockTransport(lambda request: requests.append(request) or next(replies))
    return Client(url, key, transport=transport, **options), requests


def test_importing_it_loads_none_of_the_service():
    program = "import sys, asknext.client; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "httpx" in loaded
    assert not loaded & {"numpy", "numba", "flask", "sqlalchemy", "pydantic", "marshmallow"}


def test_errors_have_a_type_a_code_and_pointers(client, wire):
    with pytest.raises(Invalid) as refusal:
        client.build("m", RASH | {"loss": {"default": -1}})
    error = pickle.loads(pickle.dumps(refusal.value))
    assert (error.status, error.code, str(error)) == (422, "invalid_request", error.detail)
    assert [fault.pointer for fault in error.errors] == ["/problem/loss/default"]

    with pytest.raises(Denied):
        wire.client("wrong").classify("m")
    client.build("m", RASH), client.build("m", RASH)
    client.versions.delete("m", 2)
    with pytest.raises(Gone):
        client.classify("m", version=2)


@pytest.mark.parametrize("name", ["..", ".", "", "m/versions", "m?limit=1", "m#", "%6d"])
def test_a_name_cannot_lead_to_another_operation(client, name):
    client.builds.start("m", RASH)
    with pytest.raises(NotFound):
        client.models.get(name)


def test_a_lost_reply_is_asked_for_again_only_where_that_is_safe(client, wire, pauses):
    wire.mishaps = [LOST, LOST]
    client.builds.start("m", RASH).wait()
    assert len(list(client.builds.list())) == 1
    wire.mishaps = [LOST]
    client.cases.open("m")
    wire.mishaps = [LOST]
    assert len(list(client.cases.list())) == 1
    wire.mishaps = [LOST]
    assert client.classify("m")["status"] == "ask"
    assert len(pauses) == 5

    for write in (
        lambda: client.keys.create("once"),
        lambda: client.aliases.set("m", 1, "next"),
        lambda: client.datasets.upload(b"a,b\n1,x\n2,y\n"),
    ):
        wire.mishaps, sent = [LOST], len(wire.requests)
        with pytest.raises(Unreachable):
            write()
        assert len(wire.requests) == sent + 1


def test_a_lost_reply_repeats_neither_a_rollback_nor_an_evaluation(client, wire, pauses):
    dataset = client.datasets.upload(glucose_csv())["id"]
    for _ in range(3):
        client.build("m", GLUCOSE, dataset=dataset, method={"name": "top_down"}, alias="live")
    wire.mishaps = [LOST]
    assert client.aliases.rollback("m")["version"] == 2
    wire.mishaps = [LOST]
    client.evaluations.start("m", dataset)
    assert len(client.request("GET", "/v1/evaluations").json()["items"]) == 1


def test_a_wait_outlasts_an_outage_that_a_read_does_not(client, wire, pauses):
    job = client.builds.start("m", RASH)
    wire.mishaps = [LOST] * 10
    assert job.wait()["version"] == 1
    wire.mishaps = [LOST] * 10
    with pytest.raises(Unreachable):
        job.refresh()


def test_retry_after_is_heeded_and_retries_end(pauses):
    def busy(retry_after):
        return httpx.Response(503, headers={"Retry-After": retry_after})

    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=50))
    client, _ = answering(busy("7"), busy(soon), busy("junk"), httpx.Response(200, json=NO_ITEMS))
    assert list(client.models.list()) == []
    assert pauses[0] == 7
    assert 20 < pauses[1] <= 50
    assert 0 < pauses[2] <= 1

    for replies, tries in (([busy("0")] * 9, 3), ([busy("3600")] * 9, 1)):
        client, requests = answering(*replies, retries=2)
        with pytest.raises(Unreachable):
            client.classify("m")
        assert len(requests) == tries


@pytest.mark.parametrize(
    "response",
    [
        httpx.Response(200, html="<h1>Another site</h1>"),
        httpx.Response(500, json=["not", "a", "problem"]),
        httpx.Response(302, headers={"Location": "http://elsewhere.invalid/"}),
    ],
)
def test_a_stranger_is_neither_believed_nor_followed(response):
    client, requests = answering(response)
    with pytest.raises(AsknextError, match="not as asknext does"):
        client.classify("m")
    assert len(requests) == 1


def test_lists_are_paged_as_they_are_read(client, wire, monkeypatch):
    monkeypatch.setattr(session, "PAGE", 2)
    for name in "abcde":
        client.builds.start(name, RASH)
    sent, models = len(wire.requests), client.models.list()
    assert (next(models)["name"], len(wire.requests) - sent) == ("a", 1)
    assert [model["name"] for model in models] == list("bcde")


def key_sent(url, **options):
    client, requests = answering(httpx.Response(200, json={}), url=url, key=None, **options)
    client.classify("m")
    return requests[0].headers["Authorization"].removeprefix("Bearer ")


def test_the_local_key_stays_on_this_machine(settings, monkeypatch):
    def assert_kept_from_others():
        for url in ("https://other.invalid", "http://127.0.0.1.invalid", "http://192.0.2.1"):
            with pytest.raises(NotConfigured, match="Set ASKNEXT_KEY"):
                key_sent(url, data_dir=settings.data_dir)

    with pytest.raises(NotConfigured, match=r"admin\.key"):
        key_sent("http://localhost", data_dir=settings.data_dir)
    settings.data_file("admin.key").write_text("generated\n")
    assert key_sent("http://[::1]:9", data_dir=settings.data_dir) == "generated"
    assert_kept_from_others()
    monkeypatch.setenv("ASKNEXT_ADMIN_KEY", "admin")
    assert key_sent("http://localhost", data_dir=settings.data_dir) == "admin"
    assert_kept_from_others()
    monkeypatch.setenv("ASKNEXT_KEY", "given")
    assert key_sent("http://localhost") == key_sent("https://other.invalid") == "given"


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("http://user:secret@127.0.0.1", "k"),
        ("http://127.0.0.1/?key=secret", "k"),
        ("127.0.0.1:8000", "k"),
        ("http://127.0.0.1:secret", "k"),
        ("http://127.0.0.1", "a\nsecret"),
        ("http://127.0.0.1", "sécret"),
    ],
)
def test_a_bad_address_or_key_is_refused_without_repeating_it(url, key):
    with pytest.raises(NotConfigured) as refusal:
        answering(url=url, key=key)
    assert "cret" not in repr(refusal.value)


def test_a_path_prefix_is_kept_and_another_address_is_refused():
    client, requests = answering(httpx.Response(200), url="http://127.0.0.1/asknext/")
    client.request("GET", "/v1/audit", limit=1)
    assert requests[0].url == "http://127.0.0.1/asknext/v1/audit?limit=1"
    with pytest.raises(ValueError, match="no other address"):
        client.request("GET", "http://elsewhere.invalid/")
