"""A method turns a problem, a population and options into a tree."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from asknext.core.definition import Definition
from asknext.core.effort import Effort
from asknext.core.problem import Problem
from asknext.core.rows import Rows
from asknext.core.rule import Rule
from asknext.core.stored import Stored
from asknext.core.tree import Tree
from asknext.errors import Fault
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
    rule: Rule | None = None  # that the tree was unrolled from, if serving needs it too
    hurried: bool = False  # time ended a part of the search
    # For folds, in place of the whole search, which in haste could end in another kind of policy.
    repeat: Callable[[Rows, Effort], "Fit"] | None = None


@dataclass(frozen=True)
class Method(Generic[OwnOptions]):
    name: str
    summary: str
    options: type[OwnOptions]
    from_definition: Callable[[Problem, Definition, OwnOptions, Effort], Fit] | None
    from_dataset: Callable[[Problem, Rows, OwnOptions, Effort], Fit] | None
    # What it cannot do with a problem, so that the request is refused before it is queued.
    misfits: Callable[[Problem, OwnOptions], Iterable[Fault]] | None = None
    rule: Callable[[Problem, Stored], Rule] | None = None  # opens a stored `Fit.rule`

    @property
    def inputs(self) -> tuple[str, ...]:
        ways = {"definition": self.from_definition, "dataset": self.from_dataset}
        return tuple(source for source, way in ways.items() if way)

    def configured(self, given: Mapping[str, Any]) -> OwnOptions:
        return self.options(**{name: value for name, value in given.items() if name != "name"})

    def fit(
        self, problem: Problem, population: Definition | Rows, options: OwnOptions, effort: Effort
    ) -> Fit:
        if isinstance(population, Rows):
            assert self.from_dataset
            return self.from_dataset(problem, population, options, effort)
        assert self.from_definition
        return self.from_definition(problem, population, options, effort)
