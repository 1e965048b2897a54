"""The table that a command is given: a file to upload, or a dataset that is there already."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from asknext.cli.remote import INPUT, Command, pairs, progress_bar
from asknext.cli.terminal import counted, say

if TYPE_CHECKING:
    from asknext.client import Client
    from asknext.client.shapes import Dataset

# Of POST /v1/datasets; a test compares them.
READ_OPTIONS = (
    *("charset", "separator", "decimal", "sheet", "header_row"),
    *("skip_rows", "keep_rows", "missing", "not_missing", "spellings"),
)


def data_options(command: Command) -> Command:
    """The command takes them as one `table`."""

    @click.argument("data", type=INPUT, required=False)
    @click.option("--dataset", metavar="ID", help="An uploaded dataset, in place of DATA.")
    @click.option(
        "--read",
        multiple=True,
        callback=pairs,
        metavar="NAME=VALUE",
        help=f"How to read DATA, such as decimal=comma. Names: {', '.join(READ_OPTIONS)}.",
    )
    @wraps(command)
    def run(data: Path | None, dataset: str | None, read: dict[str, str], **others: Any) -> None:
        command(table=Table(data, dataset, read), **others)

    return run


class Table:
    def __init__(self, data: Path | None, dataset: str | None, read: dict[str, Any]) -> None:
        if data and dataset:
            raise click.UsageError("Give DATA or --dataset, but not both.")
        if read and not data:
            raise click.UsageError("--read says how to read DATA, and there is none.")
        if unknown := [name for name in read if name not in READ_OPTIONS]:
            allowed = ", ".join(READ_OPTIONS)
            raise click.UsageError(f"--read has no {unknown[0]!r}. It has {allowed}.")
        self.file, self.id, self.read = data, dataset, read
        self.uploaded: Dataset | None = None

    def require(self) -> None:
        if not self.file and not self.id:
            raise click.UsageError("Give a DATA file, or --dataset.")

    @contextmanager
    def offered(self, client: "Client") -> Iterator[None]:
        """Uploads the file, and takes it back if what it was uploaded for is refused."""
        if self.file:
            with progress_bar("Uploading") as progress:
                self.uploaded = client.datasets.upload(self.file, progress=progress, **self.read)
            self.id = self.uploaded["id"]
            size = (
                counted(self.uploaded["rows"], "row"),
                counted(len(self.uploaded["columns"]), "column"),
            )
            say(f"Read {' and '.join(size)} from {self.file}.", err=True)
            for note in self.uploaded["notes"]:
                say(f"Note: {note}", err=True)
            if self.uploaded["notes"]:
                say("Give such options as --read NAME=VALUE.", err=True)
        try:
            yield
        except BaseException:
            self.withdraw(client)
            raise

    def withdraw(self, client: "Client") -> None:
        from asknext.client import AsknextError

        if self.uploaded:
            try:
                client.datasets.delete(self.uploaded["id"])
            except AsknextError:
                say(f"The table stays on the service, for --dataset {self.id}.", err=True)
