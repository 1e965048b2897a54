"""Uploaded tables."""

# mypy: warn-return-any=False

from collections.abc import Iterator
from typing import Unpack

from asknext.client.jobs import Job, OnProgress
from asknext.client.session import File, Resource, opened, path
from asknext.client.shapes import Dataset, Json, UploadOptions


class Datasets(Resource):
    def upload(
        self, file: File, *, progress: OnProgress | None = None, **options: Unpack[UploadOptions]
    ) -> Dataset:
        """Streams the file, and waits until it has been read. Read the reply's `notes`."""
        query = {
            name: ",".join(map(str, value)) if isinstance(value, list | tuple) else value
            for name, value in options.items()
        }
        with opened(file) as content:
            reply = self._session.json("POST", path("datasets"), file=content, query=query)
        if "columns" in reply:
            return reply
        return self.get(Job(self._session, "jobs", reply).wait(progress)["dataset"])

    def get(self, dataset: str) -> Dataset:
        return self._session.get(path("datasets", dataset))

    def delete(self, dataset: str) -> Json:
        return self._session.json("DELETE", path("datasets", dataset))

    def list(self) -> Iterator[Json]:
        return self._session.pages(path("datasets"))
