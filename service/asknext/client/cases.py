"""Conversations that the service stores."""

# mypy: warn-return-any=False

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Unpack

from asknext.client.session import Resource, given, path
from asknext.client.shapes import Case, ClassifyRequest, Json


class Cases(Resource):
    def open(
        self,
        model: str,
        *,
        reference: str | None = None,
        idempotency_key: str | None = None,
        **known: Unpack[ClassifyRequest],
    ) -> Case:
        body = given({"model": model, "reference": reference, **known})
        return self._session.post_once(path("cases"), body, idempotency_key)

    def get(self, case: str) -> Case:
        return self._session.get(path("cases", case))

    def update(
        self,
        case: str,
        answers: Mapping[str, Any] | None = None,
        *,
        unavailable: Sequence[str] | None = None,
        available: Sequence[str] | None = None,
        if_revision: int | None = None,
    ) -> Case:
        """A new value corrects an answer, and None retracts it."""
        changes = {"answers": answers, "unavailable": unavailable, "available": available}
        body = given(changes | {"if_revision": if_revision})
        return self._session.json("PATCH", path("cases", case), body)

    def set_actual(self, case: str, actual: str) -> None:
        self._session.send("PUT", path("cases", case, "actual"), {"class": actual})

    def events(self, case: str) -> Iterator[Json]:
        return self._session.pages(path("cases", case, "events"))

    def delete(self, case: str) -> None:
        self._session.send("DELETE", path("cases", case))

    def list(
        self,
        model: str | None = None,
        *,
        status: Literal["ask", "decided"] | None = None,
        reference: str | None = None,
    ) -> Iterator[Json]:
        return self._session.pages(path("cases"), model=model, status=status, reference=reference)
