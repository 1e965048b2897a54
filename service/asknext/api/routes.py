"""Finds the operations that the modules of this package declare."""

import importlib
import pkgutil

from flask import Flask
from flask_smorest import Blueprint
from werkzeug.routing import BaseConverter

import asknext.api

SHOWN_FIRST = ("classify", "cases", "builds", "datasets", "models", "versions", "aliases")


class _Segment(BaseConverter):
    """No stored name holds a NUL, and PostgreSQL raises when asked to look for one."""

    regex = r"[^/\x00]+"
    part_isolating = True


def blueprints() -> list[Blueprint]:
    """Of each module in this package: its `resource`, or its `blueprint`, which needs no key."""
    others = (module.name for module in pkgutil.iter_modules(asknext.api.__path__))
    names = dict.fromkeys([*SHOWN_FIRST, *others])
    modules = (importlib.import_module(f"asknext.api.{name}") for name in names)
    holders = (getattr(module, "resource", module) for module in modules)
    return [holder.blueprint for holder in holders if hasattr(holder, "blueprint")]


def add_routes(app: Flask) -> None:
    app.url_map.converters["default"] = _Segment
    for blueprint in blueprints():
        app.register_blueprint(blueprint)
