"""How often two trees decide differently, on cases drawn from the later one's definition."""

import numpy as np

from asknext.formats.to_core import places, to_definition
from asknext.formats.versions import Model
from asknext.kernels.jit import FloatTable, Ints
from asknext.kernels.walk import PLAN

_CASES, _CELLS = 50_000, 1_000_000


def decided_differently(before: Model, after: Model) -> float | None:
    """None for a dataset's version, or if a case does not come to a decision in both trees."""
    if after.policy.tree.probabilities is not None:
        return None
    problem = after.policy.problem
    count = min(_CASES, _CELLS // max(len(problem.features), len(before.feature_at)))
    cases = to_definition(after.document).sample(count, problem.emphasis, np.random.default_rng(0))
    old = _decisions(before, _as_known_to(before, after, cases.values))
    new = _decisions(after, cases.values)
    if old is None or new is None:
        return None
    place_of = places(problem.decisions)
    renamed = np.array([place_of.get(name, -1) for name in before.policy.problem.decisions])
    return float(np.average(renamed[old] != new, weights=cases.weights))


def _decisions(model: Model, values: FloatTable) -> Ints | None:
    tree = model.policy.tree
    ends = tree.descend(values)
    codes = tree.nodes.feature[ends]
    return None if np.any((codes >= 0) | (codes == PLAN)) else tree.decision[ends]


def _as_known_to(reader: Model, source: Model, values: FloatTable) -> FloatTable:
    """The source's cases in the reader's terms, with a gap where it has no word for a value."""
    known = np.full((len(values), len(reader.feature_at)), np.nan)
    for feature, column in zip(source.policy.problem.features, values.T, strict=True):
        place = reader.feature_at.get(feature.name)
        if place is None or reader.policy.problem.numeric[place] != feature.numeric:
            continue
        codes = np.array([reader.outcome_at[place].get(name, np.nan) for name in feature.outcomes])
        known[:, place] = column if feature.numeric else codes[column.astype(int)]
    return known
