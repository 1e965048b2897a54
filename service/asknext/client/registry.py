"""Models, their versions and their aliases."""

# mypy: warn-return-any=False

from collections.abc import Iterator, Sequence

from asknext.client.session import File, Resource, given, opened, path
from asknext.client.shapes import Alias, Json, Model, Version, VersionSummary


class Models(Resource):
    def get(self, model: str) -> Model:
        return self._session.get(path("models", model))

    def list(self, search: str | None = None, tags: Sequence[str] = ()) -> Iterator[Model]:
        """A tag is `name` or `name=value`."""
        return self._session.pages(path("models"), q=search, tag=tags)


class Versions(Resource):
    """`version` is a number or an alias."""

    def get(self, model: str, version: int | str = "live") -> Version:
        return self._session.get(path("models", model, "versions", version))

    def tree(
        self,
        model: str,
        version: int | str = "live",
        format: str = "json",
        *,
        depth: int | None = None,
        node: int | None = None,
    ) -> bytes:
        where = path("models", model, "versions", version, "tree")
        query = {"format": format, "depth": depth, "node": node}
        return self._session.send("GET", where, query=query).content

    def diff(self, model: str, version: int | str, against: int | str) -> Json:
        where = path("models", model, "versions", version, "diff")
        return self._session.get(where, against=against)

    def export(self, model: str, version: int | str = "live") -> bytes:
        """The whole version as one file, with data derived from any training rows."""
        return self._session.send(
            "GET", path("models", model, "versions", version, "export")
        ).content

    def import_(self, model: str, file: File, *, alias: str | None = None) -> Version:
        where = path("models", model, "imports")
        with opened(file) as content:
            return self._session.json("POST", where, file=content, query={"alias": alias})

    def delete(self, model: str, version: int) -> None:
        self._session.send("DELETE", path("models", model, "versions", version))

    def list(
        self, model: str, search: str | None = None, tags: Sequence[str] = ()
    ) -> Iterator[VersionSummary]:
        return self._session.pages(path("models", model, "versions"), q=search, tag=tags)


class Aliases(Resource):
    """With `if_version`, a change raises Conflict unless the alias still points at that number."""

    def set(
        self, model: str, version: int, alias: str = "live", *, if_version: int | None = None
    ) -> Alias:
        body = given({"version": version, "if_version": if_version})
        return self._session.json("PUT", path("models", model, "aliases", alias), body)

    def rollback(self, model: str, alias: str = "live", *, if_version: int | None = None) -> Alias:
        where = path("models", model, "aliases", alias, "rollback")
        return self._session.post_once(where, given({"if_version": if_version}))

    def delete(self, model: str, alias: str, *, if_version: int | None = None) -> None:
        where = path("models", model, "aliases", alias)
        self._session.send("DELETE", where, query={"if_version": if_version})

    def history(self, model: str, alias: str = "live") -> Iterator[Json]:
        return self._session.pages(path("models", model, "aliases", alias, "history"))
