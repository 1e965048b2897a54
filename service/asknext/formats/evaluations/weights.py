"""How much each row counts. Two versions share the first's weights, so that their rows pair."""

import numpy as np

from asknext.errors import Fault
from asknext.formats.schema import Json, refusal
from asknext.formats.tables.table import Table
from asknext.formats.to_core import names_of, to_priors
from asknext.formats.wording import listed, quoted
from asknext.kernels.jit import Floats, Ints


def declared_priors(problem: Json) -> dict[str, float]:
    """Those to which a build from a dataset reweighted its rows, if it did."""
    if "target" not in problem:
        return {}
    return {label["name"]: label["prior"] for label in problem["classes"] if "prior" in label}


def row_shares(
    problem: Json, table: Table, column: str | None, labels: Ints
) -> tuple[Floats, list[str]]:
    """Shares that sum to 1, and notes on where they came from."""
    weights, notes = np.ones(table.rows), []
    if column is not None:
        weights = np.asarray(table.columns[column].numbers)
        weights = weights / weights.max()
        notes.append(f"Rows are weighted by the column {quoted(column)}.")
    elif "weight" in problem:
        notes.append(f"Rows are not weighted by {quoted(problem['weight'])}, as the build's were.")
    if declared := declared_priors(problem):
        weights, unseen = to_priors(weights, labels, np.array(list(declared.values())))
        if not weights.any():
            detail = "Every row weighs nothing, or is of a class whose declared prior is 0."
            raise refusal([Fault(("dataset",), detail)])
        notes.append("Rows are reweighted to the version's class priors, as in its build.")
        absent = np.array(names_of(problem["classes"]))[unseen].tolist()
        if absent:
            notes.append(f"No row stands for {listed(absent)}, so the means leave that share out.")
    return weights / weights.sum(), notes
