"""The client, and the calls that most programs need."""

# mypy: warn-return-any=False

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, Unpack, cast

import httpx

from asknext.client.access import find_key, find_url
from asknext.client.building import BuildOptions, Builds, Comparisons, Evaluations
from asknext.client.cases import Cases
from asknext.client.datasets import Datasets
from asknext.client.interview import Answer, Decision, Interview
from asknext.client.jobs import OnProgress
from asknext.client.keys import Keys
from asknext.client.registry import Aliases, Models, Versions
from asknext.client.session import Session, given, path
from asknext.client.shapes import Ask, ClassifyRequest, Step, Version


class Client:
    """Keeps its connections open, and may be shared between threads.

    `url` defaults to ASKNEXT_URL, and `key` to ASKNEXT_KEY. Only for a service on this machine,
    the key falls back on ASKNEXT_ADMIN_KEY, and then on the generated one in `data_dir`.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        data_dir: str | Path | None = None,
        timeout: float = 60,
        retries: int = 4,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        address = find_url(url)
        session = Session(address, find_key(key, address, data_dir), timeout, retries, transport)
        self._session = session
        self.datasets = Datasets(session)
        self.builds = Builds(session)
        self.comparisons = Comparisons(session)
        self.evaluations = Evaluations(session)
        self.models = Models(session)
        self.versions = Versions(session)
        self.aliases = Aliases(session)
        self.cases = Cases(session)
        self.keys = Keys(session)

    def decide(
        self, model: str, measure: Callable[[Ask], Answer], **known: Unpack[ClassifyRequest]
    ) -> Decision:
        """Calls `measure` once for each feature that is needed. It may return UNAVAILABLE."""
        interview = self.interview(model, **known)
        while ask := interview.step["ask"]:
            interview.answer(measure(ask))
        return interview.result

    def interview(self, model: str, **known: Unpack[ClassifyRequest]) -> Interview:
        """As `decide`, for a caller who runs the loop."""
        start = cast(ClassifyRequest, given(known))
        return Interview(lambda request: self.classify(model, **request), start)

    def classify(self, model: str, **known: Unpack[ClassifyRequest]) -> Step:
        where = path("models", model, "classify")
        return self._session.json("POST", where, given(known), repeatable=True)

    def build(
        self,
        model: str,
        problem: Mapping[str, Any],
        *,
        progress: OnProgress | None = None,
        **options: Unpack[BuildOptions],
    ) -> Version:
        """Starts a build, waits for it, and returns the new version with its report."""
        build = self.builds.start(model, problem, **options).wait(progress)
        assert build["version"] is not None
        return self.versions.get(model, build["version"])

    def request(self, method: str, path: str, body: Any = None, **query: Any) -> httpx.Response:
        """Any other operation, such as `request("GET", "/v1/audit")`, with the same errors."""
        if not path.startswith("/") or path.startswith("//"):
            raise ValueError("Give a path such as /v1/audit. The key goes to no other address.")
        return self._session.send(method, path, body, query=query)

    def close(self) -> None:
        self._session.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
