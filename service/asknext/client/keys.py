"""API keys."""

# mypy: warn-return-any=False

from collections.abc import Iterator, Sequence

from asknext.client.session import Resource, given, path
from asknext.client.shapes import Key, NewKey, Role


class Keys(Resource):
    def create(
        self,
        name: str,
        role: Role = "classify",
        *,
        models: Sequence[str] | None = None,
        expires_in: int | None = None,
    ) -> NewKey:
        """No other reply has its `secret`. `expires_in` is in seconds."""
        body = {"name": name, "role": role, "models": models, "expires_in": expires_in}
        return self._session.json("POST", path("keys"), given(body))

    def revoke(self, key: str) -> None:
        """By its id."""
        self._session.send("DELETE", path("keys", key))

    def list(self) -> Iterator[Key]:
        return self._session.pages(path("keys"))
