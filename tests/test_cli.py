import os
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from asknext.cli import main


def run(settings, *arguments, **environment):
    return CliRunner().invoke(main, [*arguments, "--data-dir", settings.data_dir], env=environment)


def test_help_does_not_load_numba():
    command = [sys.executable, "-X", "importtime", "-m", "asknext", "serve", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--no-worker" in done.stdout
    assert "click" in done.stderr
    assert "numba" not in done.stderr


def test_migrating_needs_no_kernels(settings):
    """A first start says that it is compiling them only after it has migrated."""
    command = [sys.executable, "-X", "importtime", "-m", "asknext", "migrate", "--data-dir"]
    done = subprocess.run([*command, settings.data_dir], capture_output=True, text=True, check=True)
    assert "alembic" in done.stderr
    assert "numba" not in done.stderr


def test_blas_starts_no_threads(settings):
    program = (
        "import os, sys; from asknext.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "import numpy, scipy.linalg; print(len(os.listdir('/proc/self/task')))"
    )
    command = [sys.executable, "-c", program, "migrate", "--data-dir", settings.data_dir]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "4"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.split()[-1] == "1"


def test_a_taken_port_is_named(settings):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = run(settings, "serve", "--port", port)
    assert result.exit_code == 1
    assert f"port {port}: Address already in use" in result.output


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ASKNEXT_JOB_SLOTS", "secret"),
        ("ASKNEXT_ADMIN_KEY", "a secret"),
        ("ASKNEXT_DATABASE_URL", "secret"),
        ("ASKNEXT_DATABASE_URL", "mysql://user:secret@127.0.0.1/name"),
    ],
)
def test_a_bad_setting_is_named_but_not_repeated(settings, name, value):
    result = run(settings, "migrate", **{name: value})
    assert result.exit_code == 1
    assert name in result.output
    assert "secret" not in result.output


def test_a_file_that_is_no_database_gets_a_message(settings):
    settings.data_file("asknext.db").write_text("not a database, though long enough to be one")
    assert "Cannot use the database" in run(settings, "migrate").output


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["worker"], ["migrate"]])
def test_a_program_older_than_its_database_refuses_to_start(
    database, settings, database_url, command
):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    result = run(settings, *command, ASKNEXT_DATABASE_URL=database_url)
    assert result.exit_code == 1
    assert "schema 9999, which a later asknext wrote" in result.output
