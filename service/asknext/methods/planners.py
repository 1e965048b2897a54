"""Which planner serves a dataset's version."""

from asknext.core.problem import Problem
from asknext.core.rule import Rule
from asknext.core.tree import Tree
from asknext.kernels.sample import Sample
from asknext.methods.datasets.planner import SamplePlanner
from asknext.methods.rules.planner import rule_planner
from asknext.methods.tally.planner import TallyPlanner
from asknext.methods.tally.rule import Tally


def dataset_planner(
    problem: Problem, tree: Tree, sample: Sample, rule: Rule | None
) -> SamplePlanner:
    if isinstance(rule, Tally):
        return TallyPlanner(problem, tree, sample, rule)
    return rule_planner(problem, tree, sample, rule)
