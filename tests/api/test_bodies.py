import pytest

from asknext.api.bodies import MAX_JSON_BYTES
from tests.client import refused

CLASSIFY = "/v1/models/m/classify"


def test_json_is_read_however_it_is_encoded_or_labelled(api):
    api.build()
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        body = '{"answers": {"rash": "yes"}}'.encode(encoding)
        response = api.post(CLASSIFY, content=body, headers={"Content-Type": "text/plain"})
        assert response.json()["decision"] == "sick"
    assert api.post(CLASSIFY).json()["ask"]["feature"] == "rash"


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b'{"answers":\n {,}}', "line 2, column 3"),
        (b'{"answers": {"rash": "no", "rash": "yes"}}', "'rash' is given twice"),
        (b'{"\\ud800": 1, "\\ud800": 2}', "twice"),
        (b'{"answers": {"\\ud800": 1}}', "surrogate"),
        (b'{"answers": {"rash": "\xff"}}', "UTF-8"),
        (b'{"version": 99999999999999999999}', "64 bits"),
        (b'{"version": ' + b"9" * 5000 + b"}", "64 bits"),
        (b"[" * 300 + b"]" * 300, "deep"),
        (b"[" * 500_000, "deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_json_is_explained(api, body, named):
    assert named in refused(api.post(CLASSIFY, content=body), 400, "unreadable_json")["detail"]


@pytest.mark.parametrize("path", [CLASSIFY, "/v1/models/m/builds"])
def test_json_that_is_no_object_is_wrong_content(api, path):
    for body in (b"[]", b"null", b"7", b"NaN"):
        assert api.post(path, content=body).status_code == 422


def test_the_size_limit_is_exact(api):
    at_limit = b"{}".ljust(MAX_JSON_BYTES)
    refused(api.post(CLASSIFY, content=at_limit), 404, "model_not_found")
    refused(api.post(CLASSIFY, content=at_limit + b" "), 413, "too_large")
