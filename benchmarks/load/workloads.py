"""The requests whose mean cost is measured, and the servers that answer them."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random

import numpy as np
from sqlalchemy import NullPool, create_engine, make_url

from asknext.formats.schema import Json
from benchmarks.datasets import shipped
from benchmarks.load.meter import Block, Request, send
from benchmarks.peers import servers
from benchmarks.random_definitions import Arrays, random_definition
from benchmarks.serving import Service, warm_service

MOST_ON_TREE, MOST_STORED = 1.3, 3.5  # times bare Flask
SLOW_PEER_SHARE = 0.2  # of the requests, so that each block takes about as long
_WALKS = 2_000


@dataclass
class Workload:
    name: str
    server: Service
    requests: Callable[[int], list[Request]]
    expected: bytes  # in every reply
    most: float | None = None  # times bare Flask
    blocks: dict[int, list[Block]] = field(default_factory=dict)  # by number of connections


def _in_turn(requests: Iterable[Request], share: float = 1) -> Callable[[int], list[Request]]:
    endless = cycle(requests)
    return lambda count: list(islice(endless, max(1, int(count * share))))


def _five_nodes(seed: int = 0) -> Json:
    """The first test finds one of three classes, and the second tells the other two apart."""
    slip = Random(seed).uniform(0.001, 0.005)
    says_yes = np.array([[1 - slip, slip, slip], [0.5, 1 - slip, slip]])
    likelihoods = np.stack([1 - says_yes, says_yes], axis=1)
    return Arrays(np.full(3, 1 / 3), likelihoods, np.array([1.0, 2.0]), 100).document()


def _classify(model: str, answers: Json) -> Request:
    return Request("POST", f"/v1/models/{model}/classify", {"answers": answers})


def _walks(nodes: list[Json]) -> list[Json]:
    """The answers so far at each step of random walks from the root to a leaf."""
    rng, steps = Random(0), []
    while len(steps) < _WALKS:
        node = nodes[0]
        steps.append({})
        while node["kind"] == "ask":
            branch = rng.choice(node["branches"])
            steps.append(steps[-1] | {node["feature"]: branch["outcomes"][0]})
            node = nodes[branch["node"]]
    return steps


_FIVE_NODE_STEPS = [{}, {"f0": "yes"}, {}, {"f0": "no"}, {"f0": "no", "f1": "yes"}]
_ON_TREE = b'"plan":"tree"'


def bare_flask(stack: ExitStack) -> Workload:
    requests = _in_turn(_classify("small", answers) for answers in _FIVE_NODE_STEPS)
    return Workload("Bare Flask", stack.enter_context(servers.bare_flask()), requests, _ON_TREE)


def on_tree(service: Service, models: int) -> Iterator[Workload]:
    large = random_definition(17, 8, seed=0, loss=10_000).document()
    for model, problem in {"small": _five_nodes(), "large": large}.items():
        service.build(model, problem=problem, method={"name": "exact"})
        nodes = service.call("GET", f"/models/{model}/versions/live/tree")["nodes"]
        requests = _in_turn([_classify(model, answers) for answers in _walks(nodes)])
        yield Workload(f"Classify, {len(nodes):,} nodes", service, requests, _ON_TREE, MOST_ON_TREE)
    names = [f"one-of-many-{number}" for number in range(models)]
    service.build_all({name: {"problem": _five_nodes(seed)} for seed, name in enumerate(names)})
    many = [_classify(name, answers) for answers in _FIVE_NODE_STEPS for name in names]
    send(service, *many[:models])  # opens each
    name = f"Classify, {models:,} models in turn"
    yield Workload(name, service, _in_turn(many), _ON_TREE, MOST_ON_TREE)


def model_servers(stack: ExitStack) -> Iterator[Workload]:
    rows = shipped("iris")[0].tolist()
    tensor = {"name": "row", "shape": [1, 4], "datatype": "FP64"}
    bodies = ({"inputs": [tensor | {"data": row}]} for row in rows)
    yield Workload(
        f"MLServer {servers.version('mlserver')}",
        stack.enter_context(servers.mlserver()),
        _in_turn(Request("POST", "/v2/models/tree/infer", body) for body in bodies),
        b'"outputs"',
    )
    yield Workload(
        f"MLflow {servers.version('mlflow')}",
        stack.enter_context(servers.mlflow_model()),
        _in_turn((Request("POST", "/invocations", {"inputs": [r]}) for r in rows), SLOW_PEER_SHARE),
        b'"predictions"',
    )


def stored_steps(service: Service, database: str) -> Workload:
    service.build("stored", problem=_five_nodes())

    def requests(count: int) -> list[Request]:
        """One answer to each new case, after which half are decided. Opening is not measured."""
        cases = send(service, *[Request("POST", "/v1/cases", {"model": "stored"})] * (count // 2))
        return [
            Request("PATCH", f"/v1/cases/{case['id']}", {"answers": {"f0": answer}})
            for case, answer in zip(cases, cycle(["no", "yes"]))
        ]

    return Workload(f"A case's stored step, {database}", service, requests, _ON_TREE, MOST_STORED)


@contextmanager
def service_on_postgresql(url: str) -> Iterator[Service]:
    """In a new database, which is dropped afterwards."""
    name = f"asknext_benchmark_{uuid.uuid4().hex}"
    own_url = make_url(url).set(database=name).render_as_string(hide_password=False)
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as server:
        server.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            with warm_service(workers="1", database_url=own_url) as service:
                yield service
        finally:
            server.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def alias_lookups(stack: ExitStack, service: Service) -> list[Workload]:
    """Ours, and last MLflow's."""
    service.build("named", problem=_five_nodes())
    mlflow, api = stack.enter_context(servers.mlflow_registry()), "/api/2.0/mlflow"
    model, alias = {"name": "named"}, f"{api}/registered-models/alias"
    [made] = send(mlflow, Request("POST", f"{api}/runs/create", {"experiment_id": "0"}))
    run = made["run"]["info"]
    origin = {"run_id": run["run_id"], "source": run["artifact_uri"]}
    send(
        mlflow,
        Request("POST", f"{api}/registered-models/create", model),
        Request("POST", f"{api}/model-versions/create", model | origin),
        Request("POST", alias, model | {"alias": "live", "version": "1"}),
    )
    lookups = [
        ("Alias lookup", service, "/v1/models/named/aliases/live", 1),
        ("Whole version by alias", service, "/v1/models/named/versions/live", 1),
        ("MLflow's version by alias", mlflow, f"{alias}?name=named&alias=live", SLOW_PEER_SHARE),
    ]
    return [
        Workload(name, server, _in_turn([Request("GET", path)], share), b'"version"')
        for name, server, path, share in lookups
    ]
