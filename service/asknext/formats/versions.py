"""Make a version, and open a stored one.

Format 1 is the problem as JSON, and a NumPy archive without pickles: the fields of `Nodes`,
`decision` and `ended`, and for a dataset `probabilities` and the fields of the planning `Sample`.
Where floors raised the losses that the policy chooses by, those are in `steering_loss`.

Format 2 adds arrays that are optional: `seen_*` (see `formats.seen`), and `rule_*` where the
tree hands over to a rule, whose class says what they are. A rule goes by `designed_loss`, if
the planner's losses were raised past its own.
"""

import io
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from asknext.core.definition import Definition
from asknext.core.effort import Effort, Progress
from asknext.core.evaluator import reach
from asknext.core.mixture import unmixed
from asknext.core.policy import Planner, Policy
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.rule import Rule
from asknext.core.stored import Arrays, Stored
from asknext.core.tree import Tree
from asknext.errors import Refusal
from asknext.formats import remarks
from asknext.formats.report import make_report
from asknext.formats.schema import Json
from asknext.formats.seen import rows_ended, seen_arrays, usual_ranges
from asknext.formats.tables.table import Table
from asknext.formats.to_core import places, to_definition, to_population, to_problem
from asknext.kernels.jit import Floats
from asknext.kernels.sample import Sample
from asknext.kernels.walk import Nodes
from asknext.methods import METHODS
from asknext.methods.build import build
from asknext.methods.datasets.planner import SamplePlanner
from asknext.methods.definitions.grid import DOZEN_STATES
from asknext.methods.definitions.planner import DefinitionPlanner
from asknext.methods.planners import dataset_planner
from asknext.methods.tables import taking_tables
from asknext.methods.trial import Trial

FORMAT = 2
_BYTES_PER_NAME = 300  # a guess at what Python spends on one entry of the problem
_DIGITS_OF_A_NUMBER = 66


class Built(NamedTuple):
    report: Json
    payload: bytes


@dataclass(frozen=True, eq=False)
class Model:
    """A version, ready to serve."""

    document: Json
    policy: Policy
    ended: Floats  # the share of cases that ends at each node
    nbytes: int
    usual_ranges: dict[str, tuple[float, float]]  # of a dataset's numbers
    rows_ended: Floats | None  # of a dataset, at each node

    @cached_property
    def floors(self) -> dict[int, float]:
        labels = places(self.policy.problem.classes)
        return {labels[name]: floor for name, floor in self.document.get("min_recall", {}).items()}

    @cached_property
    def training_rows(self) -> Floats:
        """That come to each node."""
        assert self.rows_ended is not None
        return reach(self.policy.paths, self.rows_ended)

    @cached_property
    def feature_at(self) -> dict[str, int]:
        return self.policy.problem.feature_at

    @cached_property
    def outcome_at(self) -> list[dict[str, int]]:
        return [places(feature.outcomes) for feature in self.policy.problem.features]


def make_version(
    problem: Json,
    method: Json,
    table: Table | None,
    *,
    memory: int,
    threads: int,
    on_progress: Callable[[Progress], None],
    started: float,
) -> Built:
    chosen = METHODS[method["name"]]
    chosen = taking_tables(chosen) if "table" in problem else chosen
    options = chosen.configured(method)
    effort = Effort(started + options.time_limit, memory, threads)
    core = to_problem(problem)
    population = to_population(problem, table)
    del table  # The rows hold all that is needed of it.
    notes = remarks.on_population(problem, core, population)
    floors = np.array([problem.get("min_recall", {}).get(name, 0.0) for name in core.classes])
    outcome = build(core, population, floors, chosen, options, effort, on_progress)
    payload = _pack(outcome.trial, population, chosen.name)
    report = make_report(outcome, notes, time.monotonic() - started)
    return Built(remarks.with_findings(problem, report), payload)


def _pack(trial: Trial, population: Definition | Rows, method: str) -> bytes:
    tree, planner = trial.policy.tree, trial.policy.planner
    arrays: dict[str, Any] = tree.nodes._asdict()
    arrays |= {"decision": tree.decision, "ended": trial.own.ended}
    if not np.array_equal(trial.policy.steering.loss, trial.policy.problem.loss):
        arrays["steering_loss"] = trial.policy.steering.loss
    if isinstance(planner, SamplePlanner):
        arrays["probabilities"] = tree.probabilities
        arrays |= {f"sample_{name}": part for name, part in planner.sample._asdict().items()}
    if isinstance(population, Rows):
        arrays |= seen_arrays(tree, population)
    if rule := trial.policy.rule:
        if not np.array_equal(rule.problem.loss, trial.policy.steering.loss):
            arrays["designed_loss"] = rule.problem.loss
        arrays["rule_method"] = np.array(list(method.encode()))
        arrays |= {f"rule_{name}": part for name, part in rule.stored.arrays.items()}
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **arrays)
    return archive.getvalue()


def open_version(format: int, problem: Json, payload: bytes) -> Model:
    if not 1 <= format <= FORMAT:
        raise Refusal(
            "unknown_format",
            f"This version is stored in format {format}, and this program reads up to {FORMAT}. "
            "Upgrade asknext.",
        )
    core, arrays = to_problem(problem), dict(np.load(io.BytesIO(payload), allow_pickle=False))
    nodes = Nodes(*(arrays[name] for name in Nodes._fields))
    tree = Tree(nodes, arrays["decision"], arrays.get("probabilities"))
    steering = replace(core, loss=arrays.get("steering_loss", core.loss))
    rule = _rule(replace(core, loss=arrays.get("designed_loss", steering.loss)), arrays)
    planner: Planner
    if "sample_bins" in arrays:
        sample = Sample(*(arrays[f"sample_{name}"] for name in Sample._fields))
        planner = dataset_planner(steering, tree, sample, rule)
    else:
        planner = DefinitionPlanner(steering, to_definition(problem))
    entries = len(problem.get("rows", core.classes)) * sum(
        len(feature.outcomes) + 1 for feature in core.features
    )
    nbytes = 2 * (len(payload) + core.loss.nbytes) + _BYTES_PER_NAME * entries
    rows = None
    if isinstance(planner, SamplePlanner):
        nbytes, rows = nbytes + planner.most_cached_bytes, rows_ended(arrays)
    elif isinstance(planner, DefinitionPlanner):
        nbytes += _grid_bytes(*unmixed(core, planner.definition))
    policy = Policy(core, steering, tree, planner, rule)
    return Model(problem, policy, arrays["ended"], nbytes, usual_ranges(core, arrays), rows)


def _grid_bytes(problem: Problem, definition: Definition) -> int:
    """About what the two grids that a planner keeps grow to. Each tabulates every block in full."""
    digits = np.where(problem.numeric, _DIGITS_OF_A_NUMBER, problem.widths + 1)
    states = (math.prod(digits[list(block.features)].tolist()) for block in definition.blocks)
    cells: int = sum(min(count * len(problem.classes), 16 * DOZEN_STATES) for count in states)
    return 2 * 8 * cells


def _rule(problem: Problem, arrays: Arrays) -> Rule | None:
    stored = Stored({name[5:]: part for name, part in arrays.items() if name.startswith("rule_")})
    if not stored.arrays:
        return None
    method = METHODS.get(bytes(stored.places("method", None, below=128).tolist()).decode())
    open_rule = method.rule if method else None
    stored.require("method", open_rule is not None)
    return open_rule(problem, stored) if open_rule else None
