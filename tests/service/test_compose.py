"""Runs the commands and health checks of docker-compose.yml and the Dockerfile as processes.

Only what a container would keep apart is replaced: hosts, ports and folders.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from chaos.postgresql import free_port, own_postgresql
from tests.client import KEY, eventually, refused
from tests.service.conftest import Service

pytestmark = pytest.mark.service

ROOT = Path(__file__).parents[2]
SECRETS = {"POSTGRES_PASSWORD": "p@ss/word", "ASKNEXT_ADMIN_KEY": KEY}
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
IMAGE = dict(re.findall(r"(?m)^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text()))


def interpolated(text):
    def value(match):
        name, kind, default = match.groups()
        return "$" if name is None else SECRETS[name] if kind == "?" else default

    return re.sub(r"\$\$|\$\{(\w+):([?-])(.*?)\}", value, text)


class Container:
    def __init__(self, name, database, folder):
        self.described = SERVICES[name]
        self.environment = dict(pair.split("=") for pair in IMAGE["ENV"].split())
        self.environment |= {n: interpolated(v) for n, v in self.described["environment"].items()}
        url = self.environment["ASKNEXT_DATABASE_URL"]
        folder.mkdir()
        own = {
            "ASKNEXT_DATABASE_URL": url.replace("@postgres/", f"@{database}/"),
            "ASKNEXT_DATA_DIR": str(folder / "data"),
            "ASKNEXT_HEARTBEAT_FILE": str(folder / "heartbeat"),
            "ASKNEXT_HOST": "127.0.0.1",
            "ASKNEXT_PORT": str(free_port()),
        }
        self.environment |= {name: own[name] for name in own if name in self.environment}
        self.environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        self.log = folder / "log"

    def start(self, request):
        self.service = Service(self.described["command"], self.environment, self.log)
        request.addfinalizer(self.service.kill)
        return self.service

    def is_healthy(self):
        kind, *command = map(interpolated, self.described["healthcheck"]["test"])
        shell = kind == "CMD-SHELL"
        checked = subprocess.run(command, shell=shell, env=self.environment, capture_output=True)
        return checked.returncode == 0


def test_the_image_is_not_root_and_no_secret_is_built_in():
    assert int(IMAGE["USER"]) != 0
    assert json.loads(IMAGE["ENTRYPOINT"]) == ["asknext"]
    assert not re.search("KEY|PASSWORD", IMAGE["ENV"])
    for service in SERVICES.values():
        for name, value in service["environment"].items():
            if re.search("KEY|PASSWORD", name):
                assert re.fullmatch(r"\$\{\w+:\?.*\}", value), name


def test_the_images_last_step_loads_every_kernel():
    [program] = re.findall(r'^python -c "(.*)"$', IMAGE["RUN"])
    listing = f"{program}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    source = ROOT / "service"
    for file in source.glob("asknext/kernels/**/[a-z]*.py"):
        assert ".".join(file.relative_to(source).with_suffix("").parts) in loaded


def test_the_stack_builds_and_serves_and_its_health_checks_tell_the_truth(request, tmp_path):
    with own_postgresql() as server:
        user = SERVICES["postgres"]["environment"]["POSTGRES_USER"]
        server.run(f"CREATE USER {user} PASSWORD '{SECRETS['POSTGRES_PASSWORD']}'")
        server.run(f"CREATE DATABASE {user} OWNER {user}")
        rules = server.folder / "data/pg_hba.conf"
        rules.write_text(f"host all {user} 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
        server.run("SELECT pg_reload_conf()")
        migrate, api, *workers = (
            Container(name, f"127.0.0.1:{server.port}", tmp_path / str(number))
            for number, name in enumerate(["migrate", "api", "worker", "worker"])
        )
        running = [api, *workers]
        assert not any(container.is_healthy() for container in running)

        assert migrate.start(request).process.wait(60) == 0, migrate.log.read_text()
        for container in running:
            container.start(request)
        for container in running:
            container.service.said("serving at|worker is ready")
            eventually(container.is_healthy)
        client = api.service.client()
        assert client.build() == 1

        server.crash()
        assert not api.is_healthy()
        for worker in workers:
            worker.service.said("The database failed while (sweeping|waiting)")
            os.utime(worker.environment["ASKNEXT_HEARTBEAT_FILE"], (0, 0))
            assert not worker.is_healthy()
        for response in (client.get("/v1/models"), client.classify(), client.get("/readyz")):
            refused(response, 503, "database_unavailable")
            assert response.headers["retry-after"] == "1"
        assert client.get("/healthz").status_code == 200

        server.start()
        assert client.build() == 2
        for container in running:
            eventually(container.is_healthy)
            container.service.process.terminate()
        for container in running:
            assert container.service.process.wait(30) == 0
            for secret in (*SECRETS.values(), "#code="):
                assert secret not in container.log.read_text()
