"""Requests, their errors and their retries."""

import json
import random
import ssl
import uuid
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from time import sleep
from typing import Any, BinaryIO
from urllib.parse import quote

import httpx

from asknext.client.access import is_local
from asknext.client.errors import ERROR_OF_STATUS, AsknextError, Invalid, NotFound, Unreachable

FIRST_PAUSE, LONGEST_PAUSE, LONGEST_RETRY_AFTER = 0.25, 8.0, 60.0
CONNECT_SECONDS = 5.0
PAGE = 1000
PIECE = 2**20

File = str | Path | bytes | BinaryIO
Content = bytes | Iterable[bytes]


def path(*segments: str | int) -> str:
    """A name stays one segment, whatever it holds."""
    for segment in map(str, segments):
        # No quoting protects these: they would lead to another operation.
        if segment in ("", ".", "..") or "/" in segment:
            raise NotFound("not_found", f"Nothing can have the name {segment!r}.")
    return "/v1/" + "/".join(quote(str(part), safe="", errors="replace") for part in segments)


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


@contextmanager
def opened(file: File) -> Iterator[Content]:
    """httpx asks the system for a stream's length, which is wrong for a pipe or a gzip stream."""
    if isinstance(file, bytes):
        yield file
    elif isinstance(file, str | Path):
        with Path(file).open("rb") as stream:
            yield stream if Path(file).is_file() else _pieces(stream)
    else:
        yield _pieces(file)


def _pieces(stream: BinaryIO) -> Iterator[bytes]:
    while piece := stream.read(PIECE):
        yield piece


class Session:
    def __init__(
        self,
        url: httpx.URL,
        key: str,
        timeout: float,
        retries: int,
        transport: httpx.BaseTransport | None,
    ) -> None:
        self.retries = retries
        self.http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"},
            timeout=httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            transport=transport,
            # A proxy named in the environment would be handed this machine's key.
            trust_env=not is_local(url),
            verify=_certificates(url),
        )

    def get(self, path: str, **query: Any) -> Any:
        return self.json("GET", path, query=query)

    def pages(self, path: str, **query: Any) -> Iterator[Any]:
        """Every item of a list. A page is fetched when it is reached."""
        query = {"limit": PAGE} | query
        while True:
            page = self.get(path, **query)
            yield from page["items"]
            if page["next"] is None:
                return
            query["cursor"] = page["next"]

    def post_once(self, path: str, body: Any, idempotency_key: str | None = None) -> Any:
        """Only for an operation that takes an Idempotency-Key, which makes it safe to repeat."""
        headers = {"Idempotency-Key": idempotency_key or uuid.uuid4().hex}
        return self.json("POST", path, body, headers=headers, repeatable=True)

    def json(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        response = self.send(method, path, body, **options)
        try:
            return response.json()
        except ValueError:
            raise _unexpected(response) from None

    def send(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        file: Content | None = None,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        repeatable: bool = False,
        retries: int | None = None,
    ) -> httpx.Response:
        content_type = "application/json" if file is None else "application/octet-stream"
        request = self.http.build_request(
            method,
            path,
            content=file if body is None else _encoded(body),
            params=given(query or {}),
            headers={"Content-Type": content_type, **(headers or {})},
        )
        retries = self.retries if retries is None else retries
        for attempt in range(retries if repeatable or method == "GET" else 0):
            try:
                return self._once(request)
            except Unreachable as error:
                pause = _retry_after(error)
                if pause > LONGEST_RETRY_AFTER:
                    raise
            # The spread keeps callers who failed together from coming back together.
            backoff = min(FIRST_PAUSE * 2**attempt, LONGEST_PAUSE) * random.uniform(0.5, 1)
            sleep(max(pause, backoff))
        return self._once(request)

    def _once(self, request: httpx.Request) -> httpx.Response:
        try:
            return self.http.send(request).raise_for_status()
        except httpx.HTTPStatusError as error:
            raise _refusal(error.response) from error
        except httpx.RequestError as error:
            detail = (
                f"No answer from {self.http.base_url} ({str(error) or type(error).__name__}). "
                "Check the address, and that `asknext serve` is running."
            )
            raise Unreachable("unreachable", detail) from error


class Resource:
    def __init__(self, session: Session) -> None:
        self._session = session


def _certificates(url: httpx.URL) -> ssl.SSLContext:
    if url.scheme == "https":
        return httpx.create_ssl_context()
    # Loading them takes longer than most requests do. This context trusts none.
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _encoded(body: Any) -> bytes:
    """NaN goes as it is, since the service refuses it and names its place."""
    try:
        return json.dumps(body, separators=(",", ":"), default=_plain).encode()
    except ValueError as error:
        raise Invalid("invalid_request", f"The request cannot be sent as JSON: {error}.") from None


def _plain(value: Any) -> Any:
    """Other mappings, sets, NumPy's scalars and arrays, and numbers such as Decimal."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__float__"):
        return float(value)
    raise ValueError(f"it holds a {type(value).__name__}")


def _refusal(response: httpx.Response) -> AsknextError:
    status = response.status_code
    try:
        return ERROR_OF_STATUS.get(status, AsknextError).of(response.json(), status)
    except (ValueError, KeyError, TypeError):
        return _unexpected(response)


def _unexpected(response: httpx.Response) -> AsknextError:
    status = response.status_code
    detail = (
        f"{response.url.netloc.decode()} answered {status} {response.reason_phrase}, and not as "
        "asknext does. Check the address, and any proxy on the way."
    )
    return ERROR_OF_STATUS.get(status, AsknextError)("unexpected_reply", detail, status=status)


def _retry_after(error: Unreachable) -> float:
    if not isinstance(error.__cause__, httpx.HTTPStatusError):
        return 0
    header = error.__cause__.response.headers.get("Retry-After", "0")
    if header.isdecimal():
        return float(header)
    try:
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
