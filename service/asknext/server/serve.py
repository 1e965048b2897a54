"""The whole service on one machine."""

import shlex
import socket
import sys
from collections.abc import Callable

import click

from asknext.api.app import create_app
from asknext.jobs.example import EXAMPLE_MODEL, submit_example_if_new
from asknext.jobs.queue import Queue
from asknext.jobs.worker import work
from asknext.loading import loading
from asknext.server.prepare import AdminKey, ensure_admin_key
from asknext.server.supervisor import Supervisor
from asknext.server.web import Gunicorn, address_of
from asknext.store import jobs, sign_in
from asknext.store.migrate import starting_alone

WATCH_EVERY_SECONDS = 0.5
EXAMPLE_POLL_SECONDS = 0.05
EXAMPLE_POLLS = 100


def serve(queue: Queue, listener: socket.socket, *, worker: bool, example: bool) -> None:
    settings = queue.settings
    key = ensure_admin_key(queue.database, settings)
    with starting_alone(queue.database):
        example_build = submit_example_if_new(queue, key.id) if example else None
    with loading():
        app = create_app(queue)
    queue.close()

    def run_worker(on_ready: Callable[[], None]) -> None:
        listener.close()
        work(queue, on_ready)

    def run_web(on_ready: Callable[[], None]) -> None:
        Gunicorn(app, settings, listener, on_ready, app.extensions["tally"].take_own_row).run()

    with Supervisor() as supervisor:
        if worker:
            supervisor.start("worker", run_worker)
            if example_build is not None:
                _await_briefly(queue, example_build, supervisor)
        supervisor.start("web server", run_web)
        address = address_of(listener)
        # Others may read a deployment's log within the minutes for which the link works.
        link = _sign_in_link(queue, address, key) if example or sys.stdout.isatty() else []
        click.echo("\n".join([_greeting(address, key, example), *link]))
        while True:
            supervisor.watch(WATCH_EVERY_SECONDS)


def _await_briefly(queue: Queue, job_id: str, supervisor: Supervisor) -> None:
    """So that the request in the greeting works at once, unless other builds are ahead."""
    for _ in range(EXAMPLE_POLLS):
        with queue.database.read() as connection:
            finished = jobs.get(connection, job_id)["finished_at"] is not None
        queue.close()
        if finished:
            return
        supervisor.watch(EXAMPLE_POLL_SECONDS)


def _sign_in_link(queue: Queue, address: str, key: AdminKey) -> list[str]:
    with queue.database.write() as connection:
        code = sign_in.issue(connection, key.id)
    queue.close()
    return [
        f"Open the console. This link signs you in once, within {sign_in.CODE_MINUTES} minutes:",
        f"  {address}/#code={code}",
    ]


def _greeting(address: str, key: AdminKey, example: bool) -> str:
    lines = [
        f"asknext is serving at {address} (API reference: {address}/docs). Ctrl-C stops it.",
        f"The admin key is in {key.file}"
        if key.file
        else "The admin key is the one last given in ASKNEXT_ADMIN_KEY.",
    ]
    if example:
        secret = f"$(cat {shlex.quote(str(key.file))})" if key.file else "$ASKNEXT_ADMIN_KEY"
        lines += [
            "Try the bundled example:",
            f"  curl {address}/v1/models/{EXAMPLE_MODEL}/classify \\",
            f'    -H "Authorization: Bearer {secret}" \\',
            """    -d '{"answers": {"fever": "yes"}}'""",
        ]
    return "\n".join(lines)
