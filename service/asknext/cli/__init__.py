"""The `asknext` command. Each command imports what it needs, so that --help stays quick."""

import os

import click

from asknext.cli import operate

BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@click.group()
@click.version_option(package_name="asknext")
def main() -> None:
    """Builds the decision tree with the least expected cost, and asks for one feature at a time.

    Options can also be set in the environment, as ASKNEXT_PORT and so on.
    """
    # Requests and builds have threads of their own. BLAS reads these when NumPy is first imported.
    os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))


for _command in operate.COMMANDS:
    main.add_command(_command)
