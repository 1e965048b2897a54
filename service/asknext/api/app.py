"""Puts the Flask application together."""

import functools
from copy import copy

from flask import Flask

from asknext import console
from asknext.api.cache import Cache
from asknext.api.call import Services
from asknext.api.observe import observed
from asknext.api.problems import handle_errors
from asknext.api.shortcut import with_shortcuts
from asknext.api.spec import add_documentation, add_routes
from asknext.api.tally import Tally
from asknext.jobs.queue import Queue


def create_app(queue: Queue) -> Flask:
    app = copy(_with_routes())
    cache = Cache(queue.database, queue.settings.model_cache)
    tally = Tally(app.view_functions, queue.settings.workers)
    services = Services(queue.database, queue, cache)
    app.extensions = app.extensions | {"asknext": services, "tally": tally}
    app.wsgi_app = observed(with_shortcuts(app), tally)  # type: ignore[method-assign, assignment]
    return app


@functools.cache
def _with_routes() -> Flask:
    """Made once, since it takes a tenth of a second and holds nothing of any one database."""
    app = Flask(__name__, static_folder=None)
    app.url_map.strict_slashes = False
    add_documentation(app, add_routes(app))
    app.register_blueprint(console.blueprint)
    handle_errors(app)
    return app
