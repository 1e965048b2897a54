"""The port, and gunicorn serving on it."""

import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn import util
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger
from gunicorn.workers.gthread import ThreadWorker

from asknext.api.problems import refusal_by_server
from asknext.errors import Refusal
from asknext.settings import Settings
from asknext.signals import release_stop_signals, stop_signals_held

GRACEFUL_SECONDS = 10
DISCARD_SECONDS = 5
MAX_REQUEST_LINE = 8190  # the most that gunicorn allows
MALFORMED = "Refused a request that is not valid HTTP"


def reserve_port(settings: Settings) -> socket.socket:
    """Bound but not yet listening, so that callers are refused, not kept waiting, until then."""
    listener = socket.socket(socket.AF_INET6 if ":" in settings.host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((settings.host, settings.port))
    except OSError as error:
        listener.close()
        raise Refusal(
            "bad_address",
            f"Cannot listen on {settings.host} port {settings.port}: {error.strerror}. "
            "Choose another with --port or --host, or set ASKNEXT_PORT.",
        ) from None
    return listener


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _discard_refused_body(_worker: Any, request: Any, environ: Any, response: Any) -> None:
    """gunicorn would hang up on a long unread body, and its sender would never see the refusal."""
    if getattr(response, "status_code", 0) < 400:
        return
    deadline = time.monotonic() + DISCARD_SECONDS
    with suppress(OSError):
        environ["gunicorn.socket"].settimeout(DISCARD_SECONDS)
        while time.monotonic() < deadline and request.body.read(2**16):
            pass


def _write_error(client: socket.socket, status: int, _reason: str, detail: str) -> None:
    response = refusal_by_server(status, detail)
    head = f"HTTP/1.1 {response.status}\r\nConnection: close\r\n{response.headers}"
    util.write_nonblock(client, head.encode() + response.get_data())


class _Log(Logger):  # type: ignore[misc]
    """gunicorn's own lines go to our log, less what they quote of a request."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True

    def warning(self, msg: str, *args: Any, **kwargs: Any) -> None:
        # The rest is the line at fault, which may be a key or a query string.
        super().warning(MALFORMED if msg.startswith("Invalid request") else msg, *args, **kwargs)

    def exception(self, msg: str, *args: Any, **kwargs: Any) -> None:
        if msg.startswith("Error handling request"):
            msg, args = "Error handling a request", ()
        super().exception(msg, *args, **kwargs)


class _Arbiter(Arbiter):  # type: ignore[misc]
    def init_signals(self) -> None:
        super().init_signals()
        # gunicorn cuts requests short on Ctrl-C. The supervisor gets it too, and sends SIGTERM.
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    def spawn_worker(self) -> Any:
        with stop_signals_held():
            return super().spawn_worker()


class _Worker(ThreadWorker):  # type: ignore[misc]
    # gunicorn's own handler takes a lock that the code it interrupts may hold, and then hangs.
    handle_quit = ThreadWorker.handle_exit

    def init_signals(self) -> None:
        super().init_signals()
        release_stop_signals()

    def murder_pending(self) -> None:
        """Browsers open spare connections, and a stop need not wait for those to be used."""
        if not self.alive:
            for connection in self.pending_conns:
                connection.timeout = 0
        super().murder_pending()


class Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(
        self,
        app: Flask,
        settings: Settings,
        listener: socket.socket,
        on_ready: Callable[[], None],
        after_fork: Callable[[], None] = lambda: None,
    ) -> None:
        self._app = app
        self._options: dict[str, Any] = {
            # gunicorn closes the descriptor that it is given.
            "bind": f"fd://{os.dup(listener.fileno())}",
            "worker_class": _Worker,
            "workers": settings.workers,
            "threads": settings.threads,
            "graceful_timeout": GRACEFUL_SECONDS,
            # Longer than the idle time of common proxies and clients, so that they close first.
            "keepalive": 75,
            "limit_request_line": MAX_REQUEST_LINE,
            "loglevel": "warning",
            "logger_class": _Log,
            "post_fork": lambda _arbiter, _worker: after_fork(),
            "control_socket_disable": True,
            "post_request": _discard_refused_body,
            "when_ready": lambda _: on_ready(),
        }
        util.write_error = _write_error  # its own writes HTML, and no setting changes that
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app

    def run(self) -> None:
        _Arbiter(self).run()
