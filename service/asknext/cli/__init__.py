"""The `asknext` command. Each command imports what it needs, so that --help stays quick."""

import os

import click

from asknext.cli import ask, build, diff, evaluate, init, keys, operate, registry

BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="asknext")
def main() -> None:
    """Builds the decision tree with the least expected cost, and asks for one feature at a time.

    `serve` runs the service, and takes its settings from ASKNEXT_PORT and so on. Most other
    commands call it, at ASKNEXT_URL and with the key in ASKNEXT_KEY. On its own machine and in its
    own folder, they need neither.
    """
    # Requests and builds have threads of their own. BLAS reads these when NumPy is first imported.
    os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))


for _module in (operate, init, build, ask, evaluate, registry, diff, keys):
    for _command in _module.COMMANDS:
        main.add_command(_command)
