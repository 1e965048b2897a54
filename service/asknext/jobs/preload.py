"""Imported by the fork server, so that no job spends its time limit on imports."""

from importlib import import_module

from asknext.loading import loading

with loading():
    import_module("asknext.jobs.runner")
    import_module("asknext.cli")  # multiprocessing runs the `asknext` script again in every child
