"""Other servers, each with one worker on loopback.

MLServer and MLflow pin libraries that conflict, so each is installed in a virtualenv of its own.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from benchmarks.serving import HOST, START_SECONDS, Service

PACKAGES = {"mlserver": ["mlserver", "mlserver-sklearn"], "mlflow": ["mlflow", "scikit-learn"]}
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "1",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "OMP_NUM_THREADS": "1",
}
# Five nodes, on rows of four numbers.
FIT_TREE = """
from sklearn import datasets, tree
fitted = tree.DecisionTreeClassifier(max_depth=2, random_state=0)
fitted.fit(*datasets.load_iris(return_X_y=True))
"""


def programs(peer: str) -> Path:
    """The folder of a peer's commands. It is installed on first use."""
    home = platformdirs.user_cache_path("asknext-benchmarks") / peer
    if not (home / "installed").exists():
        print(f"Installing {peer} in {home}")
        uv = [sys.executable, "-m", "uv", "--quiet"]
        packages = ["--compile-bytecode", *PACKAGES[peer]]
        subprocess.run([*uv, "venv", "--allow-existing", "-p", sys.executable, home], check=True)
        subprocess.run([*uv, "pip", "install", "-p", home, *packages], check=True)
        (home / "installed").touch()
    return home / "bin"


def version(peer: str) -> str:
    code = f"import importlib.metadata as m; print(m.version({peer!r}))"
    return subprocess.check_output([programs(peer) / "python", "-c", code], text=True).strip()


def bare_flask() -> AbstractContextManager[Service]:
    port = _free_port()
    command = [sys.executable, str(Path(__file__).with_name("bare_flask.py")), HOST, str(port)]
    return _running(command, port)


def mlserver() -> AbstractContextManager[Service]:
    port = _free_port()
    settings = {"host": HOST, "http_port": port, "grpc_port": _free_port(), "debug": False}
    model = {"name": "tree", "implementation": "mlserver_sklearn.SKLearnModel"}
    files = {
        "settings.json": settings | {"parallel_workers": 0, "metrics_port": _free_port()},
        "model-settings.json": model | {"parameters": {"uri": "model.joblib"}},
    }
    prepare = FIT_TREE + "import joblib; joblib.dump(fitted, 'model.joblib')\n"
    for name, content in files.items():
        prepare += f"open({name!r}, 'w').write({json.dumps(content)!r})\n"
    return _running(["mlserver", "start", "."], port, "mlserver", prepare)


def mlflow_model() -> AbstractContextManager[Service]:
    port = _free_port()
    prepare = FIT_TREE + (
        "import logging, mlflow.sklearn as flavour; logging.disable(logging.WARNING)\n"
        "flavour.save_model(fitted, 'model', serialization_format='pickle', pip_requirements=[])"
    )
    command = f"mlflow models serve -m model --env-manager local -w 1 -h {HOST} -p {port}"
    return _running(command.split(), port, "mlflow", prepare)


def mlflow_registry() -> AbstractContextManager[Service]:
    port = _free_port()
    command = f"mlflow server --backend-store-uri sqlite:///mlflow.db -w 1 -h {HOST} -p {port}"
    return _running(command.split(), port, "mlflow")


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _running(command: list[str], port: int, peer: str = "", prepare: str = "") -> Iterator[Service]:
    environment = {name: text for name, text in os.environ.items() if "ASKNEXT_" not in name}
    if peer:
        environment |= ENVIRONMENT | {"PATH": f"{programs(peer)}{os.pathsep}{os.environ['PATH']}"}
    with TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        place = {"cwd": folder, "env": environment}
        if prepare:
            subprocess.run(["python", "-c", prepare], check=True, **place)
        with subprocess.Popen(
            command, stdout=log, stderr=log, start_new_session=True, **place
        ) as process:
            try:
                _await_any_reply(process, port, Path(log.name))
                yield Service(process.pid, port, "unchecked")
            finally:
                # MLflow serves from a grandchild, which outlives its parent.
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def _await_any_reply(process: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), closing(HTTPConnection(HOST, port)) as connection:
            connection.request("GET", "/v2/models/tree/ready")
            # MLServer listens before it has loaded the model. The others know no such path.
            if connection.getresponse().status == 200 or "mlserver" not in process.args:
                return
        time.sleep(0.2)
    raise RuntimeError(f"{process.args} did not start:\n{log.read_text()}")
