"""A method turns a problem, a population and options into a tree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.tree import Tree
from asknext.kernels.sample import Sample
from asknext.methods.options import Options

OwnOptions = TypeVar("OwnOptions", bound=Options)


@dataclass(frozen=True)
class Fit:
    tree: Tree
    cost: float | None = None  # what the search minimised, if the evaluator may differ from it
    lower_bound: float | None = None
    proven: bool = False
    notes: tuple[str, ...] = ()
    sample: Sample | None = None  # of a dataset: the rows to plan with at request time


@dataclass(frozen=True)
class Method(Generic[OwnOptions]):
    name: str
    summary: str
    options: type[OwnOptions]
    from_definition: Callable[[Problem, Definition, OwnOptions, Effort], Fit]
    from_dataset: Callable[[Problem, Rows, OwnOptions, Effort], Fit]
    inputs: tuple[str, ...] = ("definition", "dataset")
