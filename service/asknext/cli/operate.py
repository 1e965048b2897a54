"""The commands that run the service and look after its database."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from asknext.errors import Refusal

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
    from asknext.server.prepare import open_queue
    from asknext.server.web import reserve_port

    with _configured(options) as settings, reserve_port(settings) as listener:
        queue = open_queue(settings)
        click.echo(LOADING)
        from asknext.server.serve import serve as run

        run(queue, listener, worker=not no_worker, example=example)


@click.command()
@data_dir_option
def worker(**options: Any) -> None:
    """Migrate, then run builds and other jobs."""
    from asknext.server.prepare import open_queue

    with _configured(options) as settings:
        queue = open_queue(settings)
        click.echo(LOADING)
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


COMMANDS = (serve, worker, migrate)
