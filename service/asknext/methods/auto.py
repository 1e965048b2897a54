"""The default: the policy expected to cost least on new cases."""

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.methods.datasets.distil import distil
from asknext.methods.definitions.anytime import best_in_time
from asknext.methods.method import Fit, Method
from asknext.methods.options import Options


def _from_definition(problem: Problem, definition: Definition, _: Options, effort: Effort) -> Fit:
    return best_in_time(problem, definition, None, effort)


AUTO = Method(
    "auto",
    "The cheapest policy for new cases. A definition is solved as by `exact`. From a dataset, "
    "a small tree is distilled from a smoother model of the rows.",
    Options,
    _from_definition,
    distil,
)
