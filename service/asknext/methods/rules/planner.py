"""Plan a step of a dataset's rule with the rule's own likelihoods.

A rule can add up dozens of weak answers. No tree on the stored rows can, so handing such a case to
`SamplePlanner` would make one volunteered value cost far more than it tells. Where features act
together the trees do better, so a build tries both.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from asknext.core.categorical import Categorical
from asknext.core.definition import Definition
from asknext.core.policy import Evidence
from asknext.core.problem import Feature, Problem
from asknext.core.rows import Rows
from asknext.core.rule import Rule
from asknext.core.stored import Arrays, Stored
from asknext.core.tree import Tree
from asknext.kernels.jit import Floats
from asknext.kernels.sample import Sample
from asknext.methods.datasets.binning import make_sample
from asknext.methods.datasets.greedy import unpriced
from asknext.methods.datasets.ground import ground_for
from asknext.methods.datasets.planner import WORK, SamplePlanner
from asknext.methods.definitions.planner import DefinitionPlanner
from asknext.methods.rules.likelihoods import Likelihoods, of_rows

_MARK = "plans_by_likelihoods"
_TRIED_ROWS = 6_000
_CLEARLY_LESS = 0.7


class LikelihoodPlanner(SamplePlanner):
    """It plans as for a definition in which each interval of a number is an outcome."""

    def __init__(self, problem: Problem, tree: Tree, sample: Sample, model: Likelihoods) -> None:
        super().__init__(problem, tree, sample)
        self._model = model
        features = (
            Feature(feature.name, tuple(map(str, range(width))))
            for feature, width in zip(problem.features, model.widths, strict=True)
        )
        tables = np.split(model.table, model.first_row[1:-1])
        blocks = (
            Categorical((feature,), np.ascontiguousarray(tables[block][:-1].T))
            for feature, block in enumerate(model.block)
        )
        self.by_model = DefinitionPlanner(
            replace(problem, features=tuple(features)), Definition(model.priors, tuple(blocks))
        )

    def in_digits(self, evidence: Evidence) -> Evidence:
        digits = self._model.digits(evidence.values[None])[0]
        return replace(evidence, values=np.where(evidence.known, digits, np.nan))

    def plan(self, evidence: Evidence) -> tuple[int, Floats]:
        return self.by_model.plan(self.in_digits(evidence))

    def recall(self, evidence: Evidence) -> Floats:
        return self.by_model.recall(self.in_digits(evidence))


def rule_planner(problem: Problem, tree: Tree, sample: Sample, rule: Rule | None) -> SamplePlanner:
    if rule is None or _MARK not in rule.stored.arrays:
        return SamplePlanner(problem, tree, sample)
    model = Likelihoods(problem, rule.stored)
    rule.stored.require("members", model.independent)
    return LikelihoodPlanner(problem, tree, sample, model)


def planning_mark(
    problem: Problem, rows: Rows, cuts: Mapping[int, Floats], rng: np.random.Generator
) -> Arrays:
    """For `rule_planner`, if likelihoods clearly beat a tree on rows that neither has seen."""
    rows = rows.at_most(_TRIED_ROWS, rng)
    unseen = rng.permutation(len(rows)) < len(rows) // 3
    if not unseen.any():
        return {}
    training, held_out = rows[~unseen], rows[unseen]
    model = Likelihoods(problem, Stored(of_rows(problem, training, cuts)))
    places = model.digits(held_out.values) + model.first_row[:-1]
    logs = np.log(model.priors) + sum(model.logs[column] for column in places.T)
    by_model = problem.decide_each(np.exp(logs - logs.max(axis=1, keepdims=True)))[0]

    sample = make_sample(problem, cuts, training.values, training.masses(len(problem.classes)))
    (free, style), known = unpriced(problem), ~problem.no_features()
    ground = ground_for(free, sample, style, np.arange(len(training)), known, ~known, WORK)
    tree = ground.grow(free, sample, style, known).tree
    assert tree.probabilities is not None
    by_tree = problem.decide_each(tree.probabilities[tree.descend(held_out.values)])[0]
    own, rival = (held_out.weights @ problem.loss[held_out.labels, d] for d in (by_model, by_tree))
    return {_MARK: np.array(1)} if own < _CLEARLY_LESS * rival else {}
