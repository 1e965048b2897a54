"""Puts the Flask application together."""

from flask import Flask

from asknext import console
from asknext.api.cache import Cache
from asknext.api.call import Services
from asknext.api.observe import observed
from asknext.api.problems import handle_errors
from asknext.api.routes import add_routes
from asknext.api.shortcut import with_shortcuts
from asknext.api.spec import add_documentation
from asknext.api.tally import Tally
from asknext.jobs.queue import Queue


def create_app(queue: Queue) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.url_map.strict_slashes = False
    cache = Cache(queue.database, queue.settings.model_cache)
    app.extensions["asknext"] = Services(queue.database, queue, cache)
    add_routes(app)
    add_documentation(app)
    app.register_blueprint(console.blueprint)
    handle_errors(app)
    # Last, since it counts by the routes that there are.
    tally = app.extensions["tally"] = Tally(app.view_functions, queue.settings.workers)
    app.wsgi_app = observed(with_shortcuts(app), tally)  # type: ignore[method-assign, assignment]
    return app
