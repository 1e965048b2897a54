import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.service


def test_the_short_form_of_the_chaos_script(database_url):
    database = "postgresql" if database_url else "sqlite"
    command = [sys.executable, "-m", "chaos", database, "--builds=12", "--kills=4", "--lease=3"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "12 builds each ended once, as versions 1 to 12" in done.stdout
