"""The commands that run the service and look after its database."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from asknext.errors import Refusal
from asknext.loading import loading

if TYPE_CHECKING:
    from asknext.settings import Settings

LOADING = "Loading the search kernels. A first start compiles them, which can take a minute."

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Holds the SQLite database and the generated key.  [default: asknext-data]",
)


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="0 takes a free one.  [default: 8000]")
@data_dir_option
@click.option("--workers", type=click.IntRange(1), help="Web processes.  [default: 2]")
@click.option("--no-worker", is_flag=True, help="Leave the jobs to `asknext worker`.")
@click.option("--example", is_flag=True, help="Build the model `triage` if there is none.")
def serve(no_worker: bool, example: bool, **options: Any) -> None:
    """Migrate, then run the API and a worker."""
    with loading():
        from asknext.server.prepare import open_queue
        from asknext.server.web import reserve_port

    with _configured(options) as settings, reserve_port(settings) as listener:
        queue = open_queue(settings)
        click.echo(LOADING)
        with loading():
            from asknext.server.serve import serve as run

        run(queue, listener, worker=not no_worker, example=example)


@click.command()
@data_dir_option
def worker(**options: Any) -> None:
    """Migrate, then run builds and other jobs."""
    with loading():
        from asknext.server.prepare import open_queue

    with _configured(options) as settings:
        queue = open_queue(settings)
        click.echo(LOADING)
        with loading():
            from asknext.jobs.worker import work

        work(queue, lambda: click.echo("The worker is ready. Ctrl-C stops it."))


@click.command()
@data_dir_option
def migrate(**options: Any) -> None:
    """Create the database's tables, or bring them up to date."""
    from asknext.server.prepare import open_queue

    with _configured(options) as settings:
        open_queue(settings).close()
    click.echo("The database is up to date.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@data_dir_option
def backup(file: Path, **options: Any) -> None:
    """Write the whole database to a new FILE, or with - to standard output.

    The service may go on running. The file holds every dataset and case, so keep it private.
    """
    from asknext.server.files import private_file
    from asknext.store.backup import back_up, no_database
    from asknext.store.database import SQLITE_FILE, Database

    piped = str(file) == "-"
    if piped and sys.stdout.isatty():
        raise click.UsageError("A backup is not text. Name a file, or redirect the output.")
    if not piped and file.exists():
        raise click.ClickException(f"{file} exists already. Choose another name.")
    if not file.parent.is_dir():
        raise click.ClickException(f"There is no folder {file.parent}.")
    with _configured(options) as settings:
        if settings.database_url is None and not (settings.data_dir / SQLITE_FILE).exists():
            raise no_database()
        target = click.open_file("-", "wb") if piped else private_file(file)
        with closing(Database(settings)) as database, target as output:
            rows = back_up(database, output)
            output.flush()
    click.echo(f"Backed up {rows:,} rows.", err=True)


@click.command()
@click.argument("file", type=click.File("rb"))
@data_dir_option
def restore(file: IO[bytes], **options: Any) -> None:
    """Fill an empty database from a backup FILE, or with - from standard input.

    The backup may come from the other kind of database, or from an earlier asknext.
    """
    from asknext.store import backup
    from asknext.store.database import Database

    with _configured(options) as settings, closing(Database(settings)) as database:
        rows = backup.restore(database, file)
    click.echo(f"Restored {rows:,} rows.")
    click.echo("The keys of that time work again. For a new admin key, set ASKNEXT_ADMIN_KEY.")


@contextmanager
def _configured(options: dict[str, Any]) -> Iterator["Settings"]:
    """Also turns what an operator can put right into a message without a traceback."""
    from pydantic import ValidationError
    from sqlalchemy.exc import DBAPIError

    from asknext.logs import start_logging
    from asknext.settings import Settings

    try:
        settings = Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        faults = (f"ASKNEXT_{str(e['loc'][0]).upper()}: {e['msg']}." for e in error.errors())
        raise click.ClickException(" ".join(faults)) from None
    start_logging(settings.log_level, settings.log_format)
    try:
        yield settings
    except (Refusal, OSError) as error:
        raise click.ClickException(str(error)) from None
    except DBAPIError as error:
        raise click.ClickException(f"Cannot use the database: {error.orig}") from None


COMMANDS = (serve, worker, migrate, backup, restore)
