"""The server's processor time for one stored step, beside a bare Flask endpoint."""

import json
import multiprocessing
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from importlib.resources import files
from statistics import median
from types import SimpleNamespace

import psutil
from flask import Flask, request

from asknext.formats.schema import Json
from asknext.server.web import Gunicorn, reserve_port
from asknext.settings import Settings
from benchmarks.printing import Columns, Conditions
from benchmarks.serving import HOST, Service, warm_service

MOST_RATIO = 3.5
# The triage example asks for these in turn, and then decides.
ANSWERS = {"fever": "no", "crackles": "yes", "x-ray": "shadow"}

Step = tuple[str, Json]


def run(options: Namespace, conditions: Conditions) -> None:
    table = Columns("callers", "bare Flask µs", "stored step µs", "ratio")
    with bare_flask() as bare, warm_service() as service:
        service.build(
            "triage", problem=json.loads(files("asknext").joinpath("triage.json").read_text())
        )
        for callers in (1, 8):
            rounds = [_round(bare, service, options.cases, callers) for _ in range(options.rounds)]
            ratio = median(stored / plain for plain, stored in rounds)
            micros = (f"{1e6 * median(seconds):.0f}" for seconds in zip(*rounds, strict=True))
            table.row(str(callers), *micros, f"{ratio:.2f}")
            conditions.require(
                ratio <= MOST_RATIO, f"a stored step takes {ratio:.2f} times as long"
            )


def _round(bare: Service, service: Service, cases: int, callers: int) -> tuple[float, float]:
    ids = [service.call("POST", "/cases", {"model": "triage"})["id"] for _ in range(cases)]
    shares = [
        [
            (f"/v1/cases/{id}", {"answers": {name: value}})
            for id in ids[start::callers]
            for name, value in ANSWERS.items()
        ]
        for start in range(callers)
    ]
    seconds = _seconds_a_step(bare, shares), _seconds_a_step(service, shares)
    last = service.call("GET", f"/cases/{ids[-1]}")
    if (last["plan"], last["status"], last["spent"]) != ("tree", "decided", 52):
        raise RuntimeError(f"The case did not follow the tree: {last}")
    return seconds


def _seconds_a_step(server: Service, shares: list[list[Step]]) -> float:
    headers = {"Authorization": f"Bearer {server.key}", "Content-Type": "application/json"}

    def send(steps: list[Step]) -> None:
        with closing(HTTPConnection(HOST, server.port)) as connection:
            for path, body in steps:
                connection.request("PATCH", path, json.dumps(body).encode(), headers)
                response = connection.getresponse()
                if (text := response.read()) and response.status != 200:
                    raise RuntimeError(text)

    used = _stopwatch(server.process_group)
    with ThreadPoolExecutor(len(shares)) as pool:
        list(pool.map(send, shares))
    return used() / sum(map(len, shares))


def _stopwatch(leader: int) -> Callable[[], float]:
    """Over the processes that listen on a port, which leaves out the idle build worker."""
    family = [psutil.Process(leader), *psutil.Process(leader).children(recursive=True)]
    web = [p for p in family if any(c.status == "LISTEN" for c in p.net_connections("tcp"))]

    def seconds() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in web)

    started = seconds()
    return lambda: seconds() - started


@contextmanager
def bare_flask() -> Iterator[Service]:
    """It reads JSON and answers JSON, under the service's own gunicorn settings."""
    app, settings = Flask(__name__), Settings(host=HOST, port=0)
    app.add_url_rule(
        "/v1/cases/<id>", "echo", lambda id: {"id": id, **request.get_json()}, methods=["PATCH"]
    )
    app.extensions["tally"] = SimpleNamespace(take_own_row=os.getpid)
    with reserve_port(settings) as listener:
        listener.listen()
        server = Gunicorn(app, settings, listener, lambda: None)
        process = multiprocessing.get_context("fork").Process(target=server.run)
        process.start()
        try:
            yield Service(process.pid, listener.getsockname()[1], "none")
        finally:
            process.terminate()
            process.join()


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    run(parser.parse_args(), Conditions())
