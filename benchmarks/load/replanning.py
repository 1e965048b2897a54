"""Requests that leave the tree, no two of them alike."""

import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from asknext.formats.schema import Json
from benchmarks.datasets import WIDE_PROBLEM, Dataset, from_arrays, shipped, to_csv, wide_rows
from benchmarks.load.meter import Request
from benchmarks.random_definitions import OUTCOMES, random_definition
from benchmarks.serving import Service

KINDS = ("volunteered", "unavailable", "costs", "priors", "budget", "explain")
BUILD_SECONDS = 3
LARGE_ROWS = 50_000
_MOST_ANSWERS = 8  # Few answers leave the most to search.
_CASES = 500


class Subject(NamedTuple):
    problem: Json
    cases: list[list[object]]  # every feature's value
    csv: bytes | None = None


def _binary(features: int, classes: int, loss: float) -> Subject:
    arrays, rng = random_definition(features, classes, 0, loss), np.random.default_rng(0)
    labels = rng.choice(classes, _CASES, p=arrays.priors)
    says_yes = rng.random((_CASES, features)) < arrays.likelihoods[:, 1, labels].T
    return Subject(arrays.document(), np.array(OUTCOMES)[says_yes.astype(int)].tolist())


def _numeric(features: int, classes: int) -> Subject:
    problem, rng = random_definition(features, classes, 0, 400).document(), np.random.default_rng(0)
    means = rng.normal(size=(classes, features))
    for feature, centres in zip(problem["features"], means.T.tolist(), strict=True):
        del feature["outcomes"]
        normals = ({"distribution": "normal", "mean": mean, "sd": 1} for mean in centres)
        feature.update(
            kind="numeric", likelihood=dict(zip(feature["likelihood"], normals, strict=True))
        )
    return Subject(problem, rng.normal(means[rng.choice(classes, _CASES)]).tolist())


def _rows(dataset: Dataset, values: np.ndarray) -> Subject:
    return Subject(dataset.problem, values[:_CASES].tolist(), dataset.csv)


def _small_dataset() -> Subject:
    values, labels = shipped("wine")
    return _rows(from_arrays(values, labels, dearest=10, loss=200), values)


def _large_dataset() -> Subject:
    values, labels = wide_rows(LARGE_ROWS)
    return _rows(Dataset(to_csv(values, labels), WIDE_PROBLEM), values)


SUBJECTS: dict[str, Callable[[], Subject]] = {
    "7 binary features, 3 classes": lambda: _binary(7, 3, 100),
    "12 binary features, 8 classes": lambda: _binary(12, 8, 400),
    "40 binary features, 8 classes": lambda: _binary(40, 8, 400),
    "8 normal features, 4 classes": lambda: _numeric(8, 4),
    "178 rows, 13 columns": _small_dataset,
    f"{LARGE_ROWS:,} rows, 50 columns": _large_dataset,
}


def streams(service: Service) -> dict[tuple[str, str], Iterator[Request]]:
    """Builds each subject. Gives its requests, by its name and their kind."""
    found = {}
    for number, (name, make) in enumerate(SUBJECTS.items()):
        model, subject = f"planned-{number}", make()
        method, dataset = {"name": "auto", "time_limit": BUILD_SECONDS}, None
        if subject.csv:
            method, dataset = method | {"folds": 0}, service.upload(subject.csv)
        service.build(model, problem=subject.problem, method=method, dataset=dataset)
        classes = list(service.call("POST", f"/models/{model}/classify", {})["probabilities"])
        for kind in KINDS:
            found[name, kind] = _requests(model, subject, classes, kind)
    return found


def _requests(model: str, subject: Subject, classes: list[str], kind: str) -> Iterator[Request]:
    rng, seen = np.random.default_rng(KINDS.index(kind)), set()
    # A small problem runs out of new requests.
    for _ in range(100_000):
        body = _body(subject, classes, kind, rng)
        if (text := json.dumps(body, sort_keys=True)) not in seen:
            seen.add(text)
            yield Request("POST", f"/v1/models/{model}/classify", body)


def _body(subject: Subject, classes: list[str], kind: str, rng: np.random.Generator) -> Json:
    features, case = subject.problem["features"], subject.cases[rng.integers(len(subject.cases))]
    order = rng.permutation(len(features)).tolist()
    known = rng.integers(min(_MOST_ANSWERS, len(features) // 2), endpoint=True)
    body: Json = {"answers": {features[place]["name"]: case[place] for place in order[:known]}}
    some = [features[place] for place in order[known : known + rng.integers(1, 4)]]
    if kind == "unavailable":
        body[kind] = sorted(feature["name"] for feature in some)
    elif kind == "costs":
        body[kind] = {each["name"]: each["cost"] * 4 ** rng.uniform(-1, 1) for each in some}
    elif kind == "priors":
        body[kind] = dict(zip(classes, rng.dirichlet([2] * len(classes)).tolist(), strict=True))
    elif kind == "budget":
        body[kind] = rng.uniform(1, 8) * np.mean([feature["cost"] for feature in features])
    elif kind == "explain":
        body[kind] = True
    return body
