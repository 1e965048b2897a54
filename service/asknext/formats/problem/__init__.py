"""The problem format: its shape, its rules, and what is filled in when it is left out.

The `examine` functions take a problem that has been through `ProblemSchema`, with None in place
of each value that the schema refused. They return it filled in, with its further faults, which
are worked out only as they are read.
"""

from collections.abc import Iterator
from itertools import chain

from asknext.errors import Fault
from asknext.formats.problem.common import common_faults
from asknext.formats.problem.dataset import column_faults, dataset_faults, fill_from_columns
from asknext.formats.problem.definition import definition_faults, fill_definition
from asknext.formats.problem.shape import ProblemSchema
from asknext.formats.schema import Json

__all__ = ["ProblemSchema", "examine_definition", "examine_with_dataset"]


def examine_definition(problem: Json) -> tuple[Json, Iterator[Fault]]:
    filled = fill_definition(problem)
    return filled, chain(common_faults(filled), definition_faults(filled))


def examine_with_dataset(problem: Json, columns: list[Json] | None) -> tuple[Json, Iterator[Fault]]:
    """`columns` are the dataset's summaries, or None if it could not be found."""
    by_name = {column["name"]: column for column in columns or ()}
    filled = fill_from_columns(problem, by_name)
    faults = chain(common_faults(filled), dataset_faults(filled))
    return filled, faults if columns is None else chain(faults, column_faults(problem, by_name))
