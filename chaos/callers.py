"""Callers that repeat a request until it is acknowledged, and remember what was."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import httpx

from chaos.cluster import PATIENCE_SECONDS, Broken

Json = dict[str, Any]

BUILT_MODEL, CASE_MODEL = "built", "asked"
UPDATES_PER_CASE = 20
PAUSE_SECONDS = 0.1


class Caller:
    def __init__(self, addresses: Callable[[], list[str]], key: str) -> None:
        self._addresses = addresses
        headers = {"Authorization": f"Bearer {key}"}
        self._http = httpx.Client(headers=headers, timeout=60, trust_env=False)
        self.setbacks: list[str] = []
        self.closed = threading.Event()

    def call(self, method: str, path: str, **options: Any) -> Json:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and not self.closed.is_set():
            for address in random.sample(addresses := self._addresses(), len(addresses)):
                try:
                    reply = self._http.request(method, f"{address}/v1{path}", **options)
                except httpx.TransportError:
                    self.setbacks.append("no reply")
                    continue
                if reply.is_success:
                    return reply.json()
                if reply.status_code != 503 or "Retry-After" not in reply.headers:
                    raise Broken(f"{method} {path} got {reply.status_code}: {reply.text}")
                self.setbacks.append("503")
            time.sleep(PAUSE_SECONDS)
        raise Broken(f"{method} {path} was never answered.")

    def create(self, path: str, body: Json, name: str) -> str:
        return self.call("POST", path, json=body, headers={"Idempotency-Key": name})["id"]

    def listed(self, path: str, **query: str) -> Iterator[Json]:
        page = self.call("GET", path, params=query)
        yield from page["items"]
        if page["next"] is not None:
            yield from self.listed(path, **query | {"cursor": page["next"]})


def submit_build(caller: Caller, number: int) -> str:
    """It searches until its time is up, so that kills find builds running."""
    method = {"name": "lookahead", "steps": 20, "time_limit": 0.5}
    request = {"problem": _hard_problem(number), "method": method, "description": str(number)}
    return caller.create(f"/models/{BUILT_MODEL}/builds", request, f"build {number}")


def submit_case_model(caller: Caller) -> str:
    classes = {"low": 0, "high": 1}
    level = {c: {"distribution": "normal", "mean": mean, "sd": 1} for c, mean in classes.items()}
    problem = {
        "classes": [{"name": name, "prior": 0.5} for name in classes],
        "loss": {"default": 100},
        "features": [{"name": "level", "kind": "numeric", "cost": 1, "likelihood": level}],
    }
    return caller.create(f"/models/{CASE_MODEL}/builds", {"problem": problem}, "case model")


def update_cases(caller: Caller, name: str, stop: threading.Event) -> dict[str, list[float]]:
    """Returns the values acknowledged for each case, in order."""
    acknowledged: dict[str, list[float]] = {}
    while not stop.is_set():
        case = caller.create("/cases", {"model": CASE_MODEL}, f"{name} {len(acknowledged)}")
        values = acknowledged[case] = []
        while len(values) < UPDATES_PER_CASE and not stop.wait(PAUSE_SECONDS):
            value = random.random()
            caller.call("PATCH", f"/cases/{case}", json={"answers": {"level": value}})
            values.append(value)
    return acknowledged


def _hard_problem(seed: int) -> Json:
    generator = random.Random(seed)
    classes = "abcdef"

    def feature(number: int) -> Json:
        shares = {name: round(generator.uniform(0.3, 0.7), 2) for name in classes}
        likelihood = {name: {"no": round(1 - p, 2), "yes": p} for name, p in shares.items()}
        return {"name": f"test {number}", "cost": 1, "likelihood": likelihood}

    return {
        "classes": [{"name": name, "prior": 1 / len(classes)} for name in classes],
        "loss": {"default": 1000},
        "features": [feature(number) for number in range(30)],
    }
