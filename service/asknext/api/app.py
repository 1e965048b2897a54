"""Puts the Flask application together."""

from flask import Flask
from werkzeug.routing import BaseConverter

from asknext.api.cache import Cache
from asknext.api.call import Services
from asknext.api.problems import handle_errors
from asknext.api.spec import add_documentation, add_routes
from asknext.jobs.queue import Queue


class _Segment(BaseConverter):
    """No stored name holds a NUL, and PostgreSQL raises when asked to look for one."""

    regex = r"[^/\x00]+"
    part_isolating = True


def create_app(queue: Queue) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.url_map.converters["default"] = _Segment
    app.url_map.strict_slashes = False
    cache = Cache(queue.database, queue.settings.model_cache)
    app.extensions["asknext"] = Services(queue.database, queue, cache)
    add_documentation(app, add_routes(app))
    handle_errors(app)
    return app
