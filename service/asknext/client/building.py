"""Builds, comparisons of methods, and evaluations."""

# mypy: warn-return-any=False

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict, Unpack

from asknext.client.jobs import Job
from asknext.client.session import Resource, given, path
from asknext.client.shapes import Build, Comparison, Evaluation, Json, Status


class Labels(TypedDict, total=False):
    description: str | None
    tags: Mapping[str, str] | None


class BuildOptions(Labels, total=False):
    dataset: str | None
    method: Mapping[str, Any] | None
    alias: str | None


class ComparisonOptions(Labels, total=False):
    dataset: str | None
    methods: Sequence[Mapping[str, Any]] | None
    time_limit: float | None


class Builds(Resource):
    def start(
        self,
        model: str,
        problem: Mapping[str, Any],
        /,
        *,
        idempotency_key: str | None = None,
        **options: Unpack[BuildOptions],
    ) -> Job[Build]:
        body = {"problem": problem} | given(options)
        state = self._session.post_once(path("models", model, "builds"), body, idempotency_key)
        return Job(self._session, "builds", state)

    def get(self, build: str) -> Job[Build]:
        return Job(self._session, "builds", self._session.get(path("builds", build)))

    def methods(self) -> Sequence[Json]:
        return self._session.get(path("methods"))["items"]

    def list(self, model: str | None = None, status: Status | None = None) -> Iterator[Build]:
        return self._session.pages(path("builds"), model=model, status=status)


class Comparisons(Resource):
    def start(
        self,
        model: str,
        problem: Mapping[str, Any],
        /,
        *,
        idempotency_key: str | None = None,
        **options: Unpack[ComparisonOptions],
    ) -> Job[Comparison]:
        """Builds with each of `methods`, or with all that suit. It moves no alias."""
        body = {"problem": problem} | given(options)
        state = self._session.post_once(path("models", model, "comparisons"), body, idempotency_key)
        return Job(self._session, "comparisons", state)

    def get(self, comparison: str) -> Job[Comparison]:
        return Job(self._session, "comparisons", self._session.get(path("comparisons", comparison)))


class Evaluations(Resource):
    def start(
        self,
        model: str,
        dataset: str,
        version: int | str = "live",
        *,
        against: int | str | None = None,
        against_model: str | None = None,
        target: str | None = None,
        weight: str | None = None,
        time_limit: float | None = None,
    ) -> Job[Evaluation]:
        other = given({"version": against, "model": against_model}) or None
        body = {"target": target, "weight": weight, "against": other, "time_limit": time_limit}
        where = path("models", model, "versions", version, "evaluations")
        state = self._session.post_once(where, {"dataset": dataset} | given(body))
        return Job(self._session, "evaluations", state)

    def get(self, evaluation: str) -> Job[Evaluation]:
        return Job(self._session, "evaluations", self._session.get(path("evaluations", evaluation)))

    def rows(self, evaluation: str) -> bytes:
        """Each row's decision and bill, as CSV."""
        return self._session.send("GET", path("evaluations", evaluation, "rows")).content
