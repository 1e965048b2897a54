"""Puts the Flask application together."""

from flask import Flask

from asknext.api.cache import Cache
from asknext.api.call import Services
from asknext.api.classify import with_shortcut
from asknext.api.problems import handle_errors
from asknext.api.spec import add_documentation, add_routes
from asknext.jobs.queue import Queue


def create_app(queue: Queue) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.url_map.strict_slashes = False
    cache = Cache(queue.database, queue.settings.model_cache)
    app.extensions["asknext"] = Services(queue.database, queue, cache)
    add_documentation(app, add_routes(app))
    handle_errors(app)
    app.wsgi_app = with_shortcut(app, cache)  # type: ignore[method-assign, assignment]
    return app
