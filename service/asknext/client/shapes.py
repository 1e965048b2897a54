"""The types of the JSON that is sent and received. A test holds them to openapi.yaml."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]
Kind = Literal["categorical", "numeric"]
Role = Literal["classify", "build", "admin"]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class ClassifyRequest(TypedDict, total=False):
    version: int | str
    answers: Mapping[str, Any]
    unavailable: Collection[str]
    costs: Mapping[str, float]
    priors: Mapping[str, float]
    budget: float
    follow: Literal["tree"]
    explain: bool


class Ask(TypedDict):
    feature: str
    kind: Kind
    cost: float
    outcomes: NotRequired[list[str]]
    outcome_costs: NotRequired[dict[str, float]]
    question: NotRequired[str]
    description: NotRequired[str]
    unit: NotRequired[str]
    min: NotRequired[float]
    max: NotRequired[float]
    code: NotRequired[dict[str, str]]


class Caution(TypedDict):
    code: str
    detail: str


class Step(TypedDict):
    model: str
    version: int
    status: Literal["ask", "decided"]
    ask: Ask | None
    decision: str | None
    reason: str | None
    provisional: str
    probabilities: dict[str, float]
    plan: Literal["tree", "replanned"]
    unused: NotRequired[list[str]]
    explanation: NotRequired[Json]
    warnings: NotRequired[list[Caution]]


class Case(Step):
    id: str
    reference: str | None
    spent: float
    actual: str | None
    answers: Json
    unavailable: list[str]
    revision: int


class UploadOptions(TypedDict, total=False):
    charset: str
    separator: str
    decimal: str
    sheet: str
    header_row: int
    skip_rows: Sequence[int]
    keep_rows: Sequence[int]
    missing: Sequence[str]
    not_missing: Sequence[str]
    spellings: Literal["keep", "merge"]


class Column(TypedDict):
    name: str
    kind: Kind
    missing: int
    min: NotRequired[float]
    max: NotRequired[float]
    distinct: NotRequired[int]
    unfit: NotRequired[str]
    outcomes: NotRequired[list[str]]


class Dataset(TypedDict):
    id: str
    rows: int
    sha256: str
    notes: list[str]
    columns: list[Column]


class JobState(TypedDict):
    id: str
    status: Status
    progress: Json


class Build(JobState):
    model: str
    version: int | None
    error: Json | None


class Evaluation(JobState):
    model: str
    version: int
    against: Json | None
    dataset: str
    result: Json | None
    error: Json | None


class Comparison(JobState):
    model: str
    best: int | None
    results: list[Json]


class Model(TypedDict):
    name: str
    description: str
    tags: dict[str, str]
    aliases: dict[str, int]
    last_version: int
    created_at: str


class VersionSummary(TypedDict):
    model: str
    version: int
    description: str
    tags: dict[str, str]
    method: Json
    dataset: str | None
    report: NotRequired[Json]
    created_at: str


class Version(VersionSummary):
    problem: Json


class Alias(TypedDict):
    model: str
    alias: str
    version: int


class Key(TypedDict):
    id: str
    name: str
    role: Role
    models: list[str] | None
    created_at: str
    expires_at: str | None
    revoked_at: str | None


class NewKey(Key):
    secret: str
