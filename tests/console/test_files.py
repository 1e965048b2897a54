import posixpath
import re

from tests.client import refused

REFERENCE = re.compile(r'(?:from |url\(|src=|<link [^>]*href=)"([^"]+\.\w+)"')


def test_all_that_the_page_loads_is_served_with_its_policy_and_no_key(api):
    api.headers.pop("Authorization")
    paths, types = ["/"], set()
    for path in paths:
        response = api.get(path).raise_for_status()
        types.add(response.headers["content-type"].partition(";")[0])
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["cache-control"] == "no-cache"
        for name in REFERENCE.findall(response.text):
            found = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            paths += [] if found in paths else [found]
    assert types == {"text/html", "text/css", "text/javascript", "image/svg+xml", "font/woff2"}


def test_nothing_outside_the_static_folder_is_served(api):
    for path in ["/console/%2e%2e/__init__.py", "/console/css", "/console/a%00.js"]:
        refused(api.get(path), 404, "not_found")
