"""Keeps what this program stores, so that later programs can be tested on it.

    python -m tests.stored.make format-2

makes that folder here: a SQLite database, the replies that it gave, and each version exported.
Run it once for each new format, and never again for an old one.
"""

import json
import lzma
import random
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from asknext.api.app import create_app
from asknext.jobs.child import warm_fork_server
from asknext.jobs.runner import Runner
from asknext.server.prepare import ensure_admin_key, open_queue
from asknext.settings import Settings
from tests.client import KEY, Client
from tests.methods.made_up import scattered_classes
from tests.oracles.generate import to_csv
from tests.problems import example

HERE = Path(__file__).parent
PUMPS = {
    "target": "state",
    "loss": {"default": 100},
    "features": [
        {"name": "heat", "cost": 1, "unit": "°C"},
        {"name": "noise", "cost": 2},
        {"name": "oil", "cost": 4, "requires": ["noise"]},
    ],
}


def pumps_csv():
    """Made-up rows, some with a gap."""
    rng, lines = random.Random(0), ["heat,noise,oil,state"]
    for state in ["fine", "worn", "dry"] * 40:
        heat = rng.gauss(40 if state == "fine" else 60, 8)
        noise = rng.choice(["hum"] * 4 + ["knock"] if state != "worn" else ["knock", "grind"])
        oil = f"{rng.gauss(1 if state == 'dry' else 3, 0.7):.2f}" if rng.random() < 0.9 else ""
        lines.append(f"{heat:.1f},{noise},{oil},{state}")
    return "\n".join(lines).encode()


def fill(api):
    """Returns the paths of what it made."""
    chest, quick = example("chest-pain"), {"time_limit": 10}
    api.build("chest", problem=chest, description="Première", tags={"team": "triage"})
    api.build("chest", problem=chest, method={"name": "lookahead"})
    api.build("chest", problem=example("three-tests"), alias="next")
    for number in (3, 1):
        api.put("/v1/models/chest/aliases/live", json={"version": number}).raise_for_status()
    api.delete("/v1/models/chest/versions/2").raise_for_status()
    api.build("gaussians", problem=example("three-gaussians"), method=quick)
    floors = example("three-tests")
    floors["min_recall"] = {floors["classes"][0]["name"]: 0.95}
    api.build("floors", problem=floors, method=quick)
    dataset = api.upload(pumps_csv())
    api.build("pumps", problem=PUMPS, dataset=dataset, method=quick | {"seed": 7})
    for name in ("state_space", "pairwise", "one_vs_rest", "elimination"):
        api.build("rules", problem=chest, method={"name": name, "time_limit": 1, "most_nodes": 5})
    neighbours = {"name": "nearest_neighbour", "most_nodes": 1, "folds": 0}
    api.build("rules", problem=PUMPS, dataset=dataset, method=neighbours)
    problem, rows = scattered_classes(200, classes=3, features=12, spread=0.6)
    api.build("tally", problem=problem, dataset=api.upload(to_csv(rows)), method={"folds": 0})
    evaluation = api.evaluate(dataset, model="pumps")["id"]
    return [
        *("/v1/models", "/v1/builds", "/v1/models/chest/versions", "/v1/models/chest/versions/2"),
        *(f"/v1/datasets/{dataset}", f"/v1/evaluations/{evaluation}"),
        f"/v1/evaluations/{evaluation}/rows",
    ]


def classify_requests(problem, rng):
    for _ in range(12):
        answers = {
            f["name"]: rng.choice(f.get("outcomes") or [0.2, 1.1, 2.9, 55])
            for f in problem["features"]
            if rng.random() < 0.4
        }
        unknown = [f["name"] for f in problem["features"] if f["name"] not in answers]
        extra = rng.choice(
            [{}, {}, {"follow": "tree"}, {"budget": 3}, {"unavailable": unknown[:1]}]
        )
        yield {"answers": answers} | extra


def exchange(api, path, request=None):
    response = api.get(path) if request is None else api.post(path, json=request)
    reply = response.json() if "json" in response.headers["content-type"] else response.text
    return {"path": path, "request": request, "status": response.status_code, "reply": reply}


def versions_of(api):
    for model in api.fetch("/v1/models")["items"]:
        for version in api.fetch(f"/v1/models/{model['name']}/versions")["items"]:
            yield model["name"], version["version"]


def exchanges(api, paths):
    yield from (exchange(api, path) for path in paths)
    for model, number in versions_of(api):
        path = f"/v1/models/{model}/versions/{number}"
        yield from (exchange(api, path), exchange(api, path + "/tree"))
        requests = classify_requests(api.fetch(path)["problem"], random.Random(number))
        for request in [{}, *requests]:
            yield exchange(api, f"/v1/models/{model}/classify", request | {"version": number})


def export_each(api, folder):
    for model, number in versions_of(api):
        file = api.get(f"/v1/models/{model}/versions/{number}/export").raise_for_status().content
        (folder / f"{model}-{number}.zip").write_bytes(file)


def make(folder, data_dir):
    settings = Settings(data_dir=data_dir, database_url=None, admin_key=KEY)
    queue = open_queue(settings)
    ensure_admin_key(queue.database, settings)
    api = Client.in_process(create_app(queue), Runner(queue.database, settings).run)
    replies = list(exchanges(api, fill(api)))
    folder.mkdir()
    (folder / "replies.json.xz").write_bytes(lzma.compress(json.dumps(replies).encode()))
    export_each(api, folder)
    with closing(sqlite3.connect(queue.database.url.database)) as connection:
        connection.execute("VACUUM INTO ?", [str(data_dir / "copy")])
    (folder / "asknext.db.xz").write_bytes(lzma.compress((data_dir / "copy").read_bytes()))


if __name__ == "__main__":
    with warm_fork_server(["asknext.jobs.runner"]), tempfile.TemporaryDirectory() as scratch:
        make(HERE / sys.argv[1], Path(scratch))
