"""Which service to call, and with which key."""

import os
import re
from ipaddress import ip_address
from pathlib import Path

import httpx

from asknext.client.errors import NotConfigured


def find_url(given: str | None) -> httpx.URL:
    usual = f"http://127.0.0.1:{os.environ.get('ASKNEXT_PORT') or 8000}"
    # The address is not repeated, since it could hold a password.
    unusable = NotConfigured(
        "invalid_url",
        "The service's address must look like http://127.0.0.1:8000 or https://host/path, "
        "with no password or query. Check --url and ASKNEXT_URL.",
    )
    try:
        url = httpx.URL(given or os.environ.get("ASKNEXT_URL") or usual)
    except httpx.InvalidURL:
        raise unusable from None
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise unusable
    if url.userinfo or url.query or url.fragment:
        raise unusable
    return url


def is_local(url: httpx.URL) -> bool:
    try:
        address = ip_address(url.host)
    except ValueError:
        return url.host == "localhost"
    return address.is_loopback or address.is_unspecified


def find_key(given: str | None, url: httpx.URL, data_dir: str | Path | None) -> str:
    key = given if given is not None else os.environ.get("ASKNEXT_KEY") or _local_key(url, data_dir)
    # Otherwise httpx would refuse the header, and quote the key in its error.
    if not re.fullmatch("[!-~]+", key.strip()):
        detail = "The key must be ASCII letters, digits and punctuation, without spaces."
        raise NotConfigured("invalid_key", detail)
    return key.strip()


def _local_key(url: httpx.URL, data_dir: str | Path | None) -> str:
    """The admin key of the service on this machine, which no other machine may be sent."""
    if not is_local(url):
        detail = f"Set ASKNEXT_KEY to a key for {url.host}. This machine's admin key stays here."
        raise NotConfigured("no_key", detail)
    if key := os.environ.get("ASKNEXT_ADMIN_KEY"):
        return key
    file = Path(data_dir or os.environ.get("ASKNEXT_DATA_DIR") or "asknext-data", "admin.key")
    try:
        return file.read_text(errors="replace")
    except OSError as error:
        detail = (
            f"There is no key: cannot read {file} ({error.strerror}). Set ASKNEXT_KEY, "
            "or name the service's data folder with --data-dir or ASKNEXT_DATA_DIR."
        )
        raise NotConfigured("no_key", detail) from None
