"""Imported by the fork server, so that jobs need not import asknext within their time limits."""

from importlib import import_module

from asknext.loading import loading

with loading():
    import_module("asknext.jobs.runner")
    import_module("asknext.cli")  # multiprocessing runs the `asknext` script again in every child
